package engine

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"tabwire/host/internal/config"
	"tabwire/host/internal/lazy"
)

var googleAPIEntry = Entry{
	Name:  "google-api",
	Needs: "set GOOGLE_CSE_API_KEY and GOOGLE_CSE_ID",
	Build: func(settings config.Search) *Engine {
		if settings.GoogleKey == "" || settings.GoogleEngineID == "" {
			return nil
		}
		return GoogleAPI(settings.GoogleKey, settings.GoogleEngineID)
	},
}

// GoogleAPI returns the Custom Search JSON API for one key and one programmable engine.
func GoogleAPI(key, engineID string) *Engine {
	return &Engine{
		Name:   "google-api",
		Access: Keyed,
		Header: map[string]string{"Accept": "application/json", "X-Goog-Api-Key": key},
		URL: func(q Query) string {
			params := map[string]string{"cx": engineID, "q": q.Text, "lr": googleLanguage(q), "gl": strings.ToLower(q.Region)}
			if q.Recency != "" {
				params["dateRestrict"] = q.Recency.code("") + "1"
			}
			return address("https://www.googleapis.com/customsearch/v1", params)
		},
		AfterRefusal: afterGoogleRefusal,
		parseJSON:    func(response Response) Page { return redacted(parseGoogleAPI(response), key) },
	}
}

var (
	googleAPIEnd   = time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
	blamesTheOwner = lazy.Regexp(`(?i)\b(key|quota|billing)\b`)
)

// afterGoogleRefusal goes by the date, since nobody knows in which words the ended API will refuse.
func afterGoogleRefusal(reason string) string {
	const instead = "use another engine, and unset GOOGLE_CSE_API_KEY and any setting that prefers this one"
	switch {
	case !time.Now().Before(googleAPIEnd):
		return "Google's Custom Search JSON API was due to end on 1 January 2027; " + instead
	case blamesTheOwner.MatchString(reason):
		return "check the key and its quota; Google's Custom Search JSON API ends on 1 January 2027 in any case"
	}
	return "Google's Custom Search JSON API is closed to new projects, and ends on 1 January 2027; " + instead
}

func parseGoogleAPI(response Response) Page {
	var answer struct {
		Kind    string
		Error   struct{ Message string }
		Items   []struct{ Title, Link, Snippet string }
		Queries struct {
			NextPage []struct{ StartIndex int }
		}
	}
	if json.Unmarshal(response.Body, &answer) != nil {
		return Page{Outcome: Changed}
	}
	if answer.Error.Message != "" {
		return Page{Outcome: Refused, Reason: answer.Error.Message}
	}
	page := Page{Outcome: emptyIf(answer.Kind == "customsearch#search" && len(answer.Items) == 0)}
	for _, item := range answer.Items {
		page.Results = append(page.Results, Result{Title: item.Title, URL: item.Link, Snippet: item.Snippet})
	}
	if next := answer.Queries.NextPage; len(next) > 0 {
		page.Next = withParam(response.URL, "start", strconv.Itoa(next[0].StartIndex))
	}
	return page
}
