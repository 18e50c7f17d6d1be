package reader

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachPostStandsUnderItsAuthor(t *testing.T) {
	name := func(who string) string { return `<span class="author">` + who + `</span>` }
	body := func(subject string) string { return `<div class="post-body">` + prose(subject) + `</div>` }
	post := func(parts ...string) string { return `<div class="post">` + strings.Join(parts, "") + `</div>` }
	landmarks := regexp.MustCompile(`\b(?:ada|bob|cy|closed)\b|---|👍|\n(?:The one|The two|The three)`)
	for layout, c := range map[string]struct{ page, want string }{
		"events":      {post(name("ada"), body("one")) + "<div>" + name("cy") + " closed this</div>" + post(name("bob"), body("two")), "ada The one cy closed bob The two"},
		"names below": {post(body("one"), "<p>edited by "+name("cy")+"</p>", name("ada")) + post(body("two"), name("bob")), "ada The one bob The two"},
		"names in rows above": {"<table><tr><td>" + name("ada") + " wrote<tr><td>" + body("one") + "<tr><td>" + name("bob") + " wrote<tr><td>" + body("two") + "</table>",
			"ada The one bob The two"},
		"likes":         {post(name("ada"), body("one"), "<p>Thanks from "+name("cy")+"</p>") + post(name("bob"), body("two")), "ada The one bob The two"},
		"a guest":       {post(name("ada"), body("one")) + post(body("two")) + post(name("bob"), body("three")), "ada The one --- The two bob The three"},
		"nested":        {post(name("ada"), body("one"), post(name("bob"), body("two"))) + post(name("cy"), body("three")), "ada The one bob The two cy The three"},
		"a copy":        {post(name("ada"), body("one")) + post(name("bob"), body("two")) + post(name("bob"), body("two")), "ada The one bob The two"},
		"two guests":    {post(name("ada"), body("one")) + post(body("two")) + post(body("three")), "ada The one --- The two --- The three"},
		"a liked guest": {post(name("ada"), body("one")) + post(body("two"), name("cy")) + post(name("bob"), body("three")), "ada The one --- The two bob The three"},
		"a long name":   {post(name("ada"), body("one")) + post(name("bob de la Cruz y Sol"), body("two")) + post(name("cy"), body("three")), "ada The one bob The two cy The three"},
		"only an emoji": {post(name("ada"), body("one")) + post(name("bob"), `<div class="post-body">👍</div>`) + post(name("cy"), body("three")), "ada The one bob 👍 cy The three"},
		"an opening post of its own kind": {"<div>" + name("ada") + prose("one") + "</div>" + post(name("bob"), body("two")) + post(name("cy"), body("three")),
			"ada The one bob The two cy The three"},
	} {
		got := read(t, document("<title>Tap</title>", "<main><h1>Tap</h1>"+c.page+"</main>"), "https://example.com/forum/1", Options{}).Markdown
		if order := strings.ReplaceAll(strings.Join(landmarks.FindAllString(got, -1), " "), "\n", ""); order != c.want {
			t.Errorf("%s: got %q, want %q", layout, order, c.want)
		}
	}
}

func TestAListKeepsItsTitles(t *testing.T) {
	for _, entries := range []string{
		repeat(2, `<div><div class="row-header"><a href="/issues/{n}">Checkout fails in case {n}</a></div><div>opened two days ago by bob, due in May</div></div>`),
		repeat(9, `<div><div class="row-header"><a href="/issues/{n}">Checkout fails in case {n}</a></div><div>opened today by bob</div></div>`),
		repeat(5, `<div class="post"><h3><a href="/t/{n}">Checkout fails in case {n}</a></h3><div class="post-text">`+prose("fault{n}")+`</div></div>`),
	} {
		got := read(t, document("", "<main>"+entries+"</main>"), "https://example.com/issues/", Options{})
		if got.Whole || strings.Count(got.Markdown, "Checkout fails") != strings.Count(entries, "Checkout fails") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestATitleIsNeitherASidebarsHeadingNorAPermalink(t *testing.T) {
	for page, want := range map[string]string{
		`<title>Map in std::maps</title><nav><h2>In std::maps</h2></nav><main><h1>Struct Map</h1>`:                   "Map in std::maps",
		`<title>Types - The Long Book</title><div class="menu-bar"><h1>The Long Book</h1></div><main><h2>Types</h2>`: "Types",
		`<title>Gauges — Manual</title><main><h1>Gauges<a href="#gauges">¶</a></h1>`:                                 "Gauges",
	} {
		if got := read(t, page+prose("subject"), "", Options{}).Title; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
