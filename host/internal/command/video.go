package command

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

const (
	maxVideoSeconds = 600
	// maxVideoBytes leaves the frames, in base64, within one message from the extension.
	maxVideoBytes = 32 << 20
	maxFPS        = 60
)

var defaultFPS = map[string]int{"webm": 30, "gif": 10}

var videoFlags = []argv.Flag{
	{Name: "fps", Value: "N", Help: "at most this many frames a second: 30 for a WebM, 10 for a GIF"},
	{Name: "max-seconds", Value: "N", Help: "end sooner than at the limit of 600 seconds or 32 MB"},
	{Name: "cursor", Help: "always on: the pointer and its clicks are drawn"},
}

var videoCommands = []*Entry{
	{Name: "record start", Usage: "PATH [URL]", Summary: "record the current tab to a .webm or .gif file", Flags: videoFlags, Parse: parseStartVideo(false)},
	{Name: "record stop", Usage: "[PATH]", Summary: "save the video, also one that was cut short", Parse: parseStopVideo},
	{Name: "record restart", Usage: "PATH [URL]", Summary: "save the video and start another", Flags: videoFlags, Parse: parseStartVideo(true)},
}

func videoFormat(path string) (string, error) {
	format := strings.TrimPrefix(strings.ToLower(filepath.Ext(address.Unwrap(path))), ".")
	if defaultFPS[format] == 0 {
		return "", fault.New(fault.BadInput, "%s is no name for a video. End the name in .webm or .gif.", wording.Quote(path))
	}
	return format, nil
}

func (c *Call) planVideo(ctx context.Context, path, format string, overwrite bool) (*files.Destination, error) {
	to, err := c.store.Plan(ctx, path, files.Output{Kind: "video", Suffixes: []string{"." + format}, Overwrite: overwrite || c.options.Overwrite})
	if err == nil && to.IsFolder {
		return nil, fault.New(fault.BadInput, "%s is a folder. Give the video a file's name.", to.Path)
	}
	return to, err
}

type startVideo struct {
	path, format, url string
	fps, seconds      int
	restart           bool
}

func parseStartVideo(restart bool) parser {
	return func(in *argv.Line) (_ Command, err error) {
		s := startVideo{path: in.Arg(0), url: in.Arg(1), restart: restart}
		if s.format, err = videoFormat(s.path); err != nil {
			return nil, err
		}
		if _, err = pageAddress(s.url); err != nil {
			return nil, err
		}
		s.fps, s.seconds = defaultFPS[s.format], maxVideoSeconds
		if in.Has("fps") {
			if s.fps, err = argv.WholeNumber("--fps", in.Flag("fps"), 1, maxFPS); err != nil {
				return nil, err
			}
		}
		if in.Has("max-seconds") {
			s.seconds, err = argv.WholeNumber("--max-seconds", in.Flag("max-seconds"), 1, maxVideoSeconds)
		}
		return s, err
	}
}

func (s startVideo) Run(ctx context.Context, c *Call) (Result, error) {
	to, err := c.planVideo(ctx, s.path, s.format, false)
	if err != nil {
		return nil, err
	}
	output := &Output{Data: object{"started": true, "path": to.Path, "fps": s.fps}}
	previous, err := s.makeWay(ctx, c)
	if err != nil {
		return nil, err
	}
	if s.restart {
		output.Data["restarted"], output.Data["previousPath"] = true, nil
	}
	if previous != nil {
		output.Data["previousPath"] = previous.file.Path
		previous.addTo(output)
	}
	if err := s.begin(ctx, c, to.Path); err != nil {
		if previous != nil {
			err = fault.New(fault.CodeOf(err), "The last video was saved to %s, but no new one began: %v", previous.file.Path, err)
		}
		return nil, err
	}
	output.Text = fmt.Sprintf("✓ Recording to %s, for up to %s or %d MB. `record stop` saves it.", to.Path, text.Plural(s.seconds, "second"), maxVideoBytes>>20)
	return output, nil
}

// makeWay saves the video that a restart ends. A start is refused if there is one, before it loads its page.
func (s startVideo) makeWay(ctx context.Context, c *Call) (*savedVideo, error) {
	if s.restart {
		return c.saveVideo(ctx, "")
	}
	listed, err := c.videoStep(ctx, "list")
	for _, video := range listed.GetVideos() {
		if video.GetWithin() == "" {
			return nil, fault.New(fault.BadInput, "This session has a video already. Save it with `record stop`, or use `record restart`.")
		}
	}
	return nil, err
}

func (s startVideo) begin(ctx context.Context, c *Call, path string) error {
	if s.url != "" {
		if _, err := (Open{s.url}).Run(ctx, c); err != nil {
			return err
		}
	}
	start := &wire.Act{Step: &wire.Act_StartVideo{StartVideo: &wire.StartVideoStep{
		Path: path, Overwrite: c.options.Overwrite, Format: s.format, Fps: uint32(s.fps),
		MaxMs: uint32((time.Duration(s.seconds) * time.Second).Milliseconds()), MaxBytes: maxVideoBytes,
	}}}
	_, err := c.Act(ctx, start)
	// With no page yet, the video waits in a blank tab for the first.
	if fault.Is(err, fault.TabGone) && s.url == "" {
		if _, err = (Open{}).Run(ctx, c); err == nil {
			_, err = c.Act(ctx, start)
		}
	}
	return err
}

type stopVideo struct{ path string }

func parseStopVideo(in *argv.Line) (Command, error) { return stopVideo{in.Arg(0)}, nil }

func (s stopVideo) Run(ctx context.Context, c *Call) (Result, error) {
	video, err := c.saveVideo(ctx, s.path)
	if video == nil {
		return nil, cmp.Or[error](err, fault.New(fault.NotFound, "No recording is in progress. Begin one with `record start PATH`."))
	}
	return video, nil
}
