package epub

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tabwire/host/internal/document/archive/archivetest"
)

func bookWith(scrambled string) map[string]string {
	return map[string]string{
		container:  `<container><rootfile full-path="b/book.opf"/></container>`,
		encryption: `<encryption><CipherReference URI="` + scrambled + `"/></encryption>`,
		"b/book.opf": `<package><metadata><dc:title>Tides</dc:title></metadata><manifest><item id="a" href="a.xhtml"/><item id="z" href="the%20start.xhtml"/>
			<item id="again" href="a.xhtml#end"/><item id="lost" href="lost.xhtml"/><item href="nav.xhtml" properties="nav"/></manifest>
			<spine><itemref idref="z"/><itemref idref="a"/><itemref idref="again"/><itemref idref="lost"/></spine></package>`,
		"b/nav.xhtml":       `<html><nav><a href="the%20start.xhtml#top">Preface</a></nav></html>`,
		"b/the start.xhtml": "<?xml version='1.0' encoding='iso-8859-1'?><html><head><title/></head><body><p>Caf\xe9 talk, <a href='a.xhtml'>see on</a>.</p></body></html>",
		"b/a.xhtml": `<html><body><h1><a id="top"/>Neaps</h1><p>Small<a epub:type="noteref" href="a.xhtml#n">1</a> <img src="m.png" alt="Moon"/></p>
			<div epub:type="footnote" id="n">Twice a month.</div></body></html>`,
	}
}

func TestChaptersComeOnceInTheOrderOfTheSpine(t *testing.T) {
	got, err := Read(archivetest.Open(t, bookWith("b/font.otf")))
	if err != nil {
		t.Fatal(err)
	}
	want := "# Preface\n\nCafé talk, see on.\n\n# Neaps\n\nSmall[^1] (Picture: Moon)\n\n[^1]: Twice a month.\n\n(Chapter missing)"
	if diff := cmp.Diff(want, got.Markdown); diff != "" || got.Title != "Tides" || len(got.Notes) != 1 {
		t.Errorf("%q, %q: %s", got.Title, got.Notes, diff)
	}
}

func TestDRMIsNamed(t *testing.T) {
	if _, err := Read(archivetest.Open(t, bookWith("b/a.xhtml"))); err == nil || !strings.Contains(err.Error(), "DRM") {
		t.Errorf("got %v", err)
	}
}
