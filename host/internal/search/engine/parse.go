package engine

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"tabwire/host/internal/text"
)

// Response is what came back from an engine, by any route.
type Response struct {
	// URL is the address after redirects.
	URL *url.URL
	// Body is UTF-8.
	Body []byte
	// Terms are the search terms, which the page may repeat without meaning them.
	Terms string
}

// Parse returns the organic results in a response, or the reason why there are none.
func (e *Engine) Parse(response Response) Page {
	if e.parseJSON != nil && bytes.HasPrefix(bytes.TrimSpace(response.Body), []byte("{")) {
		return e.tidy(e.parseJSON(response), response.URL)
	}
	root, err := goquery.NewDocumentFromReader(bytes.NewReader(response.Body))
	if err != nil || e.parseHTML == nil {
		return Page{Outcome: Changed}
	}
	doc := &document{Selection: root.Selection, url: response.URL, source: response.Body}
	page := e.tidy(e.parseHTML(doc), response.URL)
	if page.Outcome == Changed && doc.shape().ReplacesResults(response.Terms, doc.outsideLinks(doc.Selection).Length()) {
		page.Outcome = Challenge
	}
	return page
}

// tidy turns the links that a parser found into results, which overrule any other outcome.
func (e *Engine) tidy(page Page, base *url.URL) Page {
	page.Results, page.SiteLinks = e.organic(page.Results, base), e.organic(page.SiteLinks, base)
	if len(page.Results) > 0 {
		page.Outcome = Ready
	}
	return page
}

func (e *Engine) organic(links []Result, base *url.URL) []Result {
	var results []Result
	for _, found := range links {
		link, err := base.Parse(strings.TrimSpace(found.URL))
		if err != nil || found.URL == "" {
			continue
		}
		if e.unwrap != nil {
			if target := e.unwrap(link); target != "" {
				if link, err = url.Parse(target); err != nil {
					continue
				}
			}
		}
		found.Title, found.Snippet, found.URL = text.PrintableLine(found.Title), text.PrintableLine(found.Snippet), link.String()
		if !found.Opaque {
			found.URL = Destination(link)
		}
		if found.URL != "" && found.Title != "" {
			results = append(results, found)
		}
	}
	return Merge(results)
}

// emptyIf gives the outcome of a page without results, by whether the engine says that it has none.
func emptyIf(saysSo bool) Outcome {
	if saysSo {
		return Empty
	}
	return Changed
}

// redacted removes a key from the reason for a refusal, in which APIs quote it.
func redacted(page Page, key string) Page {
	page.Reason = text.PrintableLine(strings.ReplaceAll(page.Reason, key, "[key]"))
	return page
}
