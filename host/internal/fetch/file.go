package fetch

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"tabwire/host/internal/fault"
)

// Suffixes whose content cannot be told from its first bytes. The system's own table is no help: it calls .ts a video.
var typesBySuffix = map[string]string{
	".html": "text/html", ".htm": "text/html", ".xhtml": "text/html",
	".md": "text/markdown", ".markdown": "text/markdown",
	".json": "application/json", ".xml": "text/xml", ".rss": "text/xml", ".atom": "text/xml", ".svg": "image/svg+xml",
}

// ReadFile returns a saved file as a page.
func ReadFile(path string) (*Page, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fault.New(fault.NotFound, "there is no file %s; for a web page, start with https://", path)
	case err == nil && !info.Mode().IsRegular():
		return nil, fault.New(fault.BadInput, "%s is a folder or a device; name a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.BadInput, "cannot read the file: %v", err)
	}
	defer file.Close()

	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	page := &Page{URL: address.String(), Status: http.StatusOK, Header: http.Header{}, Route: File}
	page.Header.Set("Content-Type", typesBySuffix[strings.ToLower(filepath.Ext(path))])
	if err := page.readBody(file, info.Size(), path); err != nil {
		return nil, err
	}
	return page, nil
}
