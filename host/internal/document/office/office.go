// Package office reads Word, Excel and PowerPoint files. It builds HTML from each and leaves the Markdown to package markdown.
package office

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// A small file can use one long string, address or chart very many times, so what comes out has limits of its own.
const maxNodes = 1_000_000

type element = archive.Element

// file is one conversion. Its first failure is kept in err, after which parts read as absent and nothing more is built.
type file struct {
	archive *archive.Archive
	err     error
	title   string
	notes   []string
	out     strings.Builder
	// textSize counts all that was built, and nodes what is not yet written.
	textSize, nodes int
	date1904        bool
}

// Read converts an Office file. It returns nil for an archive of another kind.
func Read(parts *archive.Archive) (*document.Text, error) {
	f := &file{archive: parts}
	root := f.part("")
	main := root.related("officeDocument")
	if main == "" {
		return nil, f.err
	}
	properties := f.xml(root.optional("core-properties"))
	stored := properties.Child("title").Text()
	// The folder is the same for templates and for files with macros, whose declared types all differ.
	switch kind := path.Dir(main) + " " + path.Base(main); {
	case strings.HasSuffix(kind, ".bin"):
		return nil, fault.New(fault.Unsupported, "The file is a binary Excel workbook (.xlsb), which cannot be read. Save it as .xlsx and read that.")
	case strings.HasPrefix(kind, "xl ") || strings.Contains(kind, " workbook"):
		readWorkbook(f.part(main))
	case strings.HasPrefix(kind, "ppt ") || strings.Contains(kind, " presentation"):
		readSlides(f.part(main))
		stored = "" // it is mostly the template's
	case strings.HasPrefix(kind, "word ") || strings.HasPrefix(kind, ". document"):
		readWord(f.part(main))
	default:
		return nil, nil
	}
	if f.err != nil {
		return nil, f.err
	}
	var gaps []string
	if slices.Contains(f.notes, leftOutNote) {
		gaps = []string{leftOutNote}
	}
	return &document.Text{
		Title:  text.OneLine(cmp.Or(f.title, stored)),
		Author: text.OneLine(properties.Child("creator").Text()), Markdown: f.out.String(), Notes: f.notes, Gaps: gaps,
	}, nil
}

func (f *file) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) note(note string) {
	if !slices.Contains(f.notes, note) {
		f.notes = append(f.notes, note)
	}
}

// xml returns nil for "", the name of a part that the file does not claim to have.
func (f *file) xml(name string) *element { return f.stream(name, "", func(*element) {}) }

func (f *file) stream(name, list string, each func(*element)) *element {
	if name == "" || f.err != nil {
		return nil
	}
	if list == "" {
		root, err := f.archive.XML(name)
		f.fail(err)
		return root
	}
	root, err := f.archive.Stream(name, list, func(item *element) error {
		each(item)
		return f.err
	})
	f.fail(err)
	return root
}

// afford counts text against the limit, and reports whether the conversion goes on.
func (f *file) afford(size int) bool {
	if f.textSize += size; f.textSize > document.MaxText && f.err == nil {
		f.err = document.TooMuchText()
	}
	return f.err == nil
}

func (f *file) attach(parent, n *html.Node, size int) *html.Node {
	if f.nodes++; f.nodes > maxNodes && f.err == nil {
		f.err = document.TooLarge("1,000,000 paragraphs, table cells and runs of text")
	}
	if f.afford(size) {
		parent.AppendChild(n)
	}
	return n
}

// add gives parent a new last element, with attributes as key, value, key, value.
func (f *file) add(parent *html.Node, tag string, attrs ...string) *html.Node {
	size := 0
	for _, attr := range attrs {
		size += len(attr)
	}
	return f.attach(parent, htmltree.NewElement(tag, attrs...), size)
}

// say adds text, and keeps its line breaks.
func (f *file) say(parent *html.Node, words string) {
	for line := range strings.Lines(words) {
		line, broken := strings.CutSuffix(line, "\n")
		f.attach(parent, htmltree.NewText(line), len(line))
		if broken {
			f.add(parent, "br")
		}
	}
}

func newBody() *html.Node { return htmltree.NewElement("div") }

// render uses body up.
func (f *file) render(body *html.Node) string {
	if f.err != nil {
		return ""
	}
	f.nodes = 0
	markdown.Normalize(body)
	converted, _, err := markdown.Render(body, nil)
	f.fail(err)
	return converted
}

func (f *file) write(body *html.Node) {
	converted := f.render(body)
	if converted != "" && f.out.Len() > 0 {
		f.out.WriteString("\n\n")
	}
	f.out.WriteString(converted)
}
