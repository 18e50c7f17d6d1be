package plain

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"

	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/lazy"
)

// The text is UTF-8 by now, whatever its declaration still says.
var xmlDeclaration = lazy.Regexp(`\A\s*<\?xml[^>]*>`)

// feed lists the entries of an RSS, Atom or JSON feed.
func feed(text string, address *url.URL) (title, list string, ok bool) {
	parsed, err := gofeed.NewParser().ParseString(xmlDeclaration.ReplaceAllString(text, ""))
	if err != nil {
		return "", "", false
	}
	// Each entry is converted alone, so that one's unclosed tag cannot swallow the next.
	fragments := []string{parsed.Description}
	for _, item := range parsed.Items {
		fragments = append(fragments, entry(item))
	}
	var blocks []string
	for _, fragment := range fragments {
		block, err := markdown.FromFragment(fragment, address)
		if err != nil {
			return "", "", false
		}
		if block != "" {
			blocks = append(blocks, strings.TrimSpace(block))
		}
	}
	return parsed.Title, strings.Join(blocks, "\n\n"), true
}

func entry(item *gofeed.Item) string {
	heading := html.EscapeString(cmp.Or(item.Title, item.Link))
	if item.Link != "" {
		heading = fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(item.Link), heading)
	}
	var byline []string
	for _, author := range item.Authors {
		byline = append(byline, cmp.Or(author.Name, author.Email))
	}
	if date := cmp.Or(item.PublishedParsed, item.UpdatedParsed); date != nil {
		byline = append(byline, date.Format(time.DateOnly))
	}
	return fmt.Sprintf("<h2>%s</h2><p>%s</p><div>%s</div>", heading, html.EscapeString(strings.Join(byline, " · ")), cmp.Or(item.Content, item.Description))
}
