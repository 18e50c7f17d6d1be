package search

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tabwire/host/internal/fault"
)

func TestEachKindOfFailureMovesOn(t *testing.T) {
	for name, c := range map[string]struct {
		google site
		code   fault.Code
	}{
		"challenge":      {shows(t, "google-sorry.html"), fault.Blocked},
		"consent":        {shows(t, "google-consent.html"), fault.Blocked},
		"429":            {says(http.StatusTooManyRequests, ""), fault.Blocked},
		"500":            {says(http.StatusInternalServerError, ""), fault.HTTPStatus},
		"changed layout": {shows(t, "google-changed.html"), fault.ChangedLayout},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, w := searcherOf(map[string]site{"google": c.google, "duckduckgo": shows(t, "duckduckgo-html.html")})
			started := time.Now()
			answer := mustSearch(t, s, Request{})
			equal(t, name, w.asked(), "google tab, duckduckgo fetch")
			equal(t, name, answer.Attempts[0].Code, c.code)
			equal(t, name, len(answer.Results), 3)
			equal(t, name, time.Since(started), 0)

			_, err := s.Search(t.Context(), Request{Query: "tides", Engine: "Google"})
			equal(t, name+", named", fault.CodeOf(err), c.code)
			equal(t, name+", named", w.asked(), "google tab")
		})
	}
}

func TestNoResultsIsAnAnswer(t *testing.T) {
	s, w := searcherOf(map[string]site{"google": shows(t, "google-empty.html")})
	equal(t, "results", len(mustSearch(t, s, Request{}).Results), 0)
	equal(t, "asked", w.asked(), "google tab")
}

func TestASlowEngineIsOvertakenButNotCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := searcherOf(map[string]site{"google": hangs, "duckduckgo": shows(t, "duckduckgo-html.html")})
		started := time.Now()
		equal(t, "engine", mustSearch(t, s, Request{}).Engine, "duckduckgo")
		equal(t, "time", time.Since(started), 2500*time.Millisecond)

		w.sites = map[string]site{"google": after(3*time.Second, shows(t, "google.html")), "duckduckgo": hangs}
		equal(t, "engine", mustSearch(t, s, Request{}).Engine, "google")
		equal(t, "failures of the engine that had just begun", s.Health.Report()[0].GetFailures(), 0)
	})
}

func TestCooldown(t *testing.T) {
	for _, google := range []site{hangs, says(http.StatusTooManyRequests, "")} {
		synctest.Test(t, func(t *testing.T) {
			s, w := searcherOf(map[string]site{"google": google, "duckduckgo": shows(t, "duckduckgo-html.html")})
			for range 3 {
				mustSearch(t, s, Request{})
				time.Sleep(time.Second)
			}
			equal(t, "asked", w.asked(), "google tab, duckduckgo fetch, google tab, duckduckgo fetch, duckduckgo fetch")
			equal(t, "cooldown", s.Health.Report()[1].GetCooldownMs(), 598_000)

			w.sites["google"] = shows(t, "google.html")
			time.Sleep(10 * time.Minute)
			equal(t, "after the cooldown", mustSearch(t, s, Request{}).Engine, "google")
		})
	}
}

func TestACoolingEngineIsAskedByNameOrAsTheLastLeft(t *testing.T) {
	for _, r := range []Request{{Engine: "google"}, {}} {
		s, _ := searcherOf(map[string]site{"google": shows(t, "google.html")})
		s.Settings.Order = []string{"google"}
		s.Health.failed("google", "earlier", 1, time.Hour)
		equal(t, "engine", mustSearch(t, s, r).Engine, "google")
		equal(t, "still cooling", s.Health.isCooling("google"), false)
	}
}

func TestUnrelatedResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := searcherOf(map[string]site{
			"bing": shows(t, "bing-unrelated.html"), "brave": shows(t, "brave.html"), "yahoo": shows(t, "yahoo.html"),
		})
		s.Settings.Order = []string{"bing", "brave", "yahoo", "duckduckgo"}
		equal(t, "engine", mustSearch(t, s, Request{}).Engine, "brave")
		equal(t, "asked", w.asked(), "bing fetch, bing tab, brave fetch")

		_, err := s.Search(t.Context(), Request{Query: "tide tables", Engine: "bing"})
		equal(t, "Bing alone", fault.CodeOf(err), fault.Blocked)
		w.asked()

		answer := mustSearch(t, s, Request{Query: "Gezeiten"})
		equal(t, "when two engines agree", w.asked(), "brave fetch, yahoo fetch")
		equal(t, "note", answer.Engine+": "+strings.Join(answer.Notes, ""), "brave: These results share few words with the query.")
	})
}

func TestWhenAllFailEachIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := searcherOf(map[string]site{
			"google": shows(t, "google-changed.html"), "duckduckgo": says(http.StatusTooManyRequests, ""),
			"bing": hangs, "brave": says(http.StatusOK, "<title>Captcha</title>"),
		})
		answer, err := s.Search(t.Context(), Request{Query: "tides"})
		equal(t, "code", fault.CodeOf(err), fault.Blocked)
		equal(t, "attempts", len(answer.Attempts), 8)
		equal(t, "message", err.Error(), `no engine answered the search for "tides":
- google: a page in a layout that tabwire does not know
- duckduckgo: refused with HTTP 429
- bing: no answer in 8.0 s
- brave: a challenge to prove that you are human
- yahoo: HTTP 404
Next: try again later or, to let the user answer it, run agent_browser open https://duckduckgo.com/?q=tides and then handover "answer it"`)
	})
}

func TestCancellingBlamesNoEngine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := searcherOf(map[string]site{"": hangs})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(4*time.Second, cancel)
		_, err := s.Search(ctx, Request{Query: "tides"})
		equal(t, "code", fault.CodeOf(err), fault.Cancelled)
		for _, health := range s.Health.Report() {
			equal(t, health.GetEngine(), health.GetFailures(), 0)
		}
	})
}

func TestParallelSearchesArePaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, w := searcherOf(map[string]site{"google": shows(t, "google.html"), "duckduckgo": shows(t, "duckduckgo-html.html")})
		var searches sync.WaitGroup
		for range 8 {
			searches.Go(func() {
				if _, err := s.Search(t.Context(), Request{Query: "tides"}); err != nil {
					t.Error(err)
				}
			})
		}
		searches.Wait()
		last := map[string]time.Time{}
		for _, r := range w.requests {
			if gap := r.at.Sub(last[r.url.Host]); gap < 749*time.Millisecond {
				t.Errorf("two requests to %s were %v apart", r.url.Host, gap)
			}
			last[r.url.Host] = r.at
		}
		equal(t, "waiting for a turn counted against Google", s.Health.isCooling("google"), false)
	})
}
