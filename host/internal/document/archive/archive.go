// Package archive reads the parts of a ZIP file, as Office files and EPUBs are, within limits on what they expand to.
package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/host/internal/document"
	"tabwire/host/internal/lazy"
)

// maxExpanded counts the parts that are read, so pictures and films cost nothing.
const maxExpanded = 128 << 20

// Archive is an open ZIP file.
type Archive struct {
	ctx      context.Context
	parts    map[string]*zip.File
	expanded uint64
}

// Is reports whether data starts as a ZIP file does.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Open lists the parts. Reading them stops when ctx ends.
func Open(ctx context.Context, data []byte) (*Archive, error) {
	listing, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, document.Damaged(err)
	}
	a := &Archive{ctx: ctx, parts: map[string]*zip.File{}}
	for _, part := range listing.File {
		a.parts[key(part.Name)] = part
	}
	return a, nil
}

// key evens out how writers spell a part's name: in any case, escaped or not, and with Windows' separator.
func key(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Resolve returns the name of the part that a reference in another part leads to.
func Resolve(from, reference string) string {
	if strings.HasPrefix(reference, "/") {
		return key(reference)
	}
	return path.Join(path.Dir(from), key(reference))
}

// Has reports whether there is such a part.
func (a *Archive) Has(name string) bool { return a.parts[key(name)] != nil }

// Expect refuses at once if reading the parts would pass the limit.
func (a *Archive) Expect(names ...string) error {
	total := a.expanded
	for _, name := range names {
		// The declared size can be trusted: archive/zip fails a part that runs past it.
		if part := a.parts[key(name)]; part != nil {
			total += min(part.UncompressedSize64, maxExpanded+1)
		}
	}
	if total > maxExpanded {
		return document.TooLarge(fmt.Sprintf("%d MB of markup when expanded", maxExpanded>>20))
	}
	return a.ctx.Err()
}

// open gives a part as UTF-8, unless its markup declares otherwise.
func (a *Archive) open(name string) (io.Reader, error) {
	const encrypted = 1
	part := a.parts[key(name)]
	switch {
	case part == nil:
		return nil, document.Damaged(errors.New("it lacks " + name))
	case part.Flags&encrypted != 0:
		return nil, document.Encrypted()
	}
	if err := a.Expect(name); err != nil {
		return nil, err
	}
	a.expanded += part.UncompressedSize64
	content, err := part.Open()
	if err != nil {
		return nil, damagedPart(name, err)
	}
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop)), nil
}

// Text returns a whole part as UTF-8.
func (a *Archive) Text(name string) (string, error) {
	content, err := a.open(name)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(content, document.MaxText+1))
	if err != nil {
		return "", damagedPart(name, err)
	}
	if len(data) > document.MaxText {
		return "", document.TooMuchText()
	}
	if declared := declaration.FindSubmatch(data); declared != nil && !utf8.Valid(data) {
		if encoding, _ := charset.Lookup(string(declared[1])); encoding != nil {
			data, _ = encoding.NewDecoder().Bytes(data) // decoders replace bad bytes and do not fail
		}
	}
	return string(data), nil
}

var declaration = lazy.Regexp(`^\s*<\?xml[^>]*encoding=["']([\w-]+)`)

// Count returns how often a part has some markup, at the speed of unpacking it. Damage is left for the reading to report.
func (a *Archive) Count(name, markup string) int {
	before := a.expanded
	content, err := a.open(name)
	a.expanded = before
	count, kept, buffer := 0, 0, make([]byte, 64<<10)
	for err == nil {
		var size int
		size, err = io.ReadFull(content, buffer[kept:])
		size += kept
		count += bytes.Count(buffer[:size], []byte(markup))
		kept = copy(buffer, buffer[max(size-len(markup)+1, 0):size])
	}
	return count
}

func damagedPart(name string, cause error) error {
	return document.Damaged(fmt.Errorf("%s: %w", name, cause))
}
