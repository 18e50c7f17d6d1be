package engine

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"tabwire/host/internal/config"
	"tabwire/host/internal/text"
)

var searXNGEntry = Entry{
	Name:  "searxng",
	Needs: "set search.searxngUrl in the config file, or SEARXNG_URL, to the http(s) address of an instance",
	Build: func(settings config.Search) *Engine {
		instance, err := url.Parse(settings.SearXNGURL)
		if err != nil || !isWeb(instance) {
			return nil
		}
		return SearXNG(instance)
	},
}

// SearXNG returns the engine of one instance, given its home page or its search page.
// Most public instances have JSON turned off, and answer that request with 403.
func SearXNG(instance *url.URL) *Engine {
	_, login := splitLogin(instance.String())
	endpoint := url.URL{Scheme: instance.Scheme, Host: instance.Host}
	endpoint.Path = strings.TrimSuffix(strings.TrimRight(instance.Path, "/"), "/search") + "/search"
	build := func(format string) func(Query) string {
		return func(q Query) string {
			locale := q.Language
			if locale != "" {
				locale += prefixed("-", q.Region)
			}
			return address(endpoint.String(), map[string]string{
				"q": q.Text, "format": format, "time_range": string(q.Recency), "language": locale,
			})
		}
	}
	return &Engine{
		Name:          "searxng",
		Ready:         "#urls",
		URL:           build("json"),
		PageURL:       build(""),
		PlainPage:     true,
		NeedsLanguage: true,
		Ignores: func(q Query) []string {
			if q.Region != "" && q.Language == "" {
				return []string{"region"}
			}
			return nil
		},
		login:     login,
		owns:      func(u *url.URL) bool { return u.Host == endpoint.Host && u.Path == endpoint.Path },
		parseHTML: parseSearXNG,
		parseJSON: parseSearXNGJSON,
	}
}

func parseSearXNG(doc *document) Page {
	page := Page{Outcome: emptyIf(doc.has("#urls [class*=dialog-error]"))}
	if page.Outcome == Empty && doc.has("#engines_msg .response-error") {
		page = Page{Outcome: Refused, Reason: "its own engines did not answer"}
	}
	// The limiter sends a client that it suspects to the home page.
	if page.Outcome == Changed && doc.url.RawQuery == "" && strings.HasSuffix(doc.url.Path, "/") {
		page.Outcome = Challenge
	}
	for _, card := range doc.Find("article.result, div.result").EachIter() {
		if link := headingLinks(card, "h3, h4").First(); link.Length() > 0 {
			page.Results = append(page.Results, linked(link, "h3, h4", textOf(card.Find("p.content:not(.empty_element), p.result-content"))))
		}
	}
	if doc.has("form.next_page") {
		page.Next = searxngNext(doc.url)
	}
	return page
}

func parseSearXNGJSON(response Response) Page {
	var answer struct {
		Results []struct{ Title, URL, Content string }
		// Pairs of an engine's name and its error.
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	if json.Unmarshal(response.Body, &answer) != nil || answer.Results == nil {
		return Page{Outcome: Changed}
	}
	if len(answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		var failures []string
		for _, failure := range answer.Unresponsive {
			failures = append(failures, strings.Join(failure, ": "))
		}
		return Page{Outcome: Refused, Reason: "its own engines did not answer (" + text.PrintableLine(strings.Join(failures, ", ")) + ")"}
	}
	page := Page{Outcome: emptyIf(len(answer.Results) == 0), Next: searxngNext(response.URL)}
	for _, item := range answer.Results {
		page.Results = append(page.Results, Result{Title: item.Title, URL: item.URL, Snippet: item.Content})
	}
	return page
}

func searxngNext(current *url.URL) string {
	number, _ := strconv.Atoi(current.Query().Get("pageno"))
	return withParam(current, "pageno", strconv.Itoa(cmp.Or(number, 1)+1))
}
