package tools

import (
	"fmt"
	"slices"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/text"
	"tabwire/host/internal/visit"
)

// PageText is an excerpt as a model gets it: the page's own words inside the untrusted mark, and ours after it.
func PageText(excerpt *visit.Excerpt) string {
	ours := joinPresent(" ", slices.Concat([]string{"Route: " + string(excerpt.Route) + "."}, excerpt.Notes, []string{excerpt.Advice})...)
	return text.Untrusted(excerpt.URL, pageWords(excerpt)) + "\n" + ours
}

// pageWords is all of an excerpt that came from the page.
func pageWords(excerpt *visit.Excerpt) string {
	header := []string{"# " + text.Field(excerpt.Title), "URL: " + address.Short(excerpt.URL)}
	header = append(header, joinPresent(" · ", text.Field(excerpt.Author), text.Field(excerpt.Published), text.Field(excerpt.Site)))
	body := excerpt.Shown
	if image := excerpt.Image; image != nil {
		body = fmt.Sprintf("An image (%s, %d bytes).", image.MediaType, len(image.Data))
	}
	outline := ""
	if excerpt.Outline != "" && excerpt.IsEstimate {
		outline = "Outline of the whole PDF (add one to the URL):\n" + excerpt.Outline
	} else if excerpt.Outline != "" {
		outline = "Outline of the whole page (offsets):\n" + excerpt.Outline
	}
	return joinPresent("\n\n", joinPresent("\n", header...), strings.TrimRight(body, "\n"), outline)
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
