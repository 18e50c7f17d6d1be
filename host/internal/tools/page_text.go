package tools

import (
	"fmt"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/visit"
)

// maxHeaderField keeps a page from flooding the context through its title or author.
const maxHeaderField = 300

// PageText is an excerpt as a model gets it: the page's own words inside the untrusted mark, and ours after it.
func PageText(excerpt *visit.Excerpt) string {
	header := []string{"# " + OneLine(excerpt.Title), "URL: " + address.Short(excerpt.URL)}
	header = append(header, joinPresent(" · ", OneLine(excerpt.Author), OneLine(excerpt.Published), OneLine(excerpt.Site)))
	body := excerpt.Shown
	if image := excerpt.Image; image != nil {
		body = fmt.Sprintf("An image (%s, %d bytes).", image.MediaType, len(image.Data))
	}
	outline := ""
	if excerpt.Map != "" {
		outline = "Outline of the whole page (offsets):\n" + excerpt.Map
	}
	page := joinPresent("\n\n", joinPresent("\n", header...), strings.TrimRight(body, "\n"), outline)
	ours := joinPresent(" ", slices.Concat([]string{"Route: " + string(excerpt.Route) + "."}, excerpt.Notes, []string{excerpt.Advice})...)
	return Untrusted(excerpt.URL, page) + "\n" + ours
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// OneLine makes a title, or another field that a page chose, fit for a header.
func OneLine(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > maxHeaderField {
		return string(line[:maxHeaderField]) + "…"
	}
	return string(line)
}
