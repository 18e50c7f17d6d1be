package reader

import (
	"strings"
	"testing"
)

func TestContentIsKept(t *testing.T) {
	const articleHead = `<title>Title</title><meta property="og:type" content="article">`
	long := prose("first") + prose("second") + prose("third")
	inMain := func(body string) string { return "<main><h1>Title</h1>" + long + body + "</main>" }
	for name, c := range map[string]struct{ head, body, has, lacks string }{
		"a table beside the prose": {articleHead, `<main><h1>Title</h1><div><h2>Needs</h2><table><tr><td>7 g</td><td>caraway</td></tr>
			<tr><td>1 kg</td><td>rye</td></tr></table></div><div><div>` + long + "</div></div></main>", "caraway", ""},
		"a body in two parts": {newsHead, `<h1>The ferry returns</h1><div class="row"><div><div>` + long + long + `</div></div></div><div class="ad">Buy it</div>
			<div class="row"><div><div>` + prose("ending") + "</div></div></div>", "The ending is", "Buy it"},
		"a story under its replies": {newsHead, `<div><div><div><h1>The ferry returns</h1>` + prose("story") + `</div></div></div><div><div><ul>` +
			repeat(8, "<li><div>reader{n}</div>"+long+"</li>") + "</ul></div></div>", "The story is", ""},
		"an opening above an offer": {newsHead, `<div><div><h1>The ferry returns</h1><p>The boat came back on Monday after a winter in the yard at the river mouth.</p></div></div>
			<div><div>` + long + `<p>Read on for €4 a month. <a href="/pay">Choose</a></p></div></div>`, "came back on Monday", ""},
		"an opening above a button": {newsHead, `<h1>The ferry returns</h1><div class="subscription-text">` + prose("opening") + `</div><div><div>` + long +
			"<button>Weiter</button></div></div>", "The opening is", ""},
		"a declared body": {newsHead, `<h1>The ferry returns</h1><div><div itemprop="articleBody">` + prose("story") + "</div></div><div><div><div>" + long + long + "</div></div></div>",
			"The story is", ""},
		"a listing's entries": {articleHead, "<main><div><h1>Title</h1>" + prose("shelf") + "</div><ul>" +
			repeat(12, `<li><h3><a href="/{n}">A lamp of brass, number {n}</a></h3><footer>Added in week {n}</footer></li>`) + "</ul></main>", "Added in week 12", ""},
		"cards named like offers, beside long filters": {"", "<main><h1>Title</h1><aside>" + repeat(60, "<p>Colour {n}</p>") + "</aside><ul><li>" + prose("plain") + "</li>" +
			repeat(12, `<li class="promo"><h3><a href="/{n}">A lamp of brass, number {n}</a></h3><p>In stock from week {n}</p></li>`) + "</ul></main>", "from week 12", "Colour"},
		"a numbered section": {"", inMain(`<section id="path-related-2" class="x"><h2>1.2. Paths</h2><p>Under opt.</p></section>`), "Under opt.", ""},
		"an id with a hash":  {"", inMain(`<div id="block-5cd3ad80">Kept.</div><div id="ad-300">Buy it</div>`), "Kept.", "Buy it"},
		"an author's comment": {"", inMain(`<div class="deprecation-comment">Call haulSlowly in its place.</div>
			<div class="user-comment"><a href="/users/a">ann</a> I like this page.</div>`), "haulSlowly", "I like"},
		"a price in a form": {"", `<main><h1>Cleat</h1><form><b>34,50 €</b><p>3 left</p><input><button>Buy now</button></form><div>` + long + "</div></main>", "34,50 €**\n\n3 left", "Buy now"},
		"a product's drawer": {`<title>Title</title><meta property="og:type" content="product">`, inMain(`<div class="info-modal"><div class="info-modal__text">` + prose("width") + "</div></div>"),
			"The width is", ""},
		"a product's features": {`<title>Title</title><meta property="og:type" content="product">`, inMain("<div>" + repeat(3, `<a href="/f{n}"><img src="/f.png">Feature {n}</a>`) +
			"</div><div>" + repeat(3, `<a href="/p{n}"><img src="/p.png">Other lamp, €2{n}</a>`) + "</div>"), "Feature 3", "Other lamp"},
		"a folded answer": {"", inMain(`<button aria-expanded="false" aria-controls="a">Dogs?</button><div><p id="a" hidden>On a lead.</p></div><p hidden>Failed.</p>`), "On a lead.", "Failed."},
		"a margin note":   {"", inMain(`<p>The line is marked in fathoms, as it has been for a century.<sup>1</sup></p><aside>Two are marked in ells.</aside>`), "in ells", ""},
		"a note in the footer": {"", inMain(`<p>It lasts a day.<sup><a href="#n">1</a></sup></p>`) + `<footer><p id="n">When idle.</p><p>All rights</p></footer>`,
			"[^1]: When idle.", "All rights"},
		"a table of contents": {"", inMain(`<div class="toc"><dl class="toc"><dt><a href="a.html">1. Tables</a></dt><dt><a href="b.html">2. Views</a></dt></dl></div>
			<div class="toc"><a href="#a">Above</a> <a href="#b">Below</a></div>`), "2. Views", "Above"},
		"a cell named like clutter": {"", inMain(`<table><tr><th>Firm<th class="share"><button>Share</button><tr><td>Ash<td class="share"><a href="/ash">12%</a></table>`),
			"| Firm | Share |\n| --- | --- |\n| Ash | [12%]", ""},
		"a state on a button":             {"", inMain(`<table><tr><th>Boat<th>State<th>Do<tr><td>Ash<td><button>Moored</button><td><button>Edit</button><button>Sell</button></table>`), "| Ash | Moored |", "Sell"},
		"a label before a value":          {"", inMain(`<div><label>Due</label> <span>3 May</span></div><div><label>Search</label><input></div>`), "Due 3 May", "Search"},
		"a quotation's speaker":           {"", inMain(`<blockquote><p>It will not float.</p><footer>Ada Quill</footer></blockquote>`), "Ada Quill", ""},
		"a step named like clutter":       {"", inMain(`<ol><li>Open it.<li class="share">Share it.<li>Close it.</ol>`), "2. Share it.\n3. Close it.", ""},
		"a key in a short sentence":       {"", inMain(`<p>Press <button>Save</button> now.</p>`), "Press Save now.", ""},
		"a method named like clutter":     {"", inMain(`<div id="share"><h3>share()<a href="#share">#</a></h3>` + prose("method") + "</div>"), "share()\n\nThe method is", ""},
		"a section titled like a control": {"", inMain(`<h2>Loading</h2><pre>load()</pre><div><h3>Share</h3><a href="/x">X</a></div>`), "## Loading", "Share"},
		"a section among its like":        {"", inMain(`<div id="terms"><h2>Terms</h2><p>Be kind.</p></div><div id="cookies"><h2>Cookies</h2><p>We set two.</p></div>`), "We set two.", ""},
		"an embedded picture":             {"", inMain(`<object data="chart.svg">Depths</object>`), "![Depths](https://example.com/chart.svg)", ""},
		"a frame": {"", inMain(`<iframe src="/fees" title="Fees"></iframe><iframe src="/count" height="1"></iframe><iframe src="about:blank"></iframe><iframe src="/sync" hidden></iframe>` + long),
			"(Frame: [Fees](https://example.com/fees))", "untitled"},
		"a diagram": {"", inMain(`<svg><g><text><tspan>Load</tspan><tspan>balancer</tspan></text></g><foreignObject><div>Cache</div></foreignObject></svg>
			<svg><title>Tick</title></svg><svg style="display:none"><text>Ticket desk</text><text>Queue</text></svg>`), "(Diagram: Load balancer; Cache)", "Tick"},
		"KaTeX without MathML": {"", inMain(`<span class="katex"><span class="katex-html" aria-hidden="true"><span class="mfrac"><span class="vlist-t vlist-t2"><span class="vlist">` +
			`<span>2</span><span class="frac-line"></span><span>x<span class="msupsub"><span class="vlist-t"><span class="vlist"><span>3</span></span></span></span></span></span></span></span></span></span>`), `$\frac{x^3}{2}$`, ""},
		"KaTeX's stroke": {"", inMain(`<span class="katex"><span class="katex-html">a<span>&#xe020;</span>=b</span></span>`), "$a≠b$", ""},
		"MathJax without MathML": {"", inMain(`<mjx-container><mjx-math aria-hidden="true"><mjx-msubsup><mjx-mi><mjx-c class="mjx-c1D465 TEX-I"></mjx-c></mjx-mi><mjx-script>` +
			`<mjx-mn><mjx-c class="mjx-c32"></mjx-c></mjx-mn><mjx-mn><mjx-c class="mjx-c31"></mjx-c></mjx-mn></mjx-script></mjx-msubsup></mjx-math></mjx-container>`), "$x_1^2$", ""},
	} {
		got := read(t, document(c.head, c.body), "https://example.com/page", Options{})
		if got.Whole || !strings.Contains(got.Markdown, c.has) || c.lacks != "" && strings.Contains(got.Markdown, c.lacks) {
			t.Errorf("%s: want %q and no %q in\n%s", name, c.has, c.lacks, got.Markdown)
		}
	}
}

func TestOnlyThePagesOwnAuthorIsItsByline(t *testing.T) {
	for page, want := range map[string]string{
		`<p class="author">Ada Quill</p>`: "Ada Quill",
		`<blockquote><p>It will not float.</p><cite class="author">Ada Quill</cite></blockquote>`: "",
		`<table><tr><th>Book<th>By<tr><td>Tides<td class="author">Ada Quill</table>`:              "",
	} {
		if got := read(t, document("", "<main><h1>Title</h1>"+page+prose("subject")+"</main>"), "", Options{}).Author; got != want {
			t.Errorf("got %q, want %q in %s", got, want, page)
		}
	}
}
