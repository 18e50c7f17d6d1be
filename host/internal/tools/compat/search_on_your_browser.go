package compat

import (
	"context"
	"fmt"
	"html"
	"strings"

	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
	"tabwire/host/internal/tools"
)

// That package's visit_page needs no mapping: ours has its name and its parameters.

type googleSearchArgs struct {
	Query string `json:"query"`
}

var googleSearch = tools.Define(tools.Tool{
	Name:        "google_search",
	Label:       "Google search",
	Description: "Search Google in the user's Chrome. Returns links with snippets.",
	ReadOnly:    true,
}, func(ctx context.Context, session *tools.Session, args googleSearchArgs) (*tools.Result, error) {
	answer, err := session.Searcher().Search(ctx, search.Request{Query: args.Query, Engine: "google"})
	if err != nil {
		return nil, err
	}
	var entries []string
	for _, result := range answer.Results {
		entries = append(entries, "- "+linkWithSnippet(result, "  "))
	}
	header := fmt.Sprintf("# Google search results\nURL: %s\n\n## Visible links\n", answer.URL)
	return searchResult(answer, header+listed(answer, entries, "\n")), nil
})

func linkWithSnippet(result search.Result, indent string) string {
	link, err := markdown.FromFragment(fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(result.URL), html.EscapeString(result.Title)), nil)
	if err != nil {
		link = result.URL
	}
	return strings.TrimSpace(link + "\n" + indent + text.ClipWords(result.Snippet, search.FullSnippet))
}

func listed(answer search.Answer, entries []string, separator string) string {
	if len(entries) == 0 {
		return "No results found."
	}
	return text.Untrusted(answer.URL, strings.Join(entries, separator))
}

func searchResult(answer search.Answer, text string) *tools.Result {
	return &tools.Result{
		Text:    strings.Join(append([]string{text}, answer.Notes...), "\n"),
		Data:    map[string]any{"engine": answer.Engine, "results": append([]search.Result{}, answer.Results...)},
		Details: map[string]any{"query": answer.Query, "engine": answer.Engine, "route": answer.Route, "results": len(answer.Results)},
	}
}
