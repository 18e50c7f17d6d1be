package command

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/picture"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

const (
	defaultJPEGQuality = 80
	// maxShownSlices keeps one result to about 12,000 tokens of images.
	maxShownSlices = 6
	// fullPagePatience is that of a page load: without a GPU, a long page takes seconds to draw.
	fullPagePatience = 25 * time.Second
)

var screenshotCommands = []*Command{
	{
		Name: "screenshot", Usage: "[TARGET] [PATH]", Summary: "picture the viewport, the page or an element", Run: screenshot,
		Flags: []Flag{
			{Name: "full", Short: "f", Help: "the whole page"},
			{Name: "annotate", Help: "draw each control's ref on it"},
			{Name: "analyze", Value: "[PROMPT]", Help: "return a model's description in place of the image"},
			{Name: "screenshot-format", Value: "FORMAT", Help: "png or jpeg; by default as PATH ends, else png"},
			{Name: "screenshot-quality", Value: "N", Help: "of a JPEG, from 1 to 100"},
			{Name: "screenshot-dir", Value: "FOLDER", Help: "where to save it when there is no PATH"},
		},
	},
	{Name: "pdf", Usage: "[PATH]", Summary: "print the page to a PDF", Run: printPDF},
}

// Viewer describes a picture, as the prompt asks if there is one.
type Viewer func(ctx context.Context, image *wire.Image, prompt string) (text, model string, err error)

var (
	pictureName  = regexp.MustCompile(`(?i)\.(png|jpe?g|webp|gif|avif)['"]?$`)
	documentName = regexp.MustCompile(`(?i)^(\w[\w/-]*)\.(pdf|docx?|xlsx?|pptx?|txt|md|json|csv|html?|bmp|tiff?)$`)
	pathStart    = regexp.MustCompile(`^(\.\.?[/\\]|~/|/|[a-zA-Z]:[/\\])|^[\w.-]+/$`)
)

func looksLikePath(word string) bool {
	return !xpathPattern.MatchString(word) && !strings.HasPrefix(word, "text=") && (pictureName.MatchString(word) || pathStart.MatchString(word))
}

// namesADocument tells notes.docx, a path with the wrong suffix, from the selector pre.json.
func namesADocument(word string) bool {
	match := documentName.FindStringSubmatch(word)
	return match != nil && atom.Lookup([]byte(match[1])) == 0
}

// shot is a screenshot command, checked.
type shot struct {
	step   *wire.ScreenshotStep
	to     *files.Destination
	prompt string
}

func (c *Call) planShot(ctx context.Context) (plan shot, err error) {
	args, prompt := c.Args, c.Flag("analyze")
	if len(args) < 2 && looksLikePath(prompt) && !strings.Contains(prompt, " ") {
		args, prompt = append(args[:len(args):len(args)], prompt), ""
	}
	path := ""
	if last := len(args) - 1; last == 1 || last == 0 && (looksLikePath(args[0]) || namesADocument(args[0])) {
		args, path = args[:last], args[last]
	}
	plan = shot{step: &wire.ScreenshotStep{Full: c.On("full"), Annotate: c.On("annotate")}, prompt: prompt}
	switch {
	case len(args) > 0 && c.On("full"):
		return plan, c.usageError("takes a target or --full, not both; a path ends in .png or .jpg")
	case path != "" && c.Has("screenshot-dir"):
		return plan, c.usageError("takes a path or --screenshot-dir, not both")
	case c.Has("screenshot-dir"):
		path = cmp.Or(c.Flag("screenshot-dir"), ".") + "/"
	}
	if len(args) > 0 {
		if plan.step.Target, err = ParseTarget(args[0]); err != nil {
			return plan, err
		}
	}
	if plan.step.JpegQuality, err = c.jpegQuality(path); err != nil {
		return plan, err
	}
	output := files.Output{Kind: "screenshot", Suffixes: []string{".png"}}
	if plan.step.GetJpegQuality() > 0 {
		output.Suffixes = []string{".jpg", ".jpeg"}
	}
	plan.to, err = c.destination(ctx, path, output)
	return plan, err
}

// jpegQuality is zero for a PNG.
func (c *Call) jpegQuality(path string) (uint32, error) {
	spell := strings.NewReplacer("jpg", "jpeg", ".", "", `"`, "", "'", "")
	byName := spell.Replace(strings.ToLower(pictureName.FindString(path)))
	format := cmp.Or(spell.Replace(strings.ToLower(c.Flag("screenshot-format"))), byName)
	if format == "" && c.Has("screenshot-quality") {
		format = "jpeg"
	}
	if err := oneOf("The format of a screenshot", cmp.Or(format, "png"), "png", "jpeg"); err != nil {
		return 0, err
	}
	switch {
	case byName != "" && byName != format:
		return 0, fault.New(fault.BadInput, "%s is no name for a %s file. Change the name or --screenshot-format.", filepath.Base(path), format)
	case format != "jpeg" && c.Has("screenshot-quality"):
		return 0, fault.New(fault.BadInput, "--screenshot-quality is for JPEG only, and this would be a PNG.")
	case format != "jpeg":
		return 0, nil
	case !c.Has("screenshot-quality"):
		return defaultJPEGQuality, nil
	}
	quality, err := wholeNumber("--screenshot-quality", c.Flag("screenshot-quality"), 1, 100)
	return uint32(quality), err
}

