package compat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command"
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
	named := keyedEngines[session.Config.BrowserTools.SearchProvider]
	// Google is ending its API, so the others stand behind it.
	prefersGoogle := named == keyedEngines["google"] && slices.Contains(searcher.Engines(), named)
	if prefersGoogle {
		searcher.Settings.Preferred, named = named, ""
	}
	answer, err := searcher.Search(ctx, search.Request{
		Query: args.Query, Count: 10, Engine: named,
		Filter: search.Filter{Include: args.AllowedDomains, Exclude: args.BlockedDomains},
	})
	if err != nil {
		return nil, err
	}
	if prefersGoogle && answer.Engine != searcher.Settings.Preferred {
		answer.Notes = append(answer.Notes, "These results are from "+answer.Engine+", since Google's API gave none.")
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
		return tools.Routed("web_visit", visitInTab)(ctx, session, args)
	}
	page, err := chrome.RetryAfterApproval(ctx, session.Browser, func(ctx context.Context) (*visit.Excerpt, error) {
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
	result.Details = map[string]any{"url": page.URL, "title": page.Title, "route": page.Route, "httpStatus": page.Status, "method": method}
	return result, nil
})

// tabDetails are a command's details, with those that pi-browser-tools adds.
type tabDetails struct {
	command.Details
	Method   string         `json:"method,omitempty"`
	Viewport map[string]int `json:"viewport,omitempty"`
}

// visitInTab reads in the session's own tab, which stays open for the tools that act.
func visitInTab(ctx context.Context, session *tools.Session, args webVisitArgs) (*tools.Result, error) {
	if _, err := session.Do(ctx, command.Open{URL: args.URL}, command.Options{}); err != nil {
		return nil, err
	}
	read, err := session.Do(ctx, command.Read{}, command.Options{Budget: new(budget.Predecessors)})
	if err != nil {
		return nil, err
	}
	source := cmp.Or(read.Details.URL, strings.TrimSpace(args.URL))
	return &tools.Result{
		Text:    text.Untrusted(source, "Source: "+address.Short(source)+"\nMethod: agent-browser") + "\n\n" + read.Text,
		Images:  read.Images,
		Details: tabDetails{Details: read.Details, Method: "agent-browser"},
	}, nil
}
