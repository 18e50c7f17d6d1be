package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/document/picture"
	"tabwire/host/internal/fault"
)

// pickPatienceMs is the wait for a picked element. It was there a moment ago, so one that is hidden now will stay so.
const pickPatienceMs = 1500

var pickCommands = []*Entry{{
	Name: "pick", Usage: "[REASON...]", Parse: parsePick,
	Summary: "ask the user to point at elements, or take those that they sent: refs, selectors, pictures, styles and source",
	Flags:   []argv.Flag{{Name: "ready", Help: "only take a pick that the user has sent; ask for none"}},
}}

type pick struct {
	reason string
	ready  bool
}

func parsePick(in *argv.Line) (Command, error) {
	return pick{strings.TrimSpace(in.Rest(0)), in.On("ready")}, nil
}

func (p pick) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Pick{Pick: &wire.PickStep{Reason: p.reason, Ready: p.ready}}})
	if err != nil {
		return nil, err
	}
	if acted.GetPicked() == nil {
		return nil, fault.New(fault.NotFound, "No pick is waiting. Run `pick` without --ready to ask the user for one.")
	}
	result := &picked{Picked: acted.GetPicked(), note: acted.GetNote()}
	for i, found := range acted.GetPicked().GetElements() {
		element := &pickedElement{PickedElement: found}
		result.elements = append(result.elements, element)
		if found.GetRef() == 0 {
			continue
		}
		// The pick has been handed out, and is not given twice. So a part that fails is named, and the rest is returned.
		result.tab = acted.GetTab().GetId()
		target := &wire.Target{Given: fmt.Sprint("@e", found.GetRef()), By: &wire.Target_Ref{Ref: found.GetRef()}}
		element.lacks("source", element.findSource(ctx, c, target))
		element.lacks("styles", element.findStyles(ctx, c, target))
		element.lacks("picture", element.takePicture(ctx, c, target, i+1))
	}
	return result, nil
}

func (e *pickedElement) lacks(part string, err error) {
	if err != nil {
		e.missing = append(e.missing, fmt.Sprintf("No %s: %v", part, err))
	}
}

func (e *pickedElement) findSource(ctx context.Context, c *Call, target *wire.Target) error {
	acted, err := c.Look(ctx, &wire.Act{Quiet: true, Step: &wire.Act_Source{Source: &wire.TargetStep{Target: target}}})
	e.source = acted.GetSource()
	for _, place := range e.source.GetPlaces() {
		findVueLine(place)
	}
	return err
}

func (e *pickedElement) findStyles(ctx context.Context, c *Call, target *wire.Target) error {
	acted, err := c.askQuietly(ctx, &wire.GetStep{Property: "styles", Target: target})
	// What the page's own rules leave alone says nothing of its code.
	e.rules = slices.DeleteFunc(styleRulesOf(acted.GetProperty().GetStyles().GetRules()), func(r styleRule) bool { return r.Kind == "browser" })
	if acted.GetNote() != "" {
		e.missing = append(e.missing, acted.GetNote())
	} else if err == nil && len(e.rules) == 0 {
		e.unstyled = true
	}
	return err
}

func (e *pickedElement) takePicture(ctx context.Context, c *Call, target *wire.Target, number int) error {
	step := &wire.Act_Screenshot{Screenshot: &wire.ScreenshotStep{Target: target}}
	acted, err := c.Look(ctx, &wire.Act{Quiet: true, TimeoutMs: pickPatienceMs, Step: step})
	if err != nil {
		return err
	}
	whole, err := picture.Join(acted.GetPieces(), 0)
	if err != nil {
		return err
	}
	if e.file, err = c.store.Keep("Picture", fmt.Sprintf("pick%d%s", number, whole.Suffix()), whole.Data); err != nil {
		return err
	}
	views, err := whole.Views()
	if err != nil {
		return err
	}
	e.image, e.pictureNote = &wire.Image{MediaType: views[0].MediaType, Data: views[0].Data}, acted.GetNote()
	if len(views) > 1 {
		e.pictureNote = strings.TrimSpace(e.pictureNote + " An inline copy shows only its top.")
	}
	return nil
}
