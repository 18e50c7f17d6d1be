package reader

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
)

// prose returns a paragraph that can be recognised by its subject.
func prose(subject string) string {
	return "<p>" + strings.Repeat("The "+subject+" is described here at some length, in plain sentences, so that it reads as running text. ", 4) + "</p>"
}

const (
	siteTop = `<header><a href="/">Home</a><nav><a href="/pricing">Pricing</a> <a href="/login">Sign in</a></nav></header>
		<div class="cookieBanner"><p>We use biscuits to improve your visit and to measure how the site is used by everyone.</p></div>`
	siteBottom = `<div class="site-footer"><a href="/legal">Imprint</a></div>`
	newsHead   = `<script type="application/ld+json">{"@context":"https://schema.org","@type":"NewsArticle","headline":"The ferry returns",
		"author":{"@type":"Person","name":"Staff writer"},"datePublished":"2024-03-05T10:00:00Z","publisher":{"name":"Harbour Post"}}</script>`
)

func document(head, body string) string {
	return "<!doctype html><html><head>" + head + "</head><body>" + siteTop + body + siteBottom
}

func read(t *testing.T, page, address string, opts Options) *Article {
	t.Helper()
	if address != "" {
		opts.URL, _ = url.Parse(address)
	}
	article, err := Read(t.Context(), page, opts)
	if err != nil {
		t.Fatal(err)
	}
	return article
}

func repeat(count int, format string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(format, "{n}", fmt.Sprint(i+1)))
	}
	return all.String()
}

func TestKindsOfPage(t *testing.T) {
	card := `<div class="promo-card"><a href="/item/{n}"><img src="/{n}.png" alt=""><h3>Lamp number {n}</h3></a><p>Brass, 2{n} euros</p></div>`
	for _, c := range []struct {
		name, address, head, body string
		has, lacks                []string
	}{{
		name: "story", head: newsHead,
		body: `<article><h1>The ferry returns</h1><div class="share-bar">Tweet it</div><div>` + prose("ferry") +
			`<figure><img src="/f.jpg" alt="Ferry"><figcaption>Photo agency</figcaption></figure><p><a href="/other">Another headline from this same site</a></p>` +
			prose("timetable") + `<p>See the <a href="/times">full timetable</a> for details.</p></div></article><div id="comments">` + prose("complaint") + `</div>`,
		has:   []string{"The ferry is", "The timetable is", "[full timetable](https://example.com/times)", "![Ferry]"},
		lacks: []string{"# The ferry returns", "Tweet it", "Photo agency", "Another headline", "complaint"},
	}, {
		name: "manual", head: "<title>Settings - Tool</title>",
		body: `<div class="with-sidebar"><div class="sidebar"><a href="/a">Chapter one</a></div><main><h1>Settings</h1>` + prose("overview") +
			`<section id="cookies"><h2>Cookies</h2>` + prose("jar") + `</section><section id="search"><h2>Search</h2><p>Short.</p></section>
			<aside class="note">Mind the gap.</aside><div class="menu-example"><pre><span class="comment">// kept</span></pre></div>
			<h2>See also</h2><ul><li><a href="/b">First relative</a></li><li><a href="/c">Second relative</a></li></ul></main></div>`,
		has:   []string{"## Cookies", "The jar is", "## Search\n\nShort.", "Mind the gap.", "// kept", "[Second relative]"},
		lacks: []string{"Chapter one", "# Settings"},
	}, {
		name: "thread", address: "https://example.com/forum/42", head: "<title>Leaking tap</title>",
		body: "<h1>Leaking tap</h1>" + repeat(3, `<div class="post"><a href="/members/{n}">member{n}</a><dl><dt>Joined</dt><dd>2019</dd></dl>
			<time>day {n}</time><div class="post-body">`+prose("advice{n}")+`</div><div class="signature">My motto</div></div>`) +
			`<div class="post"><div class="post-body">Thanks!</div></div>`,
		has:   []string{"[member1]", "day 1", "The advice1 is", "[member3]", "The advice3 is", "Thanks!"},
		lacks: []string{"Joined", "My motto"},
	}, {
		name: "listing", body: "<main><h1>Lamps</h1>" + repeat(12, card) + "</main>",
		has: []string{"### [Lamp number 1](https://example.com/item/1)", "Brass, 212 euros"},
	}, {
		name: "product", head: `<title>Desk lamp</title><meta property="og:type" content="product">`,
		body: "<main><h1>Desk lamp</h1><p>49 euros</p><button>Add to cart</button>" + prose("lamp") + "<div>" + strings.ReplaceAll(repeat(4, card), "promo-", "") + "</div></main>",
		has:  []string{"49 euros", "The lamp is"}, lacks: []string{"Add to cart", "Lamp number"},
	}, {
		name: "content in noscript", body: `<div id="app"></div><noscript>` + prose("fallback") + prose("rest") + `</noscript>`,
		has: []string{"The fallback is"},
	}, {
		name: "streamed", body: `<main><template id="B:0"></template><p>The end.</p></main><div hidden id="S:0">` + prose("late part") + `</div>`,
		has: []string{"running text.\n\nThe end."},
	}, {
		name: "no spaces", body: "<div><p>" + strings.Repeat("これは空白のない長い文章です。", 12) + "</p></div>",
		has: []string{"これは空白"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			if c.address == "" {
				c.address = "https://example.com/page"
			}
			got := read(t, document(c.head, c.body), c.address, Options{})
			for _, part := range c.has {
				if !strings.Contains(got.Markdown, part) {
					t.Errorf("lacks %q", part)
				}
			}
			for _, part := range append(c.lacks, "Pricing", "biscuits", "Imprint") {
				if strings.Contains(got.Markdown, part) {
					t.Errorf("has %q", part)
				}
			}
			if t.Failed() {
				t.Log(got.Markdown)
			}
		})
	}
}

