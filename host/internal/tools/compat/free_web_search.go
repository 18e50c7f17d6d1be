package compat

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
	"tabwire/host/internal/tools"
	"tabwire/host/internal/visit"
)

const (
	// summaryLength is free_fetch_content's "summary": the start of the page, with no model involved.
	summaryLength = 280
	pagesIncluded = 3
)

type freeSearchArgs struct {
	Query          string   `json:"query"`
	NumResults     int      `json:"numResults,omitempty" min:"1" max:"10" jsonschema:"Default 5"`
	Engine         string   `json:"engine,omitempty" enum:"google,bing,duckduckgo,brave,yahoo,searxng" jsonschema:"Turns off failover"`
	Mode           string   `json:"mode,omitempty" enum:"auto,visible,headless,ask,disabled" jsonschema:"Which browser may be used"`
	Detail         string   `json:"detail,omitempty" enum:"lean,full"`
	IncludeContent bool     `json:"includeContent,omitempty" jsonschema:"Add excerpts of the top 3 pages"`
	Debug          bool     `json:"debug,omitempty"`
	DomainFilter   []string `json:"domainFilter,omitempty" jsonschema:"Parts of URLs to keep; a leading - excludes"`
	Context        string   `json:"context,omitempty" jsonschema:"Re-ranks; not sent"`
}

var freeWebSearch = tools.Define(tools.Tool{
	Name:        "free_web_search",
	Label:       "Free web search",
	Description: "Search the web with no API key, failing over between engines.",
	ReadOnly:    true,
}, func(ctx context.Context, session *tools.Session, args freeSearchArgs) (*tools.Result, error) {
	mode := args.Mode
	args.Mode = ""
	if result, err := applyMode(ctx, session, mode, "free_web_search", args); err != nil {
		return nil, err
	} else if result != nil {
		// The other host was given no mode, so that it would keep the call.
		result.Text = strings.Replace(result.Text, ", mode=auto, browserFallback=", ", mode="+mode+", browserFallback=", 1)
		return result, nil
	}
	searcher := session.Searcher()
	searcher.Settings.Preferred = cmp.Or(searcher.Settings.Preferred, "yahoo")
	answer, err := searcher.Search(ctx, search.Request{
		Query: args.Query, Count: cmp.Or(args.NumResults, 5), Engine: args.Engine, Context: args.Context, Filter: substringFilter(args.DomainFilter),
	})
	if err != nil {
		return nil, err
	}

	header, snippetLength, contentHeading, excerptLength := "", 120, "Sources:", 140
	if args.Detail == "full" {
		snippetLength, contentHeading, excerptLength = 240, "## Top result content", 500
		header = fmt.Sprintf("# Search: %s\nContext: engine=%s, mode=%s, browserFallback=%s\n\n",
			answer.Query, answer.Engine, cmp.Or(mode, "auto"), yesIfTab(answer.Route))
	}
	var entries []string
	for i, result := range answer.Results {
		entries = append(entries, search.Entry(i+1, result, snippetLength))
	}
	if args.IncludeContent && len(entries) > 0 {
		entries = append(append(entries, contentHeading), excerpts(ctx, session, answer, excerptLength)...)
	}
	text := header + listed(answer, entries, "\n\n")
	if args.Debug {
		text += "\n\n## Attempt details"
		for _, attempt := range answer.Attempts {
			text += "\n- " + attempt.String()
		}
	}
	return searchResult(answer, text), nil
})

func substringFilter(entries []string) search.Filter {
	filter := search.Filter{Substring: true}
	for _, entry := range entries {
		if excluded, ok := strings.CutPrefix(strings.TrimSpace(entry), "-"); ok {
			filter.Exclude = append(filter.Exclude, excluded)
		} else {
			filter.Include = append(filter.Include, entry)
		}
	}
	return filter
}

func excerpts(ctx context.Context, session *tools.Session, answer search.Answer, length int) []string {
	var entries []string
	for i, finding := range session.Research(ctx, answer.Results[:min(len(answer.Results), pagesIncluded)], answer.Query) {
		excerpt := "No passage of the main content matches the query."
		if finding.Error != nil {
			excerpt = "Not read: " + finding.Error.GetMessage()
		} else if len(finding.Passages) > 0 {
			excerpt = finding.Passages[0].Text
		}
		entry := fmt.Sprintf("[%d] %s\n%s", i+1, address.Short(cmp.Or(finding.Source, finding.URL)), text.ClipWords(text.OneLine(excerpt), length))
		entries = append(entries, entry+finding.NoteLines())
	}
	return entries
}

func yesIfTab(route fetch.Route) string {
	if route == fetch.Tab {
		return "yes"
	}
	return "no"
}

type freeFetchArgs struct {
	URL    string `json:"url"`
	Mode   string `json:"mode,omitempty" enum:"auto,visible,headless,ask,disabled" jsonschema:"Which browser may be used"`
	Detail string `json:"detail,omitempty" enum:"summary,full" jsonschema:"summary, the default, is the first 280 characters"`
}

var freeFetchContent = tools.Define(tools.Tool{
	Name:        "free_fetch_content",
	Label:       "Fetch content",
	Description: "Read a URL's main content as Markdown.",
	ReadOnly:    true,
}, func(ctx context.Context, session *tools.Session, args freeFetchArgs) (*tools.Result, error) {
	mode := args.Mode
	args.Mode = ""
	if result, err := applyMode(ctx, session, mode, "free_fetch_content", args); result != nil || err != nil {
		return result, err
	}
	page, err := readPage(ctx, session, args.URL)
	if err != nil {
		return nil, err
	}
	if args.Detail == "full" {
		return pageResult(page, fmt.Sprintf("# %s\nURL: %s\nBrowser fallback: %s\n\n%s", text.Field(page.Title), address.Short(page.URL), yesIfTab(page.Route), page.Shown)), nil
	}
	opening := text.ClipWords(text.OneLine(page.Shown), summaryLength)
	page.Advice = ""
	return pageResult(page, fmt.Sprintf("%s\n%s\n%s", text.Field(page.Title), address.Short(page.URL), opening)), nil
})

func readPage(ctx context.Context, session *tools.Session, url string) (*visit.Excerpt, error) {
	request := visit.Request{Target: url, Timeout: session.Config.Read.TimeoutMs.Duration()}
	page, err := session.Read(ctx, request, visit.View{MaxChars: budget.Predecessors})
	if err == nil && page.Next > 0 {
		page.Advice = budget.CutWithoutOffset(page.Next, page.Total)
	}
	return page, err
}

func pageResult(page *visit.Excerpt, content string) *tools.Result {
	ours := strings.Join(append(page.Notes[:len(page.Notes):len(page.Notes)], page.Advice), " ")
	return &tools.Result{
		Text:    strings.TrimSpace(text.Untrusted(page.URL, content) + "\n" + ours),
		Images:  tools.ImagesOf(page),
		Details: map[string]any{"url": page.URL, "title": page.Title, "route": page.Route, "httpStatus": page.Status},
	}
}
