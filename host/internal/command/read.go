package command

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
)

var readCommands = []*Entry{{
	Name: "read", Usage: "[URL]", Summary: "the tab's content as Markdown, or that of a URL", Parse: parseRead,
	Flags: []argv.Flag{
		{Name: "full", Help: "the whole page, with its navigation"},
		{Name: "filter", Value: "WORDS", Help: "only the passages that match"},
		{Name: "outline", Help: "only the headings"},
		{Name: "offset", Value: "N", Help: "go on from a cut, a heading or a passage"},
		{Name: "selector", Value: "CSS", Help: "only the elements that match"},
		{Name: "no-links", Help: "links as plain text"},
		{Name: "raw", Help: "the tab's rendered HTML"},
	},
}}

// Read gives the tab's content, or that of a URL, as Markdown.
type Read struct {
	// URL is nil for the tab.
	URL *string
	Raw bool
	Reading
}

func parseRead(in *argv.Line) (Command, error) {
	read := Read{Raw: in.On("raw"), Reading: Reading{Whole: in.On("full"), Outline: in.On("outline"), Filter: strings.TrimSpace(in.Flag("filter"))}}
	read.Selector, read.NoLinks = strings.TrimSpace(in.Flag("selector")), in.On("no-links")
	if read.Raw && (read.Selector != "" || read.NoLinks) {
		return nil, in.UsageError("gives all of the HTML with --raw; `get html` takes a selector")
	}
	views := slices.DeleteFunc([]bool{in.Has("filter"), in.Has("offset"), read.Outline, read.Raw}, func(asked bool) bool { return !asked })
	if len(views) > 1 || read.Raw && len(in.Args) > 0 {
		return nil, in.UsageError("takes one of --filter, --outline, --offset and --raw, and --raw only for the tab")
	}
	if len(in.Args) > 0 {
		read.URL = new(in.Arg(0))
	}
	offset, err := in.Count("offset", math.MaxInt32)
	if in.Has("offset") {
		read.Offset = &offset
	}
	return read, err
}

// Run implements Command.
func (r Read) Run(ctx context.Context, c *Call) (Result, error) {
	// A program gets all of the content, and the envelope goes to a file if that is too long.
	if !c.options.JSON || r.Filter != "" {
		r.Budget = c.budget
	}
	article, err := r.article(ctx, c)
	if err != nil {
		return nil, err
	}
	result := pageRead{Article: article, source: "tab", raw: r.Raw}
	if r.URL != nil {
		result.source = "url"
	}
	if article.Next > 0 && r.Offset == nil {
		result.fullPath, err = c.store.Spill("output.txt", []byte(article.Markdown))
	}
	return result, err
}

func (r Read) article(ctx context.Context, c *Call) (*Article, error) {
	if r.URL != nil {
		if c.options.Timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, c.options.Timeout)
			defer cancel()
		}
		return c.Pages.ReadURL(ctx, *r.URL, r.Reading)
	}
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Capture{Capture: &wire.CaptureStep{Extract: !r.Raw && !r.Whole && r.Selector == ""}}})
	if err != nil {
		return nil, err
	}
	page := capturedPage(acted)
	if r.Raw {
		return &Article{URL: page.GetUrl(), Title: acted.GetTab().GetTitle(), Shown: page.GetHtml(), Text: page.GetHtml()}, nil
	}
	article, err := c.Pages.ReadTab(ctx, page, r.Reading)
	if err != nil && !fault.Is(err, fault.Blocked, fault.BadInput, fault.NotFound) {
		err = fault.New(fault.CodeOf(err), "Cannot read the tab: %v. Use `snapshot` or `get text body`.", err)
	}
	return article, err
}

// pageRead is the part of a page that was asked for.
type pageRead struct {
	*Article
	source string
	raw    bool
	// fullPath is a file with all of a page that was cut.
	fullPath string
}

func (p pageRead) Output() *Output {
	data := object{"content": p.Shown, "title": p.Title, "url": p.URL, "finalUrl": p.URL, "source": p.source, "truncated": p.Next > 0}
	if p.Notes != "" {
		data["note"] = p.Notes
	}
	footer := p.Notes
	if p.fullPath != "" {
		footer = wording.Lines(footer, budget.Spilled(utf8.RuneCountInString(p.Shown), utf8.RuneCountInString(p.Markdown), p.fullPath))
	}
	if strings.TrimSpace(p.Shown) == "" && len(p.Images) == 0 {
		footer = wording.Lines(footer, "Try `read --full` or `snapshot`.")
	}
	return &Output{Page: p.Text, Fitted: !p.raw, Source: p.URL, Footer: footer, Images: p.Images, Data: data}
}
