package command

import (
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// maxFlowBytes bounds a flow, its table and its progress record.
const maxFlowBytes = 16 << 20

// openFile waits for the user's consent where a file of the caller's needs it.
func (c *Call) openFile(ctx context.Context, file files.Entry) (io.Reader, error) {
	return chrome.RetryAfterApproval(ctx, c.Browser, func(ctx context.Context) (io.Reader, error) { return c.Files.Open(ctx, file) })
}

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
	saved, err := c.openFile(ctx, file)
	if err != nil {
		return "", "", err
	}
	// Windows PowerShell's > writes UTF-16.
	text, err := io.ReadAll(transform.NewReader(saved, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), file.Path, err
}

// readTyped is readWhole for a path as it was typed.
func (c *Call) readTyped(ctx context.Context, path string) (file files.Entry, content []byte, err error) {
	if file, err = c.Files.Find(ctx, path); err == nil {
		content, err = c.readWhole(ctx, file)
	}
	return file, content, err
}

// readWhole returns the bytes of one of a flow's files.
func (c *Call) readWhole(ctx context.Context, file files.Entry) ([]byte, error) {
	if file.Size() > maxFlowBytes {
		return nil, fault.New(fault.TooLarge, "%s is over the limit of %d MB.", file.Path, maxFlowBytes>>20)
	}
	content, err := c.openFile(ctx, file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(content, maxFlowBytes))
}
