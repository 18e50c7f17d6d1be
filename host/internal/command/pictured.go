package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/document/picture"
)

// Viewer describes a picture, as the prompt asks if there is one.
type Viewer func(ctx context.Context, image *wire.Image, prompt string) (text, model string, err error)

// pictured is the result of a screenshot.
type pictured struct {
	saved
	whole picture.Picture
	// views are the picture at a size that a model can read. Several are also saved as slices, for a caller that gets only text.
	views       []picture.Picture
	slices      []artifact.File
	annotated   bool
	annotations []*wire.Annotation
	described   *description
}

type description struct{ text, model string }

func (p *pictured) makeViews(store *artifact.Store) (err error) {
	if p.views, err = p.whole.Views(); err != nil || len(p.views) == 1 {
		return err
	}
	for i, view := range p.views {
		file, err := store.Keep("Screenshot slice", fmt.Sprintf("slice%d%s", i+1, view.Suffix()), view.Data)
		if err != nil {
			return err
		}
		p.slices = append(p.slices, file)
	}
	return nil
}

func (p *pictured) images() (images []*wire.Image) {
	for _, view := range p.views[:min(len(p.views), maxShownSlices)] {
		images = append(images, &wire.Image{MediaType: view.MediaType, Data: view.Data})
	}
	return images
}

func (p *pictured) describe(ctx context.Context, viewer Viewer, prompt string) error {
	var parts []string
	p.described = &description{}
	for i, image := range p.images() {
		text, model, err := viewer(ctx, image, prompt)
		if err != nil {
			return err
		}
		if len(p.views) > 1 {
			text = fmt.Sprintf("Slice %d:\n%s", i+1, text)
		}
		parts, p.described.model = append(parts, text), model
	}
	p.described.text = strings.Join(parts, "\n\n")
	return nil
}

func (p *pictured) Output() *Output {
	output := p.saved.Output()
	output.Data["width"], output.Data["height"] = p.whole.Width, p.whole.Height
	output.Files, output.Footer = slices.Concat(p.slices, output.Files), wording.Lines(output.Footer, p.sizeNote())
	if len(p.slices) > 0 {
		var paths []string
		for _, file := range p.slices {
			paths = append(paths, file.Path)
		}
		output.Data["slices"] = paths
	}
	if p.annotated {
		addLegend(output, p.annotations)
	}
	if p.described == nil {
		output.Images = p.images()
		return output
	}
	// A description retells the page, so it is as untrusted as the page.
	output.Text, output.Page = "Described by "+p.described.model+":", wording.Lines(p.described.text, output.Page)
	output.Data["model"], output.Data["analysis"] = p.described.model, p.described.text
	return output
}

func (p *pictured) sizeNote() string {
	if len(p.views) > 1 {
		note := fmt.Sprintf("It is %dx%d pixels, so it also comes in %d slices, from the top down.", p.whole.Width, p.whole.Height, len(p.views))
		if len(p.views) > maxShownSlices {
			note += fmt.Sprintf(" Those after the first %d are only in their files.", maxShownSlices)
		}
		return note
	}
	if view := p.views[0]; view.Width != p.whole.Width {
		return fmt.Sprintf("The file is %dx%d pixels; an inline copy is scaled to %dx%d.", p.whole.Width, p.whole.Height, view.Width, view.Height)
	}
	return ""
}

func addLegend(output *Output, annotations []*wire.Annotation) {
	legend, entries := []string{}, []object{}
	for _, a := range annotations {
		legend = append(legend, fmt.Sprintf("[%d] @e%[1]d %s %s", a.GetRef(), a.GetRole(), wording.Quote(a.GetName())))
		entries = append(entries, object{
			"number": a.GetRef(), "ref": fmt.Sprint("e", a.GetRef()), "role": a.GetRole(), "name": a.GetName(),
			"box": map[string]int32{"x": a.GetX(), "y": a.GetY(), "width": a.GetWidth(), "height": a.GetHeight()},
		})
	}
	output.Page, output.Data["annotations"] = wording.Lines(legend...), entries
}
