package visit

import "tabwire/host/internal/fetch"

// extracted returns the document or the failure that a site extractor found, and neither when the reader should take the page.
func extracted(_ *fetch.Page) (*Document, error) {
	return nil, nil
}
