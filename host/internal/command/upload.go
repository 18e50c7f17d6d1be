package command

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

const (
	maxUploadBytes = 512 << 20
	maxUploadFiles = 100
	// pieceBytes stays, in base64, within one message to Chrome.
	pieceBytes = 384 << 10
)

var uploadCommands = []*Entry{{
	Name: "upload", Usage: "TARGET FILE...", Summary: "attach files to a file input, or to the button that asks for them", Parse: onTarget(parseUpload),
}}

// Upload attaches the files at these paths, as typed.
type Upload struct {
	Target *wire.Target
	Paths  []string
}

func parseUpload(_ *argv.Line, target *wire.Target, paths []string) (Command, error) {
	return Upload{target, paths}, nil
}

func (u Upload) Run(ctx context.Context, c *Call) (Result, error) {
	entries, err := c.filesToUpload(ctx, u.Paths)
	if err != nil {
		return nil, err
	}
	var staged []*wire.StagedFile
	var names, paths []string
	for _, entry := range entries {
		file, err := c.stage(ctx, entry)
		if err != nil {
			return nil, err
		}
		staged = append(staged, file)
		names, paths = append(names, fmt.Sprintf("%s (%d bytes)", file.GetName(), entry.Size())), append(paths, file.GetPath())
	}
	act := &wire.Act{Step: &wire.Act_Upload{Upload: &wire.UploadStep{Target: u.Target, Files: staged}}}
	result, err := perform(act, "Attached "+strings.Join(names, ", ")+" to", object{"uploaded": len(staged), "files": paths}).Run(ctx, c)
	for _, changes := range c.changes {
		if changes != nil {
			changes.FileChooser = false // this command has answered it
		}
	}
	return result, err
}

func (c *Call) filesToUpload(ctx context.Context, typed []string) ([]files.Entry, error) {
	if len(typed) > maxUploadFiles {
		return nil, fault.New(fault.TooLarge, "One upload takes at most %d files, not %d.", maxUploadFiles, len(typed))
	}
	var entries []files.Entry
	var total int64
	for _, word := range typed {
		entry, err := c.Files.Find(ctx, word)
		if err == nil {
			err = c.Files.NeedFile(ctx, entry)
		}
		if err != nil {
			return nil, err
		}
		if total += entry.Size(); total > maxUploadBytes {
			return nil, fault.New(fault.TooLarge, "With %s the upload is over the limit of %d MB. Ask the user to attach it.", entry.Path, maxUploadBytes>>20)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// mediaTypeOf goes by the name first, as a browser does.
func mediaTypeOf(path string, start []byte) string {
	mediaType := mime.TypeByExtension(filepath.Ext(path))
	if mediaType == "" {
		mediaType = mimetype.Detect(start).String()
	}
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return mediaType
}

// stage sends the content itself, since Chrome lets an extension name a path only if it may read every file.
func (c *Call) stage(ctx context.Context, entry files.Entry) (*wire.StagedFile, error) {
	opened, err := c.Files.OpenForUpload(ctx, entry)
	if err != nil {
		return nil, err
	}
	// The user is asked about the file that is really read, whatever a link to it is called.
	file := &wire.StagedFile{
		Key: rand.Text(), Path: entry.Resolved(), Name: filepath.Base(entry.Path), MediaType: mediaTypeOf(entry.Path, opened.Start),
		Size: float64(entry.Size()), Modified: float64(entry.Modified()), Guarded: opened.Guarded,
	}
	buffer := make([]byte, pieceBytes)
	for sent, size := 0, int(entry.Size()); sent < size; sent += pieceBytes {
		piece := buffer[:min(pieceBytes, size-sent)]
		if _, err := io.ReadFull(opened.Content, piece); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fault.New(fault.BadInput, "%s grew shorter while it was read, so nothing was attached. Upload it again.", entry.Path)
		} else if err != nil {
			return nil, err
		}
		if sent > 0 && sent%(32*pieceBytes) == 0 {
			wire.Report(ctx, "Reading %s: %d of %d MB", file.GetName(), sent>>20, size>>20)
		}
		if _, err := c.Browser.Act(ctx, &wire.Act{Step: &wire.Act_Stage{Stage: &wire.StageStep{Key: file.GetKey(), Piece: piece}}}); err != nil {
			return nil, err
		}
	}
	return file, nil
}