func screenshot(ctx context.Context, c *Call) (*Output, error) {
	plan, err := c.planShot(ctx)
	if err != nil {
		return nil, err
	}
	var viewer Viewer
	if c.Has("analyze") {
		if viewer, err = c.Viewer(ctx); err != nil {
			return nil, err
		}
	}
	if plan.step.GetFull() {
		c.patience = cmp.Or(c.patience, fullPagePatience)
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Screenshot{Screenshot: plan.step}})
	if err != nil {
		return nil, err
	}
	whole, err := picture.Join(acted.GetPieces(), int(plan.step.GetJpegQuality()))
	if err != nil {
		return nil, err
	}
	file, err := c.save(ctx, plan.to, "Screenshot", "screenshot"+whole.Suffix(), whole.Data)
	if err != nil {
		return nil, err
	}
	output := savedOutput(file, acted.GetNote())
	output.Data["width"], output.Data["height"] = whole.Width, whole.Height
	if plan.step.GetAnnotate() {
		addLegend(output, acted.GetAnnotations())
	}
	if err := c.addViews(output, whole); err != nil {
		return nil, fault.New(fault.CodeOf(err), "%v\nBut it could not be shown: %v", file, err)
	}
	if viewer != nil {
		if err := analyze(ctx, viewer, output, plan.prompt); err != nil {
			return nil, fault.New(fault.CodeOf(err), "%v\nBut it could not be described: %v", file, err)
		}
	}
	return output, nil
}

// addViews adds the picture as a model can read it. Slices are also saved, for a caller that gets only text.
func (c *Call) addViews(output *Output, whole picture.Picture) error {
	views, err := whole.Views()
	if err != nil {
		return err
	}
	for _, view := range views[:min(len(views), maxShownSlices)] {
		output.Images = append(output.Images, &wire.Image{MediaType: view.MediaType, Data: view.Data})
	}
	if len(views) == 1 {
		if view := views[0]; view.Width != whole.Width {
			output.Footer = lines(output.Footer, fmt.Sprintf("The file is %dx%d pixels; an inline copy is scaled to %dx%d.", whole.Width, whole.Height, view.Width, view.Height))
		}
		return nil
	}
	var parts []File
	var paths []string
	for i, view := range views {
		file, err := c.keep("Screenshot slice", fmt.Sprintf("slice%d%s", i+1, view.Suffix()), view.Data)
		if err != nil {
			return err
		}
		parts, paths = append(parts, file), append(paths, file.Path)
	}
	output.Files = append(parts, output.Files...)
	output.Data["slices"] = paths
	note := fmt.Sprintf("It is %dx%d pixels, so it also comes in %d slices, from the top down.", whole.Width, whole.Height, len(views))
	if len(views) > maxShownSlices {
		note += fmt.Sprintf(" Those after the first %d are only in their files.", maxShownSlices)
	}
	output.Footer = lines(output.Footer, note)
	return nil
}

func addLegend(output *Output, annotations []*wire.Annotation) {
	legend, entries := []string{}, []map[string]any{}
	for _, a := range annotations {
		legend = append(legend, fmt.Sprintf("[%d] @e%[1]d %s %s", a.GetRef(), a.GetRole(), quote(a.GetName())))
		entries = append(entries, map[string]any{
			"number": a.GetRef(), "ref": fmt.Sprint("e", a.GetRef()), "role": a.GetRole(), "name": a.GetName(),
			"box": map[string]int32{"x": a.GetX(), "y": a.GetY(), "width": a.GetWidth(), "height": a.GetHeight()},
		})
	}
	output.Page, output.Data["annotations"] = lines(legend...), entries
}

// analyze puts a description in the place of the images. It retells the page, so it is as untrusted as the page.
func analyze(ctx context.Context, viewer Viewer, output *Output, prompt string) error {
	var parts []string
	for i, image := range output.Images {
		text, model, err := viewer(ctx, image, prompt)
		if err != nil {
			return err
		}
		if len(output.Images) > 1 {
			text = fmt.Sprintf("Slice %d:\n%s", i+1, text)
		}
		parts, output.Text, output.Data["model"] = append(parts, text), "Described by "+model+":", model
	}
	description := strings.Join(parts, "\n\n")
	output.Images, output.Page, output.Data["analysis"] = nil, lines(description, output.Page), description
	return nil
}

func printPDF(ctx context.Context, c *Call) (*Output, error) {
	to, err := c.destination(ctx, c.Arg(0), files.Output{Kind: "PDF", Suffixes: []string{".pdf"}})
	if err != nil {
		return nil, err
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Pdf{Pdf: &wire.PdfStep{}}})
	if err != nil {
		return nil, err
	}
	file, err := c.save(ctx, to, "PDF", "page.pdf", bytes.Join(acted.GetPieces(), nil))
	if err != nil {
		return nil, err
	}
	return savedOutput(file, acted.GetNote()), nil
}
