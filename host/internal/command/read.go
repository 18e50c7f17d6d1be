package command

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/fault"
)

var readCommands = []*Entry{{
	Name: "read", Usage: "[URL]", Summary: "the tab's content as Markdown, or that of a URL", Parse: parseRead,
	Flags: []argv.Flag{
		{Name: "full", Help: "the whole page, with its navigation"},
		{Name: "filter", Value: "WORDS", Help: "only the passages that match"},
		{Name: "outline", Help: "only the headings"},
		{Name: "raw", Help: "the tab's rendered HTML"},
	},
}}

// Article is a page as Markdown.
type Article struct{ URL, Title, Markdown string }

// Read gives the tab's content, or that of a URL, as Markdown.
type Read struct {
	// URL is nil for the tab, and Filter for all passages.
	URL, Filter        *string
	Full, Outline, Raw bool
}

func parseRead(in *argv.Line) (Command, error) {
	if in.Has("filter") && in.On("outline") || in.On("raw") && (in.Has("filter") || in.On("outline") || len(in.Args) > 0) {
		return nil, in.UsageError("takes one of --filter, --outline and --raw, and --raw only for the tab")
	}
	read := Read{Full: in.On("full"), Outline: in.On("outline"), Raw: in.On("raw")}
	if len(in.Args) > 0 {
		read.URL = new(in.Arg(0))
	}
	if in.Has("filter") {
		read.Filter = new(in.Flag("filter"))
	}
	return read, nil
}

func (r Read) Run(ctx context.Context, c *Call) (Result, error) {
	article, source, err := r.article(ctx, c)
	if err != nil {
		return nil, err
	}
	content := article.Markdown
	var parts []string
	switch {
	case r.Outline:
		for _, heading := range passage.Outline(content) {
			parts = append(parts, strings.Repeat("#", heading.Level)+" "+heading.Text)
		}
		content = wording.Lines(parts...)
	case r.Filter != nil:
		for _, found := range passage.Find(content, *r.Filter, c.budget/2) {
			parts = append(parts, wording.Lines(strings.Join(found.Path, " › "), strings.TrimSpace(found.Text)))
		}
		content = strings.Join(parts, "\n\n")
	}
	output := &Output{Page: content, Source: article.URL, Data: object{
		"content": content, "title": article.Title, "url": article.URL, "finalUrl": article.URL, "source": source, "truncated": false,
	}}
	if !r.Raw {
		output.Page = strings.TrimSpace(fmt.Sprintf("# %s\nURL: %s\n\n%s", wording.Title(article.Title), wording.URL(article.URL), content))
	}
	if strings.TrimSpace(content) == "" {
		output.Footer = "Nothing of that kind is on the page. Try `read --full` or `snapshot`."
	}
	return output, nil
}

func (r Read) article(ctx context.Context, c *Call) (article *Article, source string, err error) {
	if r.URL != nil {
		if c.options.Timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, c.options.Timeout)
			defer cancel()
		}
		article, err = c.Load(ctx, *r.URL, r.Full)
		return article, "url", err
	}
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Capture{Capture: &wire.CaptureStep{}}})
	if err != nil {
		return nil, "", err
	}
	html := acted.GetHtml()
	article = &Article{URL: acted.GetTab().GetUrl(), Title: acted.GetTab().GetTitle(), Markdown: html}
	if r.Raw {
		return article, "tab", nil
	}
	address, _ := url.Parse(article.URL) // without it, links stay as the page has them
	found, err := reader.Read(ctx, html, reader.Options{URL: address, Whole: r.Full})
	if err != nil {
		return nil, "", fault.New(fault.CodeOf(err), "Cannot read the tab: %v. Use `snapshot` or `get text body`.", err)
	}
	article.Markdown = found.Markdown
	return article, "tab", nil
}
