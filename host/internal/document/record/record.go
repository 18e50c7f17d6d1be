// Package record renders what site extractors return as Markdown.
package record

import (
	"fmt"
	"net/url"
	"strings"

	"tabwire/bridge/wire"
)

// Document is a rendered record.
type Document struct {
	Title    string
	Markdown string
}

// Render turns the record of an extraction into Markdown. Links are resolved against pageURL.
func Render(extraction *wire.Extraction, pageURL *url.URL) (Document, error) {
	w := &writer{pageURL: pageURL}
	var title string
	var blocks []string
	switch record := extraction.GetRecord().(type) {
	case *wire.Extraction_Article:
		title, blocks = record.Article.GetTitle(), w.article(record.Article)
	case *wire.Extraction_Thread:
		title, blocks = record.Thread.GetTitle(), w.thread(record.Thread)
	case *wire.Extraction_Listing:
		title, blocks = record.Listing.GetTitle(), w.listing(record.Listing)
	case *wire.Extraction_Product:
		title, blocks = record.Product.GetTitle(), w.product(record.Product)
	case *wire.Extraction_Transcript:
		title, blocks = record.Transcript.GetTitle(), w.transcript(record.Transcript)
	default:
		return Document{}, fmt.Errorf("the extractor for %s returned no record", extraction.GetSite())
	}
	blocks = append(blocks, w.text(sentence(extraction.GetReason())), w.remainder(extraction.GetRemainder()))
	return Document{Title: title, Markdown: paragraphs(blocks...)}, w.err
}

func (w *writer) article(article *wire.Article) []string {
	return []string{
		w.factList(article.GetFacts()),
		w.html(article.GetBodyHtml()),
		sourceBlock(article.GetSource(), article.GetLanguage()),
	}
}

func (w *writer) listing(listing *wire.Listing) []string {
	blocks := []string{w.factList(listing.GetFacts())}
	if len(listing.GetEntries())+len(listing.GetPosts()) == 0 {
		return append(blocks, "No results.")
	}
	for i, entry := range listing.GetEntries() {
		blocks = append(blocks, item(fmt.Sprintf("%d. ", i+1), join("\n",
			w.link(entry.GetTitle(), entry.GetUrl()),
			w.text(entry.GetByline()),
			w.text(entry.GetSnippet()),
			w.factLine(entry.GetFacts()),
		)))
	}
	return append(blocks, counted("Posts", len(listing.GetPosts()), w.sections(listing.GetPosts())))
}

func (w *writer) product(product *wire.Product) []string {
	price := product.GetPrice()
	switch {
	case product.GetNoOffer():
		price = "none (no offer on this page)"
	case product.GetUsed():
		price += " (for a used copy)"
	}
	prices := []*wire.Fact{{Name: "Price", Value: price}, {Name: "List price", Value: product.GetListPrice()}}
	var bullets []string
	for _, bullet := range product.GetBullets() {
		bullets = append(bullets, item("- ", w.text(bullet)))
	}
	return []string{
		w.factList(append(prices, product.GetFacts()...)),
		section("Features", join("\n", bullets...)),
		section("Description", w.html(product.GetDescriptionHtml())),
		section("Specifications", w.factList(product.GetSpecifications())),
		section("Top reviews", w.sections(product.GetReviews())),
	}
}

var cutoffs = map[wire.Cutoff]string{
	wire.Cutoff_CUTOFF_ITEM_LIMIT:    "the item limit was reached; raise `maxItems` (`--max-items`) for more",
	wire.Cutoff_CUTOFF_DEADLINE:      "time ran out; name a number in `maxItems` (`--max-items`) to collect for longer",
	wire.Cutoff_CUTOFF_RATE_LIMIT:    "the site's rate limit was reached",
	wire.Cutoff_CUTOFF_STALLED:       "the page stopped loading them",
	wire.Cutoff_CUTOFF_NOT_COLLECTED: "a tab is read as it stands; `visit_page` (`tabwire read`) with its URL collects more",
}

func (w *writer) remainder(rest *wire.Remainder) string {
	why := cutoffs[rest.GetCutoff()]
	var notice string
	switch {
	case rest.GetCount() > 0:
		notice = sentence(join(": ", plural(int(rest.GetCount()), "more item is", "more items are")+" not shown", why))
	case why != "":
		notice = sentence("There may be more: " + why)
	}
	if rest.GetNextUrl() == "" {
		return notice
	}
	return paragraphs(notice, "Next page: "+w.text(rest.GetNextUrl()))
}

// sentence gives a clause its capital and its full stop.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	if first := clause[0]; 'a' <= first && first <= 'z' {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return strings.TrimSuffix(clause, ".") + "."
}
