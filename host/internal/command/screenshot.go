package command

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/document/picture"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/lazy"
)

const (
	defaultJPEGQuality = 80
	// maxShownSlices keeps one result to about 12,000 tokens of images.
	maxShownSlices = 6
	// fullPageTimeout is that of a page load: without a GPU, a long page takes seconds to draw.
	fullPageTimeout = 25 * time.Second
)

var screenshotCommands = []*Entry{
	{
		Name: "screenshot", Usage: "[TARGET] [PATH]", Summary: "picture the viewport, the page or an element", Parse: parseScreenshot,
		Flags: []argv.Flag{
			{Name: "full", Short: "f", Help: "the whole page"},
			{Name: "annotate", Help: "draw each control's ref on it"},
			{Name: "analyze", Value: "[PROMPT]", Help: "return a model's description in place of the image"},
			{Name: "screenshot-format", Value: "FORMAT", Help: "png or jpeg; by default as PATH ends, else png"},
			{Name: "screenshot-quality", Value: "N", Help: "of a JPEG, from 1 to 100"},
			{Name: "screenshot-dir", Value: "FOLDER", Help: "where to save it when there is no PATH"},
		},
	},
	{Name: "pdf", Usage: "[PATH]", Summary: "print the page to a PDF", Parse: parsePDF},
}

var (
	pictureName  = lazy.Regexp(`(?i)\.(png|jpe?g|webp|gif|avif)['"]?$`)
	documentName = lazy.Regexp(`(?i)^(\w[\w/-]*)\.(pdf|docx?|xlsx?|pptx?|txt|md|json|csv|html?|bmp|tiff?)$`)
	pathStart    = lazy.Regexp(`^(\.\.?[/\\]|~/|/|[a-zA-Z]:[/\\])|^[\w.-]+/$`)
)

func looksLikePath(word string) bool {
	return !argv.IsXPath(word) && !strings.HasPrefix(word, "text=") && (pictureName.MatchString(word) || pathStart.MatchString(word))
}

// namesADocument tells notes.docx, a path with the wrong suffix, from the selector pre.json.
func namesADocument(word string) bool {
	match := documentName.FindStringSubmatch(word)
	return match != nil && atom.Lookup([]byte(match[1])) == 0
}

// Screenshot pictures an element, the whole page or, by default, the viewport.
type Screenshot struct {
	Target         *wire.Target
	Full, Annotate bool
	// Path is empty for a file among the session's spill files.
	Path string
	// JPEGQuality is zero for a PNG.
	JPEGQuality uint32
	// Analyze returns a model's description, as Prompt asks, in place of the image.
	Analyze bool
	Prompt  string
}

func parseScreenshot(in *argv.Line) (_ Command, err error) {
	args, prompt := in.Args, in.Flag("analyze")
	if len(args) < 2 && looksLikePath(prompt) && !strings.Contains(prompt, " ") {
		args, prompt = append(args[:len(args):len(args)], prompt), ""
	}
	path := ""
	if last := len(args) - 1; last == 1 || last == 0 && (looksLikePath(args[0]) || namesADocument(args[0])) {
		args, path = args[:last], args[last]
	}
	switch {
	case len(args) > 0 && in.On("full"):
		return nil, in.UsageError("takes a target or --full, not both; a path ends in .png or .jpg")
	case path != "" && in.Has("screenshot-dir"):
		return nil, in.UsageError("takes a path or --screenshot-dir, not both")
	case in.Has("screenshot-dir"):
		path = cmp.Or(in.Flag("screenshot-dir"), ".") + "/"
	}
	shot := Screenshot{Full: in.On("full"), Annotate: in.On("annotate"), Path: path, Analyze: in.Has("analyze"), Prompt: prompt}
	if len(args) > 0 {
		if shot.Target, err = argv.ParseTarget(args[0]); err != nil {
			return nil, err
		}
	}
	shot.JPEGQuality, err = jpegQuality(in, path)
	return shot, err
}

func jpegQuality(in *argv.Line, path string) (uint32, error) {
	spell := strings.NewReplacer("jpg", "jpeg", ".", "", `"`, "", "'", "")
	byName := spell.Replace(strings.ToLower(pictureName.FindString(path)))
	format := cmp.Or(spell.Replace(strings.ToLower(in.Flag("screenshot-format"))), byName)
	if format == "" && in.Has("screenshot-quality") {
		format = "jpeg"
	}
	if err := argv.OneOf("The format of a screenshot", cmp.Or(format, "png"), "png", "jpeg"); err != nil {
		return 0, err
	}
	switch {
	case byName != "" && byName != format:
		return 0, fault.New(fault.BadInput, "%s is no name for a %s file. Change the name or --screenshot-format.", filepath.Base(path), format)
	case format != "jpeg" && in.Has("screenshot-quality"):
		return 0, fault.New(fault.BadInput, "--screenshot-quality is for JPEG only, and this would be a PNG.")
	case format != "jpeg":
		return 0, nil
	case !in.Has("screenshot-quality"):
		return defaultJPEGQuality, nil
	}
	quality, err := argv.WholeNumber("--screenshot-quality", in.Flag("screenshot-quality"), 1, 100)
	return uint32(quality), err
}

func (s Screenshot) Run(ctx context.Context, c *Call) (Result, error) {
	output := files.Output{Kind: "screenshot", Suffixes: []string{".png"}}
	if s.JPEGQuality > 0 {
		output.Suffixes = []string{".jpg", ".jpeg"}
	}
	to, err := c.destination(ctx, s.Path, output)
	if err != nil {
		return nil, err
	}
	var viewer Viewer
	if s.Analyze {
		if viewer, err = c.Viewer(ctx); err != nil {
			return nil, err
		}
	}
	step := &wire.ScreenshotStep{Target: s.Target, Full: s.Full, Annotate: s.Annotate, JpegQuality: s.JPEGQuality}
	act := &wire.Act{Step: &wire.Act_Screenshot{Screenshot: step}}
	if s.Full {
		act.TimeoutMs = uint32(fullPageTimeout.Milliseconds())
	}
	acted, err := c.Look(ctx, act)
	if err != nil {
		return nil, err
	}
	whole, err := picture.Join(acted.GetPieces(), int(s.JPEGQuality))
	if err != nil {
		return nil, err
	}
	file, err := c.store.Save(ctx, to, "Screenshot", "screenshot"+whole.Suffix(), whole.Data)
	if err != nil {
		return nil, err
	}
	result := &pictured{saved: saved{file, acted.GetNote()}, whole: whole, annotated: s.Annotate, annotations: acted.GetAnnotations()}
	if err := result.makeViews(c.store); err != nil {
		return nil, fault.New(fault.CodeOf(err), "%v\nBut it could not be shown: %v", file, err)
	}
	if viewer != nil {
		if err := result.describe(ctx, viewer, s.Prompt); err != nil {
			return nil, fault.New(fault.CodeOf(err), "%v\nBut it could not be described: %v", file, err)
		}
	}
	return result, nil
}

type printPDF struct{ path string }

func parsePDF(in *argv.Line) (Command, error) { return printPDF{in.Arg(0)}, nil }

func (p printPDF) Run(ctx context.Context, c *Call) (Result, error) {
	to, err := c.destination(ctx, p.path, files.Output{Kind: "PDF", Suffixes: []string{".pdf"}})
	if err != nil {
		return nil, err
	}
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Pdf{Pdf: &wire.PdfStep{}}})
	if err != nil {
		return nil, err
	}
	file, err := c.store.Save(ctx, to, "PDF", "page.pdf", bytes.Join(acted.GetPieces(), nil))
	return saved{file, acted.GetNote()}, err
}
