// Package notebook reads a Jupyter notebook as its prose, its code and the text of its output.
package notebook

import (
	"cmp"
	"encoding/json"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

// file has the fields of version 4 of the format, and those of version 3, which kept its cells in worksheets.
type file struct {
	Format     int `json:"nbformat"`
	Cells      []cell
	Worksheets []struct{ Cells []cell }
	Metadata   struct {
		Title        lines
		Kernelspec   struct{ Language lines }
		LanguageInfo struct{ Name lines } `json:"language_info"`
	}
}

type cell struct {
	Type                    string `json:"cell_type"`
	Source, Input, Language lines
	Level                   int
	Outputs                 []output
}

// lines is text that is stored whole or as a list of lines. Any other value reads as none.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, (*string)(l)) != nil && json.Unmarshal(data, &list) == nil {
		*l = lines(strings.Join(list, ""))
	}
	return nil
}

var (
	opening      = lazy.Regexp(`^\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:`)
	languageName = lazy.Regexp(`^[\w+#-]{1,20}$`)
	// embedded is a picture in Markdown or HTML whose bytes are in the notebook.
	embedded = lazy.Regexp(`!\[([^\]]*)\]\((?:data|attachment):[^)]*\)|<img\s[^>]*src=["']?(?:data|attachment):[^>]*>`)
	base64   = lazy.Regexp(`;base64,[A-Za-z0-9+/=]{64,}(?:\n[A-Za-z0-9+/=]{64,})*|[A-Za-z0-9+/]{200,}[0-9+/][A-Za-z0-9+/]{800,}=*`)
)

// Is reports whether content looks like a notebook, whole or not.
func Is(content string) bool {
	return opening.MatchString(content) && (strings.Contains(content, `"cell_type"`) || strings.Contains(content, `"nbformat"`))
}

// Read converts a notebook. It returns nil for JSON of another kind.
func Read(content string) (*document.Text, error) {
	// Each cell or output takes far more memory than the two bytes in which it can be written.
	const maxObjects = 500_000
	if strings.Count(content, "{}")+strings.Count(content, `_type"`) > maxObjects {
		return nil, document.TooLarge("500,000 cells and outputs")
	}
	var book file
	if err := json.Unmarshal([]byte(content), &book); err != nil && (book.Format > 0 || !json.Valid([]byte(content))) {
		return nil, document.Damaged(err)
	}
	for _, sheet := range book.Worksheets {
		book.Cells = append(book.Cells, sheet.Cells...)
	}
	if book.Format == 0 || book.Cells == nil {
		return nil, nil
	}
	var blocks []string
	for _, c := range book.Cells {
		for _, block := range c.blocks(cmp.Or(c.Language, book.Metadata.LanguageInfo.Name, book.Metadata.Kernelspec.Language)) {
			if strings.TrimSpace(block) != "" {
				blocks = append(blocks, withoutBase64(block))
			}
		}
	}
	result := &document.Text{Title: text.OneLine(string(book.Metadata.Title)), Markdown: text.Printable(strings.Join(blocks, "\n\n"))}
	if headings := passage.Outline(result.Markdown); result.Title == "" && len(headings) > 0 && headings[0].Level == 1 {
		result.Title = headings[0].Text
	}
	return result, nil
}

func (c cell) blocks(language lines) []string {
	source := string(cmp.Or(c.Source, c.Input))
	switch c.Type {
	case "markdown":
		return []string{prose(source)}
	case "heading":
		return []string{strings.Repeat("#", min(max(c.Level, 1), 6)) + " " + text.OneLine(source)}
	}
	if c.Type != "code" || !languageName.MatchString(string(language)) {
		language = ""
	}
	return append([]string{fenced(source, strings.ToLower(string(language)))}, outputBlocks(c.Outputs)...)
}

func prose(source string) string {
	source = embedded.ReplaceAllStringFunc(source, func(picture string) string {
		return document.Picture(embedded.FindStringSubmatch(picture)[1])
	})
	return passage.Closed(strings.Trim(source, "\r\n"))
}

func fenced(code, language string) string {
	if code = strings.TrimRight(strings.TrimLeft(text.Printable(code), "\n"), " \n"); code == "" {
		return ""
	}
	return markdown.Fenced(code, language)
}

func withoutBase64(block string) string {
	return base64.ReplaceAllStringFunc(block, func(run string) string {
		// A long number, a digest or a gene has no such mixture.
		if strings.ToLower(run) == run || strings.ToUpper(run) == run {
			return run
		}
		return "(encoded data, left out)"
	})
}
