package engine

import (
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/text"
)

// document is a parsed page and its address.
type document struct {
	*goquery.Selection
	url    *url.URL
	source []byte
}

func (d *document) shape() wall.Shape { return wall.ShapeOf(d.source) }

func (d *document) has(selector string) bool {
	return d.Find(selector).Length() > 0
}

// target resolves an anchor's href. A malformed one gives the empty URL.
func (d *document) target(anchor *goquery.Selection) *url.URL {
	link, err := d.url.Parse(strings.TrimSpace(anchor.AttrOr("href", "")))
	if err != nil {
		return &url.URL{}
	}
	return link
}

// outsideLinks returns the anchors under scope that leave the page's site.
func (d *document) outsideLinks(scope *goquery.Selection) *goquery.Selection {
	own := siteOf(d.url.Hostname())
	return scope.Find("a[href]").FilterFunction(func(_ int, anchor *goquery.Selection) bool {
		link := d.target(anchor)
		return isWeb(link) && siteOf(link.Hostname()) != own
	})
}

// nextPage returns the pager's link with the lowest offset beyond this page's, which is first if
// its URL names none.
func (d *document) nextPage(param string, first int) string {
	current, err := strconv.Atoi(d.url.Query().Get(param))
	if err != nil {
		current = first
	}
	next, lowest := "", 0
	for _, anchor := range d.Find(`a[href*="` + param + `="]`).EachIter() {
		link := d.target(anchor)
		offset, err := strconv.Atoi(link.Query().Get(param))
		if err == nil && link.Host == d.url.Host && offset > current && (next == "" || offset < lowest) {
			next, lowest = link.String(), offset
		}
	}
	return next
}

// cards returns, for each link, the largest element around it that holds none of the others.
func cards(links *goquery.Selection) []*goquery.Selection {
	linksUnder := map[*html.Node]int{}
	for _, link := range links.Nodes {
		for ancestor := range link.Ancestors() {
			linksUnder[ancestor]++
		}
	}
	found := make([]*goquery.Selection, links.Length())
	for i, card := range links.EachIter() {
		for linksUnder[card.Get(0).Parent] == 1 && !card.Is("li, article, #rso, main, body") {
			card = card.Parent()
		}
		found[i] = card
	}
	return found
}

// A shorter run of text is more likely a site's name, a rating or a date than a snippet.
const sentenceLength = 50

// snippet returns the text of the first element in card that the selector marks. Where the engine
// has dropped that mark, it is the first sentence-like block after the title link.
func snippet(card, link *goquery.Selection, selector string) string {
	removeControls(card, link)
	if marked := textOf(card.Find(selector).First()); marked != "" {
		return marked
	}
	longest := ""
	for _, block := range blocks(card, link.Get(0)) {
		if strings.Contains(block, "›") {
			continue
		}
		if utf8.RuneCountInString(block) >= sentenceLength {
			return block
		}
		if len(block) > len(longest) {
			longest = block
		}
	}
	return longest
}

// A button's label, such as "Read more", is no longer than this in any language.
const labelLength = 30

// removeControls takes buttons out of a card, and the links that serve as buttons at the end of a text.
func removeControls(card, link *goquery.Selection) {
	card.Find("a, button, [role=button]").NotSelection(link).NotSelection(link.Parents()).NotSelection(link.Find("*")).
		FilterFunction(func(_ int, control *goquery.Selection) bool {
			return utf8.RuneCountInString(textOf(control)) <= labelLength &&
				(control.Is("button, [role=button]") || endsText(control))
		}).Remove()
}

// endsText reports whether a link is the only one in its block, and comes after the block's prose.
func endsText(link *goquery.Selection) bool {
	block := link.Closest("div, p, li, td")
	prose, isLast := strings.CutSuffix(textOf(block), textOf(link))
	return isLast && block.Find("a, div, p").Length() == 1 && utf8.RuneCountInString(prose) > labelLength
}

// textOf is Selection.Text without scripts and styles, and with a space between blocks.
func textOf(selection *goquery.Selection) string {
	return strings.Join(blocks(selection, nil), " ")
}

// blocks returns the runs of inline text in a selection, from the end of the node after, if given.
func blocks(selection *goquery.Selection, after *html.Node) []string {
	var runs []string
	var run strings.Builder
	endRun := func() {
		if line := text.PrintableLine(run.String()); line != "" {
			runs = append(runs, line)
		}
		run.Reset()
	}
	var walk func(*html.Node)
	walk = func(node *html.Node) {
		switch node.DataAtom {
		case atom.Script, atom.Style, atom.Noscript, atom.Svg, atom.Template, atom.Cite:
			return
		case atom.Div, atom.P, atom.Li, atom.Td, atom.Br, atom.H1, atom.H2, atom.H3, atom.H4, atom.Section:
			endRun()
			defer endRun()
		}
		if node == after {
			after = nil
			return
		}
		if node.Type == html.TextNode && after == nil {
			run.WriteString(node.Data)
		}
		for child := range node.ChildNodes() {
			walk(child)
		}
	}
	for _, node := range selection.Nodes {
		walk(node)
	}
	endRun()
	return runs
}

// headingLinks returns the anchors under scope that are in or around a heading.
func headingLinks(scope *goquery.Selection, heading string) *goquery.Selection {
	return scope.Find("a[href]").FilterFunction(func(_ int, anchor *goquery.Selection) bool {
		return anchor.Find(heading).Length() > 0 || anchor.Closest(heading).Length() > 0
	})
}

// linked makes a result of a title link. One that wraps its heading also holds the site's name.
func linked(link *goquery.Selection, heading, snippet string) Result {
	title := link
	if inner := link.Find(heading); inner.Length() > 0 {
		title = inner.First()
	}
	return Result{Title: textOf(title), URL: link.AttrOr("href", ""), Snippet: snippet}
}

// stripTags returns the text of an HTML fragment, which is how APIs mark the matching words.
func stripTags(fragment string) string {
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(fragment))
	if err != nil {
		return fragment
	}
	return textOf(doc.Selection)
}
