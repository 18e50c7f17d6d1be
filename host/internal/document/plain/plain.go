// Package plain gives text that is not HTML as Markdown: prose as it is, code and data in a fence, feeds as a list.
package plain

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path"
	"strings"

	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
)

// longLine is where JSON counts as minified. Indenting gives it lines at which a budget can cut.
const longLine = 2000

var (
	proseSuffixes = map[string]bool{"": true, "txt": true, "text": true, "md": true, "markdown": true, "mdx": true, "rst": true}
	languageName  = lazy.Regexp(`^[a-z][a-z0-9+#]{0,9}$`)
	lineEnds      = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	firstHeading  = lazy.Regexp(`\A(?:---\n(?:.*\n){0,40}?title: *["']?(.*?)["']?\n|\s*# +(.+))`)
)

// Markdown converts text of a media type, which may be empty, found at an address. The title is empty if the text has none.
func Markdown(text, mediaType string, address *url.URL) (title, content string) {
	text = lineEnds.Replace(text)
	language := languageOf(mediaType, address)
	if strings.TrimSpace(text) == "" {
		return "", ""
	}
	if language == "xml" || language == "rss" || language == "atom" || mediaType == "application/feed+json" {
		if title, content, ok := feed(text, address); ok {
			return title, content
		}
	}
	switch language {
	case "":
		if match := firstHeading.FindStringSubmatch(text); match != nil {
			title = strings.TrimSpace(match[1] + match[2])
		}
		// A page that was served as Markdown is no file to be shown as it is.
		if suffix := path.Ext(address.Path); mediaType == "text/markdown" && (suffix == "" || !proseSuffixes[suffix[1:]]) {
			text = passage.ResolveLinks(text, address)
		}
		return title, text
	case "json":
		var indented bytes.Buffer
		if len(text) > longLine*(1+strings.Count(text, "\n")) && json.Indent(&indented, []byte(text), "", " ") == nil && indented.Len() < 4*len(text) {
			text = indented.String()
		}
	}
	return "", markdown.Fenced(strings.TrimRight(text, "\n"), language)
}

// languageOf returns the tag for a code fence, or "" for prose.
func languageOf(mediaType string, address *url.URL) string {
	for _, language := range []string{"json", "xml", "javascript", "css", "csv", "yaml"} {
		if strings.HasSuffix(mediaType, language) {
			return language
		}
	}
	suffix := strings.ToLower(strings.TrimPrefix(path.Ext(address.Path), "."))
	if mediaType == "text/markdown" || proseSuffixes[suffix] || !languageName.MatchString(suffix) {
		return ""
	}
	return suffix
}
