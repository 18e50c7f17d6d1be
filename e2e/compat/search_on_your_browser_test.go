package compat

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestGoogleSearch(t *testing.T) {
	a := newAgent(t)
	a.site("www.google.com", engine(`<div id=search><div id=rso>%s</div></div>`,
		`<div class=MjjYud><a href="%s"><h3>%s</h3></a><div class=VwiC3b>%s</div></div>`, "https://types.test/5.7", "https://blog.test/a_(b)"))
	a.call("google_search", `{"query": "TypeScript 5.7 release notes"}`, "# Google search results\nURL: https://www.google.com/search?", "## Visible links",
		"- [Result 1 for TypeScript 5.7 release notes](https://types.test/5.7)\n  All about TypeScript", "blog.test")
	a.fails("bad_input", "query", "google_search", `{"query": " "}`)
}

func TestVisitPageWithCleanAndSummary(t *testing.T) {
	model := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a cut body fails to decode
		var chat map[string]any
		if json.Unmarshal(body, &chat) != nil || !strings.Contains(string(body), "Point 30 about useState") {
			t.Errorf("the model got %.300s", body)
		}
		digest, _ := json.Marshal([]any{chat["model"], chat["max_tokens"], chat["reasoning_effort"]}) // it was decoded from JSON
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": map[string]any{"content": "Digest " + string(digest)}}}})
	}))
	a := newAgent(t, "TABWIRE_SUMMARY_BASE_URL="+model, "PI_BROWSE_MODEL=small", "PI_BROWSE_MAX_TOKENS=300", "PI_BROWSE_REASONING_EFFORT=low")
	a.site("example.com", rig.Paths{"/article": article("gardens")})
	a.site("react.dev", rig.Paths{"/reference/react/useState": article("useState")})
	const useState = `{"url": "https://react.dev/reference/react/useState", `

	a.call("visit_page", `{"url": "https://example.com/article"}`, "Point 30 about gardens")
	rig.Lacks(t, a.call("visit_page", useState+`"clean": true}`, "Point 30 about useState").Text, "Pricing")
	a.call("visit_page", useState+`"clean": false}`, "[Pricing](https://react.dev/pricing)")
	for _, rest := range []string{`"summary": true}`, `"clean": true, "summary": true}`} {
		rig.Lacks(t, a.call("visit_page", useState+rest, `Digest ["small",300,"low"]`).Text, "Point 30")
	}
	a.fails("bad_input", `no parameter "query"`, "visit_page", useState+`"query": "What is it?"}`)
}

func TestVisitPageOnTheFourSpecialSites(t *testing.T) {
	a := newAgent(t)
	a.site("x.com", a.fixture("sites", "x-search-newer.html"))
	for _, path := range []string{"search?q=0x%20alpha&f=top", "search?q=0x%20alpha&f=live", "xezpeleta"} {
		a.call("visit_page", `{"url": "https://x.com/`+path+`"}`, "@tide_tables", "High water 06:10", "likes: 48")
	}
	a.site("www.reddit.com", a.fixture("sites", "reddit-new.html"))
	a.call("visit_page", `{"url": "https://www.reddit.com/r/programming/comments/abc123/"}`, "**u/teig_ling** · 41 points", "## Comments")
	a.site("www.amazon.es", rig.Paths{"/s": a.fixture("sites", "amazon-search.html"), "/-/en/radio/dp/B097GZBZ9Y": a.fixture("sites", "amazon-product.html")})
	a.call("visit_page", `{"url": "https://www.amazon.es/s?k=E220-900T22D"}`, "price: 24,50 €", "ASIN: B000000004")
	a.call("visit_page", `{"url": "https://www.amazon.es/-/en/radio/dp/B097GZBZ9Y"}`, "Price: 39,90€", "## Features")
	a.site("scholar.google.com", a.fixture("sites", "scholar.html"))
	a.call("visit_page", `{"url": "https://scholar.google.com/scholar?q=transformer+attention+is+all+you+need"}`, "cited by: 1204", "PDF: https://papers.test")
}

func TestVisitPageFailsOnAnErrorPage(t *testing.T) {
	a := newAgent(t)
	for status, words := range map[int]string{404: "HTTP 404", 403: "HTTP 403", 429: "HTTP 429", 502: "HTTP 502"} {
		a.site("example.com", rig.Reply(status, "text/html", "<h1>Sorry</h1>"))
		answer := a.cli.JSON(t, "call", "visit_page", `{"url": "https://example.com/dead"}`)
		rig.Contains(t, answer.Error.Message, words)
	}
}
