package engine

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"tabwire/host/internal/config"
)

var braveAPIEntry = Entry{
	Name:  "brave-api",
	Needs: "set BRAVE_SEARCH_API_KEY",
	Build: func(settings config.Search) *Engine {
		if settings.BraveKey == "" {
			return nil
		}
		return BraveAPI(settings.BraveKey)
	},
}

// BraveAPI returns the Brave Search API for one subscription key.
func BraveAPI(key string) *Engine {
	return &Engine{
		Name:   "brave-api",
		Access: Keyed,
		Header: map[string]string{"Accept": "application/json", "X-Subscription-Token": key},
		// The smallest plan allows one request a second.
		MinPace:  1100 * time.Millisecond,
		MaxChars: 400,
		MaxWords: 50,
		URL: func(q Query) string {
			return address("https://api.search.brave.com/res/v1/web/search", map[string]string{
				"q": q.Text, "count": "20", "freshness": q.Recency.code("p"), "search_lang": braveLanguage(q), "country": braveCountry(q),
			})
		},
		Ignores: func(q Query) (ignored []string) {
			if q.Language != "" && braveLanguage(q) == "" {
				ignored = append(ignored, "language")
			}
			if braveCountry(q) != q.Region {
				ignored = append(ignored, "region")
			}
			return ignored
		},
		parseJSON: func(response Response) Page { return redacted(parseBraveAPI(response), key) },
	}
}

// The API refuses a request with any other country or language.
var (
	braveCountries = strings.Fields(`AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE
		TR TW US ZA`)
	braveLanguages = strings.Fields(`ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro
		ru sk sl sr sv ta te th tr uk vi`)
	braveSpellings = map[string]string{
		"ja": "jp", "no": "nb", "pt": "pt-br", "pt-PT": "pt-pt", "zh": "zh-hans", "zh-HK": "zh-hant", "zh-TW": "zh-hant",
	}
)

func braveCountry(q Query) string {
	if q.Region == "" || slices.Contains(braveCountries, q.Region) {
		return q.Region
	}
	return "ALL"
}

func braveLanguage(q Query) string {
	if slices.Contains(braveLanguages, q.Language) {
		return q.Language
	}
	return cmp.Or(braveSpellings[q.Language+"-"+q.Region], braveSpellings[q.Language])
}

func parseBraveAPI(response Response) Page {
	var answer struct {
		Type  string
		Error struct{ Detail string }
		Query struct {
			More bool `json:"more_results_available"`
		}
		Web struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	if json.Unmarshal(response.Body, &answer) != nil {
		return Page{Outcome: Changed}
	}
	if answer.Error.Detail != "" {
		return Page{Outcome: Refused, Reason: answer.Error.Detail}
	}
	page := Page{Outcome: emptyIf(answer.Type == "search" && len(answer.Web.Results) == 0)}
	for _, item := range answer.Web.Results {
		page.Results = append(page.Results, Result{Title: item.Title, URL: item.URL, Snippet: stripTags(item.Description)})
	}
	if answer.Query.More {
		offset, _ := strconv.Atoi(response.URL.Query().Get("offset"))
		page.Next = withParam(response.URL, "offset", strconv.Itoa(offset+1))
	}
	return page
}
