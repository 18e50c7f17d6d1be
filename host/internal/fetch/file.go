package fetch

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// Suffixes whose content cannot be told from its first bytes. The system's own table is no help: it calls .ts a video.
var typesBySuffix = map[string]string{
	".html": "text/html", ".htm": "text/html", ".xhtml": "text/html",
	".md": "text/markdown", ".markdown": "text/markdown",
	".json": "application/json", ".xml": "text/xml", ".rss": "text/xml", ".atom": "text/xml", ".svg": "image/svg+xml",
}

// ReadFile returns one of the caller's files as a page.
func (c *Client) ReadFile(ctx context.Context, file files.Entry) (*Page, error) {
	path := file.Path
	switch {
	case !file.Exists():
		return nil, fault.New(fault.NotFound, "there is no file %s; for a web page, start with https://", path)
	case !file.IsFile():
		return nil, fault.New(fault.BadInput, "%s is a folder or a device; name a file", path)
	}
	content, err := c.Files.Open(ctx, file)
	if err != nil {
		return nil, err
	}

	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	page := &Page{URL: address.String(), Status: http.StatusOK, Header: http.Header{}, Route: File}
	page.Header.Set("Content-Type", typesBySuffix[strings.ToLower(filepath.Ext(path))])
	if err := page.readBody(content, file.Size(), path, false); err != nil {
		return nil, err
	}
	return page, nil
}
