package command

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/fault"
)

var readCommands = []*Command{{
	Name: "read", Usage: "[URL]", Summary: "the tab's content as Markdown, or that of a URL", Run: read,
	Flags: []Flag{
		{Name: "full", Help: "the whole page, with its navigation"},
		{Name: "filter", Value: "WORDS", Help: "only the passages that match"},
		{Name: "outline", Help: "only the headings"},
		{Name: "raw", Help: "the tab's rendered HTML"},
	},
}}

// Article is a page as Markdown.
type Article struct{ URL, Title, Markdown string }

func read(ctx context.Context, c *Call) (*Output, error) {
	if c.Has("filter") && c.On("outline") || c.On("raw") && (c.Has("filter") || c.On("outline") || len(c.Args) > 0) {
		return nil, c.usageError("takes one of --filter, --outline and --raw, and --raw only for the tab")
	}
	article, source, err := c.article(ctx)
	if err != nil {
		return nil, err
	}
	content := article.Markdown
	var parts []string
	switch {
	case c.On("outline"):
		for _, heading := range passage.Outline(content) {
			parts = append(parts, strings.Repeat("#", heading.Level)+" "+heading.Text)
		}
		content = lines(parts...)
	case c.Has("filter"):
		for _, found := range passage.Find(content, c.Flag("filter"), c.budget/2) {
			parts = append(parts, lines(strings.Join(found.Path, " › "), strings.TrimSpace(found.Text)))
		}
		content = strings.Join(parts, "\n\n")
	}
	output := &Output{Page: content, Source: article.URL, Data: map[string]any{
		"content": content, "title": article.Title, "url": article.URL, "finalUrl": article.URL, "source": source, "truncated": false,
	}}
	if !c.On("raw") {
		output.Page = strings.TrimSpace(fmt.Sprintf("# %s\nURL: %s\n\n%s", shorten(article.Title, maxTitle), shorten(article.URL, maxURL), content))
	}
	if strings.TrimSpace(content) == "" {
		output.Footer = "Nothing of that kind is on the page. Try `read --full` or `snapshot`."
	}
	return output, nil
}

func (c *Call) article(ctx context.Context) (article *Article, source string, err error) {
	if len(c.Args) > 0 {
		if c.patience > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, c.patience)
			defer cancel()
		}
		article, err = c.Load(ctx, c.Arg(0), c.On("full"))
		return article, "url", err
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Capture{Capture: &wire.CaptureStep{}}})
	if err != nil {
		return nil, "", err
	}
	var html string
	if err := json.Unmarshal([]byte(acted.GetJson()), &html); err != nil {
		return nil, "", err
	}
	article = &Article{URL: acted.GetTab().GetUrl(), Title: acted.GetTab().GetTitle(), Markdown: html}
	if c.On("raw") {
		return article, "tab", nil
	}
	address, _ := url.Parse(article.URL) // without it, links stay as the page has them
	found, err := reader.Read(ctx, html, reader.Options{URL: address, Whole: c.On("full")})
	if err != nil {
		return nil, "", fault.New(fault.CodeOf(err), "Cannot read the tab: %v. Use `snapshot` or `get text body`.", err)
	}
	article.Markdown = found.Markdown
	return article, "tab", nil
}
