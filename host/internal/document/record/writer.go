package record

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/lazy"
)

// writer makes pieces of Markdown, and keeps the first conversion error so that its callers need not check each.
type writer struct {
	pageURL *url.URL
	err     error
}

func (w *writer) html(fragment string) string {
	if strings.TrimSpace(fragment) == "" {
		return ""
	}
	converted, err := markdown.FromFragment(fragment, w.pageURL)
	w.err = cmp.Or(w.err, err)
	return strings.TrimSpace(converted)
}

var (
	// harmless matches text that means itself wherever it stands in Markdown.
	harmless = lazy.Regexp(`^[\pL@][\pL\pN]*(?:_[\pL\pN]+|[ ,/@'-]+[\pL\pN]+)*$`)
	// underline matches a line that would make a heading of the one above it.
	underline = lazy.Regexp(`^(=+|-+)$`)
	// address matches a URL that can stand bare. Escaping its underscores would break it for whoever copies it.
	address = lazy.Regexp("^https?://[^\\s<>\\[\\]`*]+$")
)

// text puts plain text on one line, escaped so that it cannot be taken for markup.
func (w *writer) text(plain string) string {
	words := strings.Fields(plain)
	switch line := strings.Join(words, " "); {
	case harmless.MatchString(line):
		return line
	case underline.MatchString(line):
		return `\` + line
	}
	var pieces []string
	for len(words) > 0 {
		end := slices.IndexFunc(words, address.MatchString)
		if end < 0 {
			end = len(words)
		}
		pieces = append(pieces, w.html(html.EscapeString(strings.Join(words[:end], " "))))
		if end < len(words) {
			pieces = append(pieces, words[end])
			end++
		}
		words = words[end:]
	}
	return join(" ", pieces...)
}

func (w *writer) link(title, target string) string {
	if target == "" {
		return w.text(title)
	}
	return w.html(fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(target), html.EscapeString(title)))
}

func (w *writer) facts(facts []*wire.Fact) []string {
	var lines []string
	for _, fact := range facts {
		if fact.GetValue() != "" {
			lines = append(lines, w.text(fact.GetName()+": "+fact.GetValue()))
		}
	}
	return lines
}

func (w *writer) factLine(facts []*wire.Fact) string {
	return join(" · ", w.facts(facts)...)
}

func (w *writer) factList(facts []*wire.Fact) string {
	lines := w.facts(facts)
	for i, line := range lines {
		lines[i] = "- " + line
	}
	return join("\n", lines...)
}

func counted(heading string, count int, content string) string {
	return section(fmt.Sprintf("%s (%d)", heading, count), content)
}

// section is empty when its content is.
func section(heading, content string) string {
	if content == "" {
		return ""
	}
	return "## " + heading + "\n\n" + content
}

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

func paragraphs(blocks ...string) string {
	return join("\n\n", blocks...)
}

var startsBlock = lazy.Regexp("^([-=*+#>|`~]|\\d+[.)])")

// lead puts a head on the line above a body, with a gap only where the body would otherwise be misread.
func lead(head, body string) string {
	if startsBlock.MatchString(body) {
		return paragraphs(head, body)
	}
	return join("\n", head, body)
}

func bold(text string) string {
	return "**" + text + "**"
}

// item makes a list item, with its later lines aligned under the first.
func item(marker, content string) string {
	lines := strings.Split(content, "\n")
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = strings.Repeat(" ", len(marker)) + line
		}
	}
	return marker + strings.Join(lines, "\n")
}

func quote(content string) string {
	lines := strings.Split(content, "\n")
	for i, line := range lines {
		lines[i] = join(" ", ">", line)
	}
	return strings.Join(lines, "\n")
}

var languageName = lazy.Regexp(`^[\w+#-]*`)

// sourceBlock shows source verbatim, if there is any.
func sourceBlock(source, language string) string {
	if source == "" {
		return ""
	}
	return markdown.Fenced(strings.TrimSuffix(source, "\n"), languageName.FindString(language))
}
