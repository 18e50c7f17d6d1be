package files

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// saysNothing matches an ending that names no format, as in "report.2026", "shot.v2" and "page.tmp".
var saysNothing = lazy.Regexp(`^(|\.(tmp|temp|bin|dat|part|out|v?\d[\d_-]*|.*[^a-z0-9].*))$`)

func suffixOf(path string) string {
	return strings.ToLower(filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")))
}

func isPictureOrPDF(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"}, suffixOf(path))
}

func (o Output) suits(path string) error {
	suffix := suffixOf(path)
	if o.Suffixes == nil || slices.Contains(o.Suffixes, suffix) || saysNothing.MatchString(suffix) {
		return nil
	}
	return fault.New(fault.BadInput, "%s is no name for this %s, which is not a %s file. End the name in %s.",
		filepath.Base(path), o.Kind, suffix, o.Suffixes[0])
}

const zip, oldOffice = "application/zip", "application/x-ole-storage"

// signed are the suffixes whose files show their type in their first bytes. An Office file with a password is of the old kind.
var signed = map[string][]string{
	".pdf": {"application/pdf"}, ".png": {"image/png"}, ".jpg": {"image/jpeg"}, ".jpeg": {"image/jpeg"}, ".gif": {"image/gif"},
	".webp": {"image/webp"}, ".gz": {"application/gzip"}, ".tgz": {"application/gzip"}, ".zip": {zip}, ".epub": {zip},
	".odt": {zip}, ".ods": {zip}, ".docx": {zip, oldOffice}, ".xlsx": {zip, oldOffice}, ".pptx": {zip, oldOffice},
}

// textual are the suffixes of text files, each with whether a web page may be one.
var textual = map[string]bool{
	".txt": true, ".md": true, ".html": true, ".htm": true, ".xml": true, ".svg": true, ".log": true,
	".csv": false, ".tsv": false, ".json": false, ".jsonl": false, ".ics": false, ".yaml": false, ".yml": false,
	".js": false, ".ts": false, ".css": false, ".py": false, ".go": false, ".sh": false, ".sql": false,
}

var opensWithTag = lazy.Regexp(`^\x{FEFF}?\s*<[a-zA-Z!?]`)

// IsMarkedUpPage reports whether content has both the type of a web page and the start of one.
func IsMarkedUpPage(mediaType string, start []byte) bool {
	return strings.Contains(mediaType, "html") && (opensWithTag.Match(start) || mimetype.Detect(start).Is("text/html"))
}

// Accepts refuses content from elsewhere, given its name and type there and its first StartBytes, if the caller's suffix contradicts it.
func (d *Destination) Accepts(name, mediaType string, start []byte) error {
	suffix, content := suffixOf(d.Path), mimetype.Detect(start)
	// The library knows a page by only a few opening tags. The type alone will not do, since scripts give it to any text.
	if IsMarkedUpPage(mediaType, start) {
		content = mimetype.Lookup("text/html")
	}
	if d.IsFolder || !contradicts(suffix, content, suffix == suffixOf(name)) {
		return nil
	}
	what, _, _ := strings.Cut(content.String(), ";")
	if content.Is("text/html") {
		what = "a web page, perhaps an error or a sign-in form"
	}
	return fault.New(fault.BadInput, "%s is no name for what the site sent, which is not a %s file but %s.", filepath.Base(d.Path), suffix, what)
}

func contradicts(suffix string, content *mimetype.MIME, senderAgrees bool) bool {
	unknown := content.Parent() == nil
	if types, ok := signed[suffix]; ok {
		return !isA(content, types...) && (!unknown || !senderAgrees)
	}
	takesPages, isText := textual[suffix]
	// A few letters at the start of a text can look like a signature, so the sender's word counts here too.
	return isText && (content.Is("text/html") && !takesPages || !unknown && !isA(content, "text/plain") && (!senderAgrees || isSigned(content)))
}

func isSigned(content *mimetype.MIME) bool {
	_, ok := signed[content.Extension()]
	return ok
}

func isA(content *mimetype.MIME, types ...string) bool {
	return content != nil && (slices.ContainsFunc(types, content.Is) || isA(content.Parent(), types...))
}
