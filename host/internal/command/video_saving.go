package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/document/video"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	// lastFrameTime is how long the frame that ends a video is shown.
	lastFrameTime = 100 * time.Millisecond
	// listTimeout keeps a frozen browser from holding up the end of a session.
	listTimeout = 5 * time.Second
)

// videoStep leaves the call's tab and changes alone, since it also runs ahead of other commands.
func (c *Call) videoStep(ctx context.Context, action string) (*wire.Acted, error) {
	return c.Browser.Look(ctx, &wire.Act{Step: &wire.Act_Video{Video: &wire.VideoStep{Action: action}}})
}

// saveVideo ends the session's video and saves it, by default where its start said. It returns nil if there is none.
// The extension keeps the video until the file is in place, so a failure here loses nothing.
func (c *Call) saveVideo(ctx context.Context, path string) (*savedVideo, error) {
	acted, err := c.videoStep(ctx, "stop")
	if len(acted.GetVideos()) == 0 {
		return nil, err
	}
	result := &savedVideo{Video: acted.GetVideos()[0]}
	settings := result.GetSettings()
	if len(acted.GetPieces()) == 0 {
		_, err := c.videoStep(ctx, "discard")
		why := wording.Lines(result.notes()...)
		return nil, cmp.Or[error](err, fault.New(fault.NotFound, "%s", wording.Lines("No picture of a page was recorded, so there is no video to save.", why)))
	}
	content, err := result.encode(ctx, acted.GetPieces())
	if err != nil {
		return nil, fmt.Errorf("cannot make the video's file: %w", err)
	}
	to, err := c.planVideo(ctx, cmp.Or(path, settings.GetPath()), settings.GetFormat(), path == "" && settings.GetOverwrite())
	if err == nil {
		result.file, err = c.store.Save(ctx, to, "Video", "", content)
	}
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "%v\nThe video has ended and is kept: save it with `record stop [PATH]`.", err)
	}
	_, _ = c.videoStep(ctx, "discard") // one that stays is only saved again
	return result, nil
}

// SaveVideos saves what a session is still recording when it closes. With All, that includes the sessions within it.
type SaveVideos struct{ All bool }

// Run fails only if a video's file cannot be written.
func (s SaveVideos) Run(ctx context.Context, c *Call) (Result, error) {
	output := &Output{Data: object{}}
	listing, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	listed, _ := c.videoStep(listing, "list") // what closes the session reports a browser that does not answer
	var paths []string
	for _, each := range listed.GetVideos() {
		if each.GetWithin() != "" && !s.All {
			continue
		}
		video, err := c.child(Options{Session: each.GetWithin()}).saveVideo(ctx, "")
		if err != nil && !fault.Is(err, fault.NotFound) {
			return nil, err
		}
		if video == nil {
			output.Footer = wording.Lines(output.Footer, "⚠ A video was running, and holds no picture to save.")
			continue
		}
		video.CutShort = cmp.Or(video.GetCutShort(), "its session was closed")
		video.addTo(output)
		paths = append(paths, video.file.Path)
		output.Data["videos"] = paths
	}
	return output, nil
}

// savedVideo is the result of `record stop`.
type savedVideo struct {
	*wire.Video
	file   artifact.File
	length time.Duration
	count  int
}

func (s *savedVideo) encode(ctx context.Context, pieces [][]byte) (content []byte, err error) {
	whole := video.Video{Width: int(s.GetWidth()), Height: int(s.GetHeight())}
	for i, frame := range s.GetFrames()[:min(len(pieces), len(s.GetFrames()))] {
		at := time.Duration(frame.GetTimeMs()) * time.Millisecond
		whole.Frames = append(whole.Frames, video.Frame{At: at, Key: frame.GetKey(), X: int(frame.GetX()), Y: int(frame.GetY()), Data: pieces[i]})
		whole.Length = max(at, time.Duration(s.GetDurationMs())*time.Millisecond) + lastFrameTime
	}
	s.length, s.count = whole.Length, len(whole.Frames)
	if s.GetSettings().GetFormat() != "gif" {
		return whole.WebM()
	}
	content, s.count, err = whole.GIF(ctx, maxVideoBytes)
	if s.count < len(whole.Frames) {
		s.length, s.CutShort = whole.Frames[s.count].At, fmt.Sprintf("it reached its limit of %d MB", maxVideoBytes>>20)
	}
	return content, err
}

func (s *savedVideo) notes() (notes []string) {
	if s.GetCutShort() != "" {
		notes = append(notes, "⚠ The video was cut short: "+s.GetCutShort()+".")
	}
	for _, reason := range slices.Sorted(maps.Keys(s.GetGaps())) {
		notes = append(notes, fmt.Sprintf("⚠ Not recorded for %.1f s: %s.", float64(s.GetGaps()[reason])/1000, reason))
	}
	if s.GetGreyFrames() {
		notes = append(notes, "Frames that could not be read are grey.")
	}
	return notes
}

// addTo tells of the video in the output of a command that saved it on the way.
func (s *savedVideo) addTo(output *Output) {
	output.Files, output.Footer = append(output.Files, s.file), wording.Lines(output.Footer, wording.Lines(s.notes()...))
	if output.Footer != "" {
		output.Data["note"] = output.Footer
	}
}

func (s *savedVideo) Output() *Output {
	output := saved{s.file, wording.Lines(s.notes()...)}.Output()
	output.Text = fmt.Sprintf("Recorded %.1f s at %dx%d, in %s.", s.length.Seconds(), s.GetWidth(), s.GetHeight(), text.Plural(s.count, "frame"))
	maps.Copy(output.Data, object{
		"frames": s.count, "capturedFrames": s.GetPictures(), "fps": s.GetSettings().GetFps(), "durationMs": s.length.Milliseconds(),
		"width": s.GetWidth(), "height": s.GetHeight(), "complete": s.GetCutShort() == "",
	})
	return output
}
