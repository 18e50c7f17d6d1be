package command

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

var downloadCommands = []*Entry{{
	Name: "download", Usage: "TARGET|URL [PATH]", Parse: parseDownload,
	Summary: "save the file that a click downloads, or that at an http(s):// URL (up to 100 MB)",
}}

// download saves the file that a click on the target downloads or, with no target, the latest download.
type download struct {
	target *wire.Target
	path   string
}

func parseDownload(in *argv.Line) (Command, error) {
	if webAddress.MatchString(address.Unwrap(in.Arg(0))) {
		return parseDownloadURL(in)
	}
	target, err := in.ParseTarget(in.Arg(0))
	return download{target, in.Arg(1)}, err
}

func waitForDownload(in *argv.Line) (Command, error) { return download{path: in.Flag("download")}, nil }

func (d download) Run(ctx context.Context, c *Call) (Result, error) {
	if d.path == "" && wire.IsFar(c.Session) {
		d.path = "./" // the browser's Downloads folder is on another machine
	}
	to, err := c.destination(ctx, d.path, files.Output{})
	if err != nil {
		return nil, err
	}
	if d.target == nil {
		return c.collectDownload(ctx, 0, to)
	}
	since := time.Now().UnixMilli()
	clicked, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Click{Click: &wire.ClickStep{Target: d.target}}})
	if err != nil && bareAddress.MatchString(d.target.GetPlain()) {
		return nil, fault.New(fault.CodeOf(err), "%s", wording.Lines(err.Error(), "If you meant a URL, start with https:// or http://."))
	}
	if err != nil {
		return nil, err
	}
	result, err := c.collectDownload(ctx, since, to)
	if err != nil {
		happened := summarise(c.changes, false).text(c.tab)
		return nil, fault.New(fault.CodeOf(err), "%s", wording.Lines("Clicked "+clicked.GetSubject()+", but nothing was saved. "+err.Error(), happened))
	}
	return result, nil
}

func (c *Call) collectDownload(ctx context.Context, since int64, to *files.Destination) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Download{Download: &wire.DownloadStep{Since: float64(since)}}})
	if err != nil {
		return nil, err
	}
	got := acted.GetDownload()
	file, start, err := c.store.MoveDownload(ctx, got.GetPath(), got.GetMediaType(), to)
	if err != nil {
		return nil, err
	}
	for _, changes := range c.changes {
		if changes != nil && len(changes.GetDownloads()) == 1 {
			changes.Downloads = nil // the saved file says it
		}
	}
	return downloaded{saved{file, webPageNote(file.Path, got.GetMediaType(), start)}, got, to == nil || to.IsFolder}, nil
}

// webPageNote looks at the content too, since Chrome's media type may only reflect the file's name.
func webPageNote(path, mediaType string, start []byte) string {
	if (mediaType == "text/html" || mimetype.Detect(start).Is("text/html")) && !namesWebPage(path) {
		return "⚠ The site sent a web page, perhaps an error or a sign-in form. Look at the file."
	}
	return ""
}

func namesWebPage(path string) bool {
	return strings.Contains(strings.ToLower(filepath.Ext(path)), "htm")
}

type downloaded struct {
	saved
	source      *wire.Download
	namedBySite bool
}

func (d downloaded) Output() *Output {
	output := d.saved.Output()
	if d.namedBySite {
		output.Quote, output.Listed, output.Files = d.file.String(), output.Files, nil
	}
	output.Data["url"], output.Data["mimeType"] = d.source.GetUrl(), d.source.GetMediaType()
	return output
}
