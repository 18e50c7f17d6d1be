package command

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

var downloadCommands = []*Entry{{
	Name: "download", Usage: "TARGET [PATH]", Summary: "click, and save the file that it downloads", Parse: onTarget(parseDownload),
}}

// download saves the file that a click on the target downloads or, with no target, the latest download.
type download struct {
	target *wire.Target
	path   string
}

func parseDownload(in *argv.Line, target *wire.Target, _ []string) (Command, error) {
	return download{target, in.Arg(1)}, nil
}

func waitForDownload(in *argv.Line) (Command, error) { return download{path: in.Flag("download")}, nil }

func (d download) Run(ctx context.Context, c *Call) (Result, error) {
	to, err := c.destination(ctx, d.path, files.Output{})
	if err != nil {
		return nil, err
	}
	if d.target == nil {
		return c.collectDownload(ctx, 0, to)
	}
	since := time.Now().UnixMilli()
	clicked, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Click{Click: &wire.ClickStep{Target: d.target}}})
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
	file, start, err := c.store.MoveDownload(ctx, got.GetPath(), to)
	if err != nil {
		return nil, err
	}
	for _, changes := range c.changes {
		if changes != nil && len(changes.GetDownloads()) == 1 {
			changes.Downloads = nil // the saved file says it
		}
	}
	note := ""
	// Chrome's media type may only reflect the file's name, so look at the content too.
	content := mimetype.Detect(start)
	if (got.GetMediaType() == "text/html" || content.Is("text/html")) && !strings.Contains(strings.ToLower(filepath.Ext(file.Path)), "htm") {
		note = "⚠ The site sent a web page, perhaps an error or a sign-in form. Look at the file."
	}
	return downloaded{saved{file, note}, got, to == nil || to.IsFolder}, nil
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
