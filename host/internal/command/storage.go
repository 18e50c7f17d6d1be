package command

import (
	"context"
	"maps"
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
)

var storageCommands = append(storageArea("local"), storageArea("session")...)

func storageArea(area string) []*Entry {
	name := "storage " + area
	change := func(action, did, key string) parser {
		return func(in *argv.Line) (Command, error) {
			return perform(storageAct(in, area, action), did+" the "+area+" storage of", object{key: true}), nil
		}
	}
	read := func(in *argv.Line) (Command, error) { return readStorage{storageAct(in, area, "get")}, nil }
	return []*Entry{
		{Name: name, Aliases: []string{name + " get"}, Usage: "[KEY]", Summary: "print the page's " + area + "Storage, or one value", Parse: read},
		{Name: name + " set", Usage: "KEY VALUE", Summary: "set one", Parse: change("set", "Set it in", "set"), SecretFrom: fromArgument(1)},
		{Name: name + " clear", Summary: "empty it", Parse: change("clear", "Emptied", "cleared")},
	}
}

func storageAct(in *argv.Line, area, action string) *wire.Act {
	step := &wire.StorageStep{Area: area, Action: action, Value: in.Arg(1)}
	if len(in.Args) > 0 {
		step.Key = &in.Args[0]
	}
	return &wire.Act{Quiet: true, Step: &wire.Act_Storage{Storage: step}}
}

type readStorage struct{ act *wire.Act }

func (r readStorage) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, r.act)
	if err != nil {
		return nil, err
	}
	step := r.act.GetStorage()
	stored := storageList{step.GetArea(), acted.GetSubject(), textsByName(acted.GetStorage())}
	if step.Key == nil {
		return stored, nil
	}
	value, found := stored.entries[step.GetKey()]
	if !found {
		return nil, fault.New(fault.NotFound, "The %s storage of %s has no key %.80q. `storage %[1]s` lists them.", stored.area, stored.origin, step.GetKey())
	}
	return pageValue{value, object{"key": step.GetKey(), "value": value}}, nil
}

func textsByName(texts []*wire.NamedText) map[string]string {
	byName := map[string]string{}
	for _, each := range texts {
		byName[each.GetName()] = each.GetContent()
	}
	return byName
}

type storageList struct {
	area, origin string
	entries      map[string]string
}

func (l storageList) Output() *Output {
	return listing(pairLines("", l.entries), "The "+l.area+" storage of "+l.origin+" is empty.", "", false, object{"data": l.entries})
}

// pairLines prints "name: value" for each, in the order of the names.
func pairLines(indent string, values map[string]string) []string {
	var shown []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		shown = append(shown, indent+name+": "+values[name])
	}
	return shown
}
