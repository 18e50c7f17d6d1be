package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tabwire/host/internal/budget"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
)

type searchArgs struct {
	Query          string   `json:"query"`
	NumResults     int      `json:"numResults,omitempty" min:"1" max:"50"`
	Content        bool     `json:"content,omitempty" jsonschema:"Also read the top pages and quote their best passages"`
	IncludeDomains []string `json:"includeDomains,omitempty"`
	ExcludeDomains []string `json:"excludeDomains,omitempty"`
	Recency        string   `json:"recency,omitempty" enum:"day,week,month,year"`
	Language       string   `json:"language,omitempty" jsonschema:"Code, as de"`
	Region         string   `json:"region,omitempty" jsonschema:"Code, as CH"`
	Context        string   `json:"context,omitempty" jsonschema:"Your goal; re-ranks, not sent"`
	Detail         string   `json:"detail,omitempty" enum:"lean,full"`
	MaxChars       *int     `json:"maxChars,omitempty" min:"0"`
	Engine         string   `json:"engine,omitempty"`
	Debug          bool     `json:"debug,omitempty" jsonschema:"List attempts"`
}

var searchWeb = withEngineNames(Define(Tool{
	Name:        "search_web",
	Label:       "Search the web",
	Description: "Search the web through the user's Chrome, failing over between engines. Returns titles, URLs and snippets.",
	Snippet:     "Search the web",
	Guidelines:  []string{"To answer a question from the web, try search_web with content:true before visiting pages; cite URLs."},
	ReadOnly:    true,
}, runSearch))

// withEngineNames lists the engines that work with no settings, and SearXNG, which most who set one up have.
func withEngineNames(tool *Tool) *Tool {
	names := (&search.Searcher{}).Engines()
	tool.Parameters.Properties["engine"].Description = strings.Join(names, ", ") + ", searxng; turns off failover"
	return tool
}

// searchData is a search under --json.
type searchData struct {
	Query    string           `json:"query"`
	Engine   string           `json:"engine"`
	Route    string           `json:"route"`
	Results  []Finding        `json:"results"`
	Attempts []search.Attempt `json:"attempts"`
}

// Searcher returns the search job with this caller's settings, which are its own to change.
func (s *Session) Searcher() *search.Searcher {
	return &search.Searcher{Fetcher: s.Fetch, Health: s.Engines, Settings: s.Config.Search}
}

func runSearch(ctx context.Context, session *Session, args searchArgs) (*Result, error) {
	started := time.Now()
	answer, err := session.Searcher().Search(ctx, search.Request{
		Query: args.Query, Count: args.NumResults, Engine: args.Engine, Context: args.Context,
		Filter:  search.Filter{Include: args.IncludeDomains, Exclude: args.ExcludeDomains},
		Recency: args.Recency, Language: args.Language, Region: args.Region,
	})
	if err != nil {
		if args.Debug {
			err = fault.New(fault.CodeOf(err), "%s", joinPresent("\n", err.Error(), attemptLog(answer.Attempts)))
		}
		return nil, err
	}

	snippetLength, maxChars := search.LeanSnippet, session.Config.Read.MaxChars
	if args.Detail == "full" {
		snippetLength = search.FullSnippet
	} else if args.Content {
		maxChars = budget.Research
	}
	maxChars = *cmp.Or(args.MaxChars, &maxChars)
	results := answer.Results
	if args.Content && args.NumResults == 0 {
		results = results[:min(len(results), usualPagesRead)]
	}
	findings := listWithin(results, snippetLength, maxChars)
	if left := len(results) - len(findings); left > 0 {
		answer.Notes = append(answer.Notes, budget.CutResults(left))
	}
	if args.Content && len(findings) > 0 {
		research(ctx, session, findings, search.Subject(answer.Query)+" "+args.Context, maxChars)
		answer.Notes = append(answer.Notes, "Passages are excerpts; visit_page reads on from an offset.")
		if len(findings) > maxURLs {
			answer.Notes = append(answer.Notes, fmt.Sprintf("Only the first %d pages were read.", maxURLs))
		}
	}

	text := searchText(answer, findings)
	if args.Debug {
		text += "\n" + attemptLog(answer.Attempts)
	}
	return &Result{
		Text: text,
		Data: searchData{answer.Query, answer.Engine, string(answer.Route), findings, answer.Attempts},
		Details: map[string]any{
			"query": answer.Query, "engine": answer.Engine, "route": answer.Route, "results": len(findings),
			"elapsed": time.Since(started).Milliseconds(),
		},
	}, nil
}

// listWithin renders as many results as fit in maxChars, and always the first. 0 sets no limit.
func listWithin(results []search.Result, snippetLength, maxChars int) []Finding {
	findings := []Finding{}
	size := 0
	for i, result := range results {
		finding := Finding{Result: result, text: search.Entry(i+1, result, snippetLength)}
		if size += finding.size(); maxChars > 0 && size > maxChars && i > 0 {
			break
		}
		findings = append(findings, finding)
	}
	return findings
}

func (f Finding) size() int { return utf8.RuneCountInString(f.text + "\n\n") }

func listText(findings []Finding) string {
	var entries []string
	for _, finding := range findings {
		entries = append(entries, finding.text)
	}
	return strings.Join(entries, "\n\n")
}

func searchText(answer search.Answer, findings []Finding) string {
	source := fmt.Sprintf("Engine: %s (%s).", answer.Engine, answer.Route)
	ours := joinPresent(" ", slices.Concat([]string{source, passedOver(answer)}, answer.Notes)...)
	if len(findings) == 0 {
		return fmt.Sprintf("No results for %q. Try fewer or other words, or fewer filters.\n%s", answer.Query, ours)
	}
	return text.Untrusted(answer.URL, listText(findings)) + "\n" + ours
}

// passedOver names the engines that were asked before the one that answered, with what went wrong.
func passedOver(answer search.Answer) string {
	var engines, failures []string
	for _, attempt := range answer.Attempts {
		if attempt.Engine == answer.Engine {
			break
		}
		if attempt.Code != "" && !slices.Contains(engines, attempt.Engine) {
			engines = append(engines, attempt.Engine)
			failures = append(failures, attempt.Engine+" "+strings.Replace(string(attempt.Code), string(fault.Cancelled), "slow", 1))
		}
	}
	if len(failures) == 0 {
		return ""
	}
	return "Passed over: " + strings.Join(failures, ", ") + "."
}

func attemptLog(attempts []search.Attempt) string {
	if len(attempts) == 0 {
		return ""
	}
	lines := []string{"Attempts:"}
	for _, attempt := range attempts {
		lines = append(lines, joinPresent(" ", "-", attempt.String(), attempt.URL))
	}
	return strings.Join(lines, "\n")
}
