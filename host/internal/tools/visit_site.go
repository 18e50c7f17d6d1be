package tools

import (
	"context"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
	"tabwire/host/internal/visit"
	"tabwire/host/internal/visit/site"
)

// siteData is a search of a site under --json.
type siteData struct {
	pageData
	site.Coverage
	Passages []site.Passage `json:"passages,omitempty"`
	Outline  []site.Page    `json:"outline,omitempty"`
}

func visitSite(ctx context.Context, session *Session, args visitArgs, targets []string, view visit.View) (*Result, error) {
	switch {
	case !args.Site:
		return nil, fault.New(fault.BadInput, "maxPages (--max-pages) limits a search of a site; add site (--site)")
	case len(targets) > 1:
		return nil, fault.New(fault.BadInput, "site searches under one address, not %d; make a call for each", len(targets))
	case args.Summary || view.Offset != nil && *view.Offset > 0:
		return nil, fault.New(fault.BadInput, "site gives passages with find, or the list of pages; for summary or offset, read one page without site")
	}
	answer, err := session.Sites.Search(ctx, session.Fetch, site.Request{
		Target: targets[0], Part: args.part(), Render: args.Render, Find: view.Find,
		MaxPages: args.MaxPages, MaxChars: view.MaxChars, Timeout: session.Config.Read.TimeoutMs.Duration(),
	})
	if err != nil {
		return nil, err
	}
	if answer.Refusal != nil && session.Hello.GetAttended() {
		return nil, answer.Refusal // the call waits for the user's answer, and then goes on
	}
	words := joinPresent("\n\n", "# "+text.Field(answer.Title)+"\nURL: "+answer.URL, answer.Shown)
	chars := utf8.RuneCountInString(answer.Shown)
	page := pageData{
		OK: true, URL: answer.URL, Title: answer.Title, Route: string(answer.Route), Markdown: answer.Shown,
		TotalChars: chars, AgeSeconds: int(answer.Age.Seconds()),
	}
	return &Result{
		Text:    text.Untrusted(answer.URL, words) + "\n" + strings.Join(answer.Notes, " "),
		Data:    siteData{page, answer.Coverage, answer.Passages, answer.Outline},
		Details: map[string]any{"url": answer.URL, "route": answer.Route, "chars": chars, "pages": answer.Read, "failed": answer.Failed, "truncated": !answer.Complete},
	}, nil
}
