package search

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestGoogleIsReadInATabAfterItsScriptChallenge(t *testing.T) {
	chrome := browser(t)
	results := fixture(t, "google.html")
	chrome.Site(t, google, rig.Paths{"/search": func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("solved"); err != nil {
			rig.HTML(`<script>onload = () => { document.cookie = "solved=1"; location.replace(location + "&sei=1") }</script>`)(w, r)
			return
		}
		results(w, r)
	}})
	answer := chrome.JSON(t, "search", "tide", "tables")
	wantTides(t, answer, "google", "tab")
	rig.Contains(t, answer.Text, `origin="https://www.google.com">`+"\n1. Tide tables & charts\nhttps://tides.test/tables?port=Le%20Havre\nPredicted tide heights")
	rig.Lacks(t, answer.Text, "advert.test", "aside.test")
	rig.Eventually(t, "the tab is closed", func() bool { return len(chrome.WebTabs(t)) == 0 })
}

func TestOpaqueLinksAreRevealedWithoutBeingFollowed(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, "moon.test", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a result was visited") }))
	chrome.Site(t, google, rig.Paths{
		"/search": fixture(t, "google-opaque.html"),
		"/goto": func(w http.ResponseWriter, r *http.Request) {
			index, _ := strconv.Atoi(r.FormValue("url")[4:5])
			redirect(strings.Fields(tideURLs)[index])(w, r)
		},
	})
	wantTides(t, chrome.JSON(t, "search", "tide tables"), "google", "tab")
}

func TestThreeWaysToHaveNoResults(t *testing.T) {
	chrome := browser(t)
	search := []string{"search", "tide tables", "--engine", "google"}

	chrome.Site(t, google, fixture(t, "google-empty.html"))
	rig.Contains(t, chrome.OK(t, append(search, "--json")...), `"results":[]`, `No results for \"tide tables\"`)
	chrome.Site(t, google, fixture(t, "google-verifying.html"))
	chrome.Fails(t, "blocked", "open https://www.google.com/search?q=tide+tables", search...)
	chrome.Site(t, google, fixture(t, "google-changed.html"))
	chrome.Fails(t, "changed_layout", "tabwire doctor --live", search...)
}

// consentAt sends Google's visitors to a consent form on host until it is submitted, and returns the answer given.
func consentAt(t *testing.T, chrome *rig.Chrome, host string) (essentialOnly func() string) {
	var answer atomic.Value
	answer.Store("")
	results := fixture(t, "google.html")
	chrome.Site(t, google, rig.Paths{"/search": func(w http.ResponseWriter, r *http.Request) {
		if answer.Load() == "" {
			redirect("https://"+host+"/m")(w, r)
			return
		}
		results(w, r)
	}})
	chrome.Site(t, host, rig.Paths{
		"/m": rig.HTML(strings.ReplaceAll(source(t, "google-consent.html"), "consent.google.com", host)),
		"/save": func(w http.ResponseWriter, r *http.Request) {
			answer.Store(r.PostFormValue("set_eom"))
			redirect("https://www.google.com/search?q=tide+tables")(w, r)
		},
	})
	return func() string { return answer.Load().(string) }
}

func TestConsent(t *testing.T) {
	for name, c := range map[string]struct{ settings, host, essentialOnly string }{
		"rejected by default": {`{}`, "consent.google.com", "true"},
		"accepted":            {`{"consent": "accept"}`, "consent.google.fi", "false"},
		"left to the user":    {`{"consent": "leave"}`, "consent.google.com", ""},
		"not Google's":        {`{}`, "consent.google.com.other.test", ""},
	} {
		t.Run(name, func(t *testing.T) {
			chrome := rig.Shared(t)
			configure(t, chrome.CLI, c.settings)
			answered := consentAt(t, chrome, c.host)
			if search := []string{"search", "tide tables", "--engine", "google"}; c.essentialOnly == "" {
				chrome.Fails(t, "blocked", "consent page", search...)
			} else {
				wantTides(t, chrome.JSON(t, search...), "google", "tab")
			}
			if answered() != c.essentialOnly {
				t.Errorf("the form was sent with set_eom=%q, want %q", answered(), c.essentialOnly)
			}
		})
	}
}

func TestAConsentPageThatReturnsIsAnsweredOnce(t *testing.T) {
	chrome := browser(t)
	var answers atomic.Int32
	chrome.Site(t, google, redirect("https://consent.google.com/m"))
	chrome.Site(t, "consent.google.com", rig.Paths{
		"/m": fixture(t, "google-consent.html"),
		"/save": func(w http.ResponseWriter, r *http.Request) {
			answers.Add(1)
			redirect("/m")(w, r)
		},
	})
	chrome.Fails(t, "blocked", "consent page", "search", "tides", "--engine", "google")
	if answers.Load() != 1 {
		t.Errorf("answered %d times", answers.Load())
	}
}

func TestReadingAResultsURLGivesTheSameList(t *testing.T) {
	chrome := browser(t)
	chrome.Site(t, google, fixture(t, "google.html"))
	page := chrome.Read(t, "www.google.com/search?q=tide+tables")
	rig.Contains(t, page.Markdown, strings.Fields(tideURLs)...)
	rig.Contains(t, chrome.OK(t, "search", "tide tables"), ">\n"+page.Markdown+"\n<")

	chrome.Site(t, google, fixture(t, "google-changed.html"))
	rig.Contains(t, chrome.Read(t, "www.google.com/search?q=tide+tables").Text, "How tides work", "layout has changed")
}
