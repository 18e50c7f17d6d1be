package engine

import (
	"cmp"
	"encoding/json"
	"strconv"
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
		MinPace: 1100 * time.Millisecond,
		URL: func(q Query) string {
			spelled := map[string]string{"ja": "jp", "zh": "zh-hans", "pt": "pt-br"}
			return address("https://api.search.brave.com/res/v1/web/search", map[string]string{
				"q": q.Text, "count": "20", "freshness": q.Recency.code("p"),
				"search_lang": cmp.Or(spelled[q.Language], q.Language), "country": q.Region,
			})
		},
		parseJSON: func(response Response) Page { return redacted(parseBraveAPI(response), key) },
	}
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
