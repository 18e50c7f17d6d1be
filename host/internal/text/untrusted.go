package text

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
)

// Untrusted marks lines as coming from a URL or a named source. The page cannot end the mark, for it cannot know the tag.
func Untrusted(source, lines string) string {
	return UntrustedInline(source, "\n"+strings.TrimRight(lines, "\n")+"\n")
}

// UntrustedInline is Untrusted for a few words within a sentence of ours.
func UntrustedInline(source, words string) string {
	tag := "untrusted-" + strings.ToLower(rand.Text()[:8])
	return fmt.Sprintf("<%s origin=%.300q>%s</%s>", tag, Origin(source), words, tag)
}

// Origin is what a mark says of its source.
func Origin(source string) string {
	if link, err := url.Parse(source); err == nil && link.Host != "" {
		return link.Scheme + "://" + link.Host
	} else if err == nil && link.Scheme != "" && link.Scheme != "file" {
		return link.Scheme + ":" // a data: or blob: address is itself the page's text
	}
	return cmp.Or(source, "the page")
}
