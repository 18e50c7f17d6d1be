package visit

import (
	"context"
	"net/url"

	"tabwire/host/internal/fetch"
)

// Address returns the web address that a target names, or nil if it names a file.
func Address(ctx context.Context, client *fetch.Client, typed string) (*url.URL, error) {
	target, err := resolve(ctx, client.Files, typed)
	return target.address, err
}
