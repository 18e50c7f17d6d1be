package command

import (
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
)

// readText reads a text file of the caller's. kind names it in errors, and advice says how to come by one.
func (c *Call) readText(ctx context.Context, typed string, maxBytes int64, kind, advice string) (content, path string, err error) {
	file, err := c.Files.Find(ctx, typed)
	switch {
	case err != nil:
		return "", "", err
	case !file.Exists():
		return "", "", fault.New(fault.NotFound, "Cannot read the %s: there is no file %s. %s", kind, file.Path, advice)
	case !file.IsFile() || file.Size() > maxBytes:
		return "", "", fault.New(fault.BadInput, "%s is not a %s of at most %d MB.", file.Path, kind, maxBytes>>20)
	}
	saved, err := chrome.RetryAfterApproval(ctx, c.Browser, func(ctx context.Context) (io.Reader, error) { return c.Files.Open(ctx, file) })
	if err != nil {
		return "", "", err
	}
	// Windows PowerShell's > writes UTF-16.
	text, err := io.ReadAll(transform.NewReader(saved, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), file.Path, err
}
