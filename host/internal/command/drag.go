package command

import (
	"cmp"
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

const maxHoldMs = 10_000

var dragFlags = []argv.Flag{
	{Name: "before", Help: "put it before TARGET in TARGET's list"},
	{Name: "after", Help: "put it after TARGET"},
	{Name: "position", Value: "X,Y", Help: "let go this far from TARGET's top left corner"},
	{Name: "to", Value: "X,Y", Help: "with no TARGET: let go at this point of the viewport"},
	{Name: "by", Value: "DX,DY", Help: "with no TARGET: move this far"},
	{Name: "from", Value: "X,Y", Help: "take hold this far from SOURCE's top left corner"},
	{Name: "hold", Value: "MS", Help: "hold still this long before moving"},
	modifiersFlag,
}

func drag(in *argv.Line, source *wire.Target, args []string) (Command, error) {
	ends := slices.DeleteFunc([]string{"before", "after", "position", "to", "by"}, func(flag string) bool {
		return !in.Has(flag) || in.Flag(flag) == "false"
	})
	if len(ends) > 1 {
		return nil, in.UsageError("takes only one of --before, --after, --position, --to and --by")
	}
	if free := in.Has("to") || in.Has("by"); free == (len(args) > 0) {
		return nil, in.UsageError("needs either a TARGET, or --to or --by")
	}
	step := &wire.DragStep{Source: source}
	var errs [7]error
	step.Position, errs[0] = pixels(in, "position")
	step.To, errs[1] = pixels(in, "to")
	step.By, errs[2] = pixels(in, "by")
	step.From, errs[3] = pixels(in, "from")
	step.Modifiers, errs[4] = modifiers(in)
	var hold int
	hold, errs[5] = in.Count("hold", maxHoldMs)
	step.HoldMs = uint32(hold)
	data := object{"dragged": true, "source": named(source)}
	if len(args) > 0 {
		step.Destination, errs[6] = in.ParseTarget(args[0])
		data["target"] = named(step.GetDestination())
	}
	if in.On("before") || in.On("after") {
		step.Side = ends[0]
	}
	return perform(&wire.Act{Step: &wire.Act_Drag{Drag: step}}, "Dragged", data), cmp.Or(errs[:]...)
}
