package compat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
	"tabwire/host/internal/tools"
	"tabwire/host/internal/visit"
)

type webSearchArgs struct {
	Query          string   `json:"query"`
	AllowedDomains []string `json:"allowed_domains,omitempty"`
	BlockedDomains []string `json:"blocked_domains,omitempty"`
}

// keyedEngines are what that package means by "google" and "brave".
var keyedEngines = map[string]string{"google": "google-api", "brave": "brave-api"}

var webSearch = tools.Define(tools.Tool{
	Name:        "web_search",
	Label:       "Web search",
	Description: "Search the web. Returns up to 10 links with snippets.",
	ReadOnly:    true,
}, func(ctx context.Context, session *tools.Session, args webSearchArgs) (*tools.Result, error) {
	searcher := session.Searcher()
	searcher.Settings.Preferred = "duckduckgo"
	answer, err := searcher.Search(ctx, search.Request{
		Query: args.Query, Count: 10, Engine: keyedEngines[session.Config.BrowserTools.SearchProvider],
		Filter: search.Filter{Include: args.AllowedDomains, Exclude: args.BlockedDomains},
	})
	if err != nil {
		return nil, err
	}
	var entries []string
	for i, result := range answer.Results {
		entries = append(entries, fmt.Sprintf("%d. %s", i+1, linkWithSnippet(result, "   ")))
	}
	return searchResult(answer, listed(answer, entries, "\n")), nil
})

type webVisitArgs struct {
	URL    string `json:"url"`
	Render bool   `json:"render,omitempty" jsonschema:"Open it in a tab, for web_interact and web_console"`
}

var webVisit = tools.Define(tools.Tool{
	Name:        "web_visit",
	Label:       "Web visit",
	Description: "Read a URL as Markdown.",
}, func(ctx context.Context, session *tools.Session, args webVisitArgs) (*tools.Result, error) {
	if args.Render {
		return visitInTab(ctx, session, args.URL)
	}
	page, err := chrome.Patiently(ctx, session.Browser, func(ctx context.Context) (*visit.Excerpt, error) {
		return readPage(ctx, session, args.URL)
	})
	if err != nil {
		return nil, err
	}
	method := "fetch"
	if page.Route == fetch.Tab {
		method = "agent-browser"
	}
	result := pageResult(page, fmt.Sprintf("Source: %s\nMethod: %s\n\n# %s\n\n%s", address.Short(page.URL), method, text.Field(page.Title), page.Shown))
	result.Details.(map[string]any)["method"] = method
	return result, nil
})

// visitInTab reads in the session's own tab, which stays open for the tools that act.
func visitInTab(ctx context.Context, session *tools.Session, url string) (*tools.Result, error) {
	if _, err := session.Browse(ctx, []string{"open", "--", url}, ""); err != nil {
		return nil, err
	}
	result, err := session.Browse(ctx, []string{"read", fmt.Sprint("--max-output=", largeOutput)}, "")
	if err != nil {
		return nil, err
	}
	details := result.Details.(map[string]any)
	details["method"] = "agent-browser"
	source := cmp.Or(details["url"].(string), strings.TrimSpace(url))
	result.Text = text.Untrusted(source, "Source: "+address.Short(source)+"\nMethod: agent-browser") + "\n\n" + result.Text
	return result, nil
}