func TestHeader(t *testing.T) {
	for page, want := range map[string]Article{
		document(newsHead, prose("ferry")): {Title: "The ferry returns", Author: "Staff writer", Published: "2024-03-05", Site: "Harbour Post"},
		document(`<title>On tides | Blog</title>`, `<h1>On tides</h1><span class="byline">By the editor</span><time datetime="2021-07-09">July</time>`): {
			Title: "On tides", Author: "the editor", Published: "2021-07-09"},
		document(`<meta name="citation_title" content="A result"><meta name="citation_author" content="One, A."><meta name="citation_author" content="Two, B.">
			<meta name="citation_date" content="2017/06/12">`, ""): {Title: "A result", Author: "A. One, B. Two", Published: "2017-06-12"},
		document(`<title>Help - Shop</title><meta property="og:site_name" content="Shop">`, "<h1>Shop</h1>"): {Title: "Help", Site: "Shop"},
		"<svg><title>icon</title></svg><h1>Only a heading</h1>":                                              {Title: "Only a heading"},
		"": {},
	} {
		got := read(t, page, "", Options{})
		if header := (Article{Title: got.Title, Author: got.Author, Published: got.Published, Site: got.Site}); header != want {
			t.Errorf("got %+v, want %+v", header, want)
		}
	}
}

func TestWholePage(t *testing.T) {
	asked := read(t, document(`<base href="/v2/">`, `<main><a href="next">Next</a>`+prose("subject")+"</main>"), "https://example.com/a/b", Options{Whole: true})
	for _, part := range []string{"[Pricing](https://example.com/pricing)", "[Next](https://example.com/v2/next)", "The subject is", "Imprint"} {
		if !asked.Whole || !strings.Contains(asked.Markdown, part) {
			t.Errorf("lacks %q: %+v", part, asked)
		}
	}
	if little := read(t, document("", "<p>Hello.</p>"), "", Options{}); !little.Whole || !strings.Contains(little.Markdown, "Pricing") {
		t.Errorf("a page with little content gave %+v", little)
	}
}

