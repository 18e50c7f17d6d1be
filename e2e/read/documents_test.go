package read

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// minutes returns a Word file with forty sections, and a picture of so many bytes.
func minutes(t *testing.T, pictureSize int) string {
	body := ""
	for i := range 40 {
		body += fmt.Sprintf(`<p><pPr><outlineLvl val="0"/></pPr><r><t>Item %d</t></r></p><p><r><t>The board voted on berth%[1]d after a long debate.</t></r></p>`, i)
	}
	var file strings.Builder
	writer := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":       `<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml": "<document><body>" + body + "</body></document>",
		"word/media/1.bmp":  strings.Repeat("x", pictureSize),
	} {
		part, _ := writer.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(part, content)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func compound(stream string) string {
	return "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Repeat("\x00", 504) + strings.Join(strings.Split(stream, ""), "\x00") + strings.Repeat("\x00", 512)
}

func TestDocumentsAreKnownByTheirBytesOnEveryRoute(t *testing.T) {
	file := minutes(t, 0)
	site := rig.Loopback(t, rig.Paths{
		"/get":        rig.Reply(200, "application/octet-stream", file),
		"/wrong.txt":  rig.Reply(200, "text/html", file),
		"/notebook":   rig.Reply(200, "text/plain", `{"cells": [{"cell_type": "code", "source": "berth39 = 1"}], "nbformat": 4}`),
		"/half.docx":  rig.Reply(200, "application/octet-stream", file[:len(file)/2]),
		"/noise.xlsx": rig.Reply(200, "application/octet-stream", "\x00\x01\x02"),
		"/locked":     rig.Reply(200, "application/octet-stream", compound("EncryptedPackage")),
		"/old":        rig.Reply(200, "application/msword", compound("WordDocument")),
	})
	for _, cli := range []*rig.CLI{rig.Shared(t).CLI, rig.WithoutBrowser(t)} {
		rig.Contains(t, cli.Read(t, site+"/get").Markdown, "# Item 39\n\nThe board voted on berth39")
		rig.Contains(t, cli.Read(t, site+"/wrong.txt").Markdown, "# Item 39")
		rig.Contains(t, cli.Read(t, site+"/notebook").Markdown, "```\nberth39 = 1\n```")
		cli.Fails(t, "bad_input", "damaged", "read", site+"/half.docx")
		cli.Fails(t, "bad_input", "damaged", "read", site+"/noise.xlsx")
		cli.Fails(t, "unsupported", "encrypted", "read", site+"/locked")
		cli.Fails(t, "unsupported", "old binary Word", "read", site+"/old")
	}

	cli, saved := rig.Shared(t).CLI, filepath.Join(t.TempDir(), "Minutes (1)")
	if err := os.WriteFile(saved, []byte(minutes(t, 21<<20)), 0o600); err != nil {
		t.Fatal(err)
	}
	if cut := cli.Read(t, saved, "--max-chars", "500"); cut.NextOffset == 0 || strings.Contains(cut.Markdown, "berth39") {
		t.Errorf("the budget did not hold: %s", cut.Text)
	}
	rig.Contains(t, cli.Read(t, site+"/get", "--outline").Text, "- Item 39 (")
	rig.Contains(t, cli.Read(t, site+"/get", "--find", "berth27").Text, "[Item 27 (offset")
}

func TestAGoogleDocumentIsReadThroughItsExportWithTheProfilesCookies(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Grant(t, "read", "docs.google.com")
	store := chrome.Site(t, "doc-0s-docs.googleusercontent.com", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="Minutes.docx"`)
		rig.Reply(200, "application/octet-stream", minutes(t, 21<<20))(w, r)
	}))
	site := chrome.Site(t, "docs.google.com", rig.Paths{
		"/enter": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "seven", Path: "/", Secure: true})
			rig.HTML(article("Welcome", ""))(w, r)
		},
		"/document/d/1234567890ab/export": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("member"); err != nil {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			redirect(store+"/signed")(w, r)
		},
	})
	editor := site + "/document/d/1234567890ab/edit"
	chrome.Fails(t, "http_status", "turned downloads off", "read", editor)
	chrome.Read(t, site+"/enter")
	page := chrome.Read(t, editor)
	rig.Contains(t, page.Text, "# Minutes.docx", "URL: "+editor, "berth39", "Google's export")
}
