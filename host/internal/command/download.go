package command

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var downloadCommands = []*Command{{
	Name: "download", Usage: "TARGET [PATH]", Summary: "click, and save the file that it downloads", Run: onTarget(download),
}}

func download(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	to, err := c.destination(c.Arg(1))
	if err != nil {
		return nil, err
	}
	since := time.Now().UnixMilli()
	clicked, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Click{Click: &wire.ClickStep{Target: target}}})
	if err != nil {
		return nil, err
	}
	output, err := c.collectDownload(ctx, since, to)
	if err != nil {
		happened := summarise(c.changes, false).text(c.tab)
		if c.Mark != nil && happened != "" {
			happened = c.Mark(c.tab.GetUrl(), happened)
		}
		return nil, fault.New(fault.CodeOf(err), "%s", lines("Clicked "+clicked.GetSubject()+", but nothing was saved. "+err.Error(), happened))
	}
	return output, nil
}

func waitForDownload(ctx context.Context, c *Call) (*Output, error) {
	to, err := c.destination(c.Flag("download"))
	if err != nil {
		return nil, err
	}
	return c.collectDownload(ctx, 0, to)
}

func (c *Call) collectDownload(ctx context.Context, since int64, to destination) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Download{Download: &wire.DownloadStep{Since: float64(since)}}})
	if err != nil {
		return nil, err
	}
	got := acted.GetDownload()
	file, err := moveDownload(got.GetPath(), to)
	if err != nil {
		return nil, err
	}
	for _, changes := range c.changes {
		if changes != nil && len(changes.GetDownloads()) == 1 {
			changes.Downloads = nil // the saved file says it
		}
	}
	note := ""
	// Chrome's own word on the type follows the name that the link gives.
	content := sniffFile(file.Path)
	if (got.GetMediaType() == "text/html" || content.Is("text/html")) && !strings.Contains(strings.ToLower(filepath.Ext(file.Path)), "htm") {
		note = "⚠ The site sent a web page, perhaps an error or a sign-in form. Look at the file."
	}
	output := savedOutput(file, note)
	output.Data["url"], output.Data["mimeType"] = got.GetUrl(), got.GetMediaType()
	return output, nil
}

// moveDownload is the host's job: an extension can save only within the Downloads folder.
func moveDownload(from string, to destination) (File, error) {
	const kind = "Download"
	if to.path == "" || to.isFolder && to.path == filepath.Dir(from) {
		return Saved(kind, from)
	}
	if path := to.pathFor(filepath.Base(from)); os.Rename(from, path) == nil {
		return Saved(kind, path)
	}
	// The two are on different volumes.
	content, err := os.Open(from)
	if err != nil {
		return File{}, fault.New(fault.NotFound, "The browser saved the download as %s, but it cannot be read there: %v", from, err)
	}
	file, err := to.write(kind, filepath.Base(from), content)
	content.Close()
	if err != nil {
		return File{}, fault.New(fault.CodeOf(err), "%v The download is still at %s.", err, from)
	}
	os.Remove(from)
	return file, nil
}
