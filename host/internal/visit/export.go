package visit

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/lazy"
)

// editorPath leaves out /d/e/…/pub, where a document is published as an ordinary page.
var editorPath = lazy.Regexp(`^((?:/a/[^/]+)?(?:/u/\d+)?/(document|spreadsheets|presentation)(?:/u/\d+)?/d/[\w-]{10,})(?:/(?:edit|view|preview|present|comment))?/?$`)

var exportFormats = map[string]string{"document": "docx", "spreadsheets": "xlsx", "presentation": "pptx"}

// exportOf returns where Google gives as a file what its editor draws on a canvas, or nil for any other address.
func exportOf(editor *url.URL) *url.URL {
	match := editorPath.FindStringSubmatch(editor.Path)
	if editor.Host != "docs.google.com" || match == nil {
		return nil
	}
	query := url.Values{"format": {exportFormats[match[2]]}}
	for _, key := range []string{"authuser", "resourcekey"} {
		if value := editor.Query().Get(key); value != "" {
			query.Set(key, value)
		}
	}
	return &url.URL{Scheme: "https", Host: editor.Host, Path: match[1] + "/export", RawQuery: query.Encode()}
}

func (l *load) exported(ctx context.Context, export *url.URL) (*Document, error) {
	const advice = "Its owner may have turned downloads off; render reads what the editor's page has as text"
	download := *l
	download.address = export
	fetched, err := download.fetch(ctx, fetch.Request{})
	if err != nil {
		return nil, err
	}
	if err := wallFault(l.address, fetched); err != nil {
		return nil, err
	}
	// The file comes from a signed address that soon expires.
	fetched.URL = l.address.String()
	if fetched.Status < http.StatusMultipleChoices && kindOf(fetched.Page) != kindPackage {
		return nil, fault.New(fault.Blocked, "Google gave a page in place of the export of %s. %s", address.Short(fetched.URL), advice)
	}
	document, err := download.finish(ctx, fetched)
	switch {
	case err == nil:
		document.Notes = append(document.Notes, "This is Google's export of the whole file, from its start.")
	case fetched.Status == http.StatusForbidden:
		err = fmt.Errorf("%w. %s", err, advice)
	}
	return document, err
}
