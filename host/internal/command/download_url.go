package command

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/lazy"
)

const downloadTimeout = 2 * time.Minute

var (
	// Only the scheme tells an address from a target: report.csv is a link's text, and a.zip is CSS.
	webAddress = lazy.Regexp(`(?i)^https?://`)
	// bareAddress only earns a hint.
	bareAddress = lazy.Regexp(`^[\w-]+((\.[\w-]+)+(:\d+)?|:\d+)/\S*$`)
)

// downloadURL saves the file at an address, with no tab.
type downloadURL struct {
	link *url.URL
	path string
}

func parseDownloadURL(in *argv.Line) (Command, error) {
	if in.Arg(1) == "" {
		return nil, in.UsageError("needs a file or a folder to save a URL to; for a link with that text, use text=")
	}
	link, err := address.Parse(in.Arg(0))
	return downloadURL{link, in.Arg(1)}, err
}

func (d downloadURL) Run(ctx context.Context, c *Call) (Result, error) {
	to, err := c.destination(ctx, d.path, files.Output{})
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(c.options.Timeout, downloadTimeout)
	c.reachedPage = true
	got, err := c.Pages.Download(ctx, d.link, timeout)
	if errors.Is(err, context.DeadlineExceeded) || fault.Is(err, fault.Timeout) {
		return nil, fault.New(fault.Timeout, "Nothing was saved: the file did not come within %v (%s). --timeout MS allows longer.", timeout, address.ConcealWithin(err.Error()))
	}
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "Nothing was saved: %s", address.ConcealWithin(err.Error()))
	}
	start := got.Body[:min(len(got.Body), files.StartBytes)]
	if err := to.Accepts(got.FileName(), got.MediaType(), start); err != nil {
		return nil, fault.New(fault.CodeOf(err), "%v Nothing was saved.", err)
	}
	if got.IsWebPage() && !namesWebPage(to.Path) && (!to.IsFolder || !namesWebPage(d.link.Path)) {
		return nil, fault.New(fault.BadInput, "Nothing was saved: the site sent a web page, perhaps an error or a sign-in form. `read` shows it, and a name that ends in .html saves it.")
	}
	file, err := c.store.Save(ctx, to, "Download", got.FileName(), got.Body)
	if err != nil {
		return nil, err
	}
	note := webPageNote(file.Path, got.MediaType(), start)
	if got.Masked {
		note = wording.Lines(note, "⚠ The file differs from the site's: a secret that this session has seen reads [hidden] in it.")
	}
	if got.MayLackEnd() {
		note = wording.Lines(note, "⚠ The file may be partial: it came compressed, and stops abruptly.")
	}
	return downloaded{saved{file, note}, &wire.Download{Url: address.Conceal(got.URL), MediaType: got.MediaType()}, to.IsFolder}, nil
}