func TestFragment(t *testing.T) {
	page := document("<title>Guide</title>", `<main><h1 id="top">Guide</h1>`+prose("opening")+
		`<h2 id="heading">Heading</h2>`+prose("one")+
		`<section id="section"><h2>Section</h2>`+prose("two")+`</section>
		<dl><dt id="mod.func"><code>func()</code></dt><dd>Does it.</dd></dl>
		<a name="old"></a><h2>Anchor</h2>
		<h2>Trailing<a id="trailing" class="headerlink" href="#trailing">¶</a></h2>
		<div><h2>Readme</h2><a id="user-content-readme" class="anchor" href="#readme"></a></div>
		<h2 id="café">Café</h2>
		<ul><li>first</li><li id="item"><b>second</b></li></ul>
		<pre><span id="line">code</span></pre></main><div id="comments">`+prose("remark")+`</div>`)
	plain := read(t, page, "", Options{})
	for fragment, want := range map[string]string{
		"top": "The opening", "heading": "## Heading", "section": "## Section", "mod.func": "`func()`", "old": "## Anchor", "trailing": "## Trailing",
		"readme": "## Readme", "café": "## Café", "caf%C3%A9": "## Café", "item": "- **second**", "line": "```\ncode",
	} {
		got := read(t, page, "", Options{Fragment: fragment})
		if got.Markdown != plain.Markdown || got.FragmentOffset < 0 || !strings.HasPrefix(got.Markdown[got.FragmentOffset:], want) {
			t.Errorf("#%s: offset %d is not at %q in\n%s", fragment, got.FragmentOffset, want, got.Markdown)
		}
	}
	if got := read(t, page, "", Options{Fragment: "absent"}); got.FragmentOffset != -1 || plain.FragmentOffset != -1 {
		t.Errorf("offsets %d and %d, want -1", got.FragmentOffset, plain.FragmentOffset)
	}
	if got := read(t, page, "", Options{Fragment: "comments"}); !got.Whole || !strings.HasPrefix(got.Markdown[got.FragmentOffset:], "The remark") {
		t.Errorf("a fragment outside the content gave %+v", got)
	}
}

func TestDeepNesting(t *testing.T) {
	for _, opening := range []string{"<div>", "<blockquote>", "<table><tr><td>", "<ul><li>"} {
		got := read(t, document("", strings.Repeat(opening, 20000)+prose("core")), "", Options{})
		if !strings.Contains(got.Markdown, "The core is") {
			t.Errorf("%s: got %.200q", opening, got.Markdown)
		}
	}
}

// The fragment only locates: unless it brings the whole page, the Markdown is the same without it.
func FuzzRead(f *testing.F) {
	f.Add(document(newsHead, `<h1>The ferry returns</h1><p id="x">`+prose("ferry")))
	f.Add(`<meta itemtype="QAPage"><div class="answer"><div class="post-body" id="x">a</div><time>b</time></div>`)
	f.Add(`<frameset id="x">`)
	f.Fuzz(func(t *testing.T, page string) {
		plain, located := read(t, page, "", Options{}), read(t, page, "", Options{Fragment: "x"})
		if plain.Whole == located.Whole && plain.Markdown != located.Markdown || located.FragmentOffset > len(located.Markdown) {
			t.Errorf("%+v became %+v", plain, located)
		}
	})
}

func TestATitleIsItsHeadingHoweverItsAccentsAreEncoded(t *testing.T) {
	article := read(t, document("<title>Mar\u00e9es</title>", "<main><h1>Mare\u0301es</h1>"+prose("tide")+"</main>"), "", Options{})
	if article.Title != "Mar\u00e9es" || !strings.HasPrefix(article.Markdown, "The tide") {
		t.Errorf("got %q and %q", article.Title, article.Markdown)
	}
}
