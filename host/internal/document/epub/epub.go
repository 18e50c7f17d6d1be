// Package epub reads an EPUB book, in the order of its spine.
package epub

import (
	"errors"
	"slices"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	container  = "META-INF/container.xml"
	encryption = "META-INF/encryption.xml"
)

// Read converts a book. It returns nil for an archive of another kind.
func Read(parts *archive.Archive) (*document.Text, error) {
	if !parts.Has(container) {
		return nil, nil
	}
	root, err := parts.XML(container)
	if err != nil {
		return nil, err
	}
	b := &book{parts: parts, name: archive.Resolve("", root.Find("rootfile").Attr("full-path"))}
	if b.root, err = parts.XML(b.name); err != nil {
		return nil, err
	}
	if b.root.Name != "package" {
		return nil, nil // music scores have the same container
	}
	chapters, err := b.spine()
	if err != nil {
		return nil, err
	}
	result, titles := b.metadata(), b.contents()
	var out strings.Builder
	for _, name := range chapters {
		if !parts.Has(name) {
			result.Notes = []string{`Partial: the file is damaged, and lacks some of its chapters. Each is marked "missing" where it stands.`}
			result.Gaps = result.Notes
			out.WriteString("(Chapter missing)\n\n")
			continue
		}
		converted, err := readChapter(parts, name, titles[name])
		if err != nil {
			return nil, err
		}
		if converted != "" {
			out.WriteString(converted + "\n\n")
		}
		if out.Len() > document.MaxText {
			return nil, document.TooMuchText()
		}
	}
	result.Markdown = strings.TrimSpace(out.String())
	return result, nil
}

// book is the package document, which lists all else.
type book struct {
	parts *archive.Archive
	name  string
	root  *archive.Element
}

func (b *book) metadata() *document.Text {
	metadata := b.root.Child("metadata")
	var authors []string
	for _, creator := range metadata.Below("creator") {
		authors = append(authors, creator.Text())
	}
	return &document.Text{Title: text.OneLine(metadata.Find("title").Text()), Author: text.OneLine(strings.Join(authors, ", "))}
}

// spine returns the names of the chapters, if they can be read.
func (b *book) spine() ([]string, error) {
	items := map[string]string{}
	for item := range b.root.Child("manifest").All("item") {
		file, _, _ := strings.Cut(item.Attr("href"), "#")
		items[item.Attr("id")] = archive.Resolve(b.name, file)
	}
	var chapters []string
	listed := map[string]bool{}
	for reference := range b.root.Child("spine").All("itemref") {
		// Some books list a chapter again for each of its sections.
		if name := items[reference.Attr("idref")]; !listed[name] {
			chapters, listed[name] = append(chapters, name), true
		}
	}
	if !slices.ContainsFunc(chapters, b.parts.Has) {
		return nil, document.Damaged(errors.New("it has no chapters"))
	}
	if b.parts.Has(encryption) {
		list, err := b.parts.XML(encryption)
		if err != nil {
			return nil, err
		}
		// Books without DRM list their scrambled fonts here too.
		for _, reference := range list.Below("CipherReference") {
			if listed[archive.Resolve("", reference.Attr("URI"))] {
				return nil, fault.New(fault.Unsupported, "The book is encrypted with DRM, and only the seller's reader can open it.")
			}
		}
	}
	return chapters, b.parts.Expect(chapters...)
}

// contents returns each chapter's first title in the table of contents. A book is readable without one, so failures are passed over.
func (b *book) contents() map[string]string {
	titles := map[string]string{}
	for item := range b.root.Child("manifest").All("item") {
		if item.Attr("media-type") != "application/x-dtbncx+xml" && !slices.Contains(strings.Fields(item.Attr("properties")), "nav") {
			continue
		}
		name := archive.Resolve(b.name, item.Attr("href"))
		add := func(reference, title string) {
			file, _, _ := strings.Cut(reference, "#")
			if chapter := archive.Resolve(name, file); titles[chapter] == "" {
				titles[chapter] = text.OneLine(title)
			}
		}
		root, _ := b.parts.XML(name)
		for _, link := range root.Find("nav").Below("a") {
			add(link.Attr("href"), link.Text()+link.Child("span").Text())
		}
		for points := root.Below("navPoint"); len(points) > 0; points = points[1:] {
			add(points[0].Child("content").Attr("src"), points[0].Child("navLabel", "text").Text())
			points = append(points, points[0].Below("navPoint")...)
		}
	}
	return titles
}
