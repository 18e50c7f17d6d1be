package command

import (
	"bufio"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

var downloadCommands = []*Command{{
	Name: "download", Usage: "TARGET [PATH]", Summary: "click, and save the file that it downloads", Run: onTarget(download),
}}

func download(ctx context.Context, c *Call, target *wire.Target, _ []string) (*Output, error) {
	to, err := c.destination(ctx, c.Arg(1), files.Output{})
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
		return nil, fault.New(fault.CodeOf(err), "%s", lines("Clicked "+clicked.GetSubject()+", but nothing was saved. "+err.Error(), happened))
	}
	return output, nil
}

func waitForDownload(ctx context.Context, c *Call) (*Output, error) {
	to, err := c.destination(ctx, c.Flag("download"), files.Output{})
	if err != nil {
		return nil, err
	}
	return c.collectDownload(ctx, 0, to)
}

func (c *Call) collectDownload(ctx context.Context, since int64, to *files.Destination) (*Output, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Download{Download: &wire.DownloadStep{Since: float64(since)}}})
	if err != nil {
		return nil, err
	}
	got := acted.GetDownload()
	file, start, err := c.moveDownload(ctx, got.GetPath(), to)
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
	content := mimetype.Detect(start)
	if (got.GetMediaType() == "text/html" || content.Is("text/html")) && !strings.Contains(strings.ToLower(filepath.Ext(file.Path)), "htm") {
		note = "⚠ The site sent a web page, perhaps an error or a sign-in form. Look at the file."
	}
	output := savedOutput(file, note)
	if to == nil || to.IsFolder {
		// The site chose the name.
		output.Quote, output.Listed, output.Files = file.String(), output.Files, nil
	}
	output.Data["url"], output.Data["mimeType"] = got.GetUrl(), got.GetMediaType()
	return output, nil
}

// moveDownload takes a file from the browser's disk to the caller's: an extension can save only within the Downloads folder.
// It also returns the start of the content.
func (c *Call) moveDownload(ctx context.Context, from string, to *files.Destination) (File, []byte, error) {
	const kind = "Download"
	source, err := os.Open(from)
	if err != nil {
		return File{}, nil, fault.New(fault.NotFound, "The browser saved the download as %s, but it cannot be read there: %v", from, err)
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return File{}, nil, err
	}
	content := bufio.NewReaderSize(source, files.StartBytes)
	start, _ := content.Peek(files.StartBytes) // the file may be shorter
	start = slices.Clone(start)
	if to == nil || c.isThere(ctx, from, info, to) {
		return File{Kind: kind, Path: from, Size: info.Size()}, start, nil
	}
	var saved files.Saved
	if err = to.Accepts(from, start); err == nil {
		saved, err = to.Save(ctx, filepath.Base(from), content)
	}
	if err != nil {
		return File{}, nil, fault.New(fault.CodeOf(err), "%v The download is still at %s.", err, from)
	}
	source.Close() // Windows removes no open file
	os.Remove(from)
	return File{kind, saved.Path, saved.Size, saved.Replaced}, start, nil
}

// isThere reports whether the caller asked for the very place in which the browser put the file.
func (c *Call) isThere(ctx context.Context, from string, info os.FileInfo, to *files.Destination) bool {
	path := to.Path
	if to.IsFolder {
		path = filepath.Join(path, filepath.Base(from))
	}
	file, unseen := c.Files.Stat(ctx, path)
	own, unresolved := filepath.EvalSymlinks(from)
	return unseen == nil && unresolved == nil && file.Resolved() == own && file.IsFile() && file.Size() == info.Size()
}
