package command

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

const (
	maxUploadBytes = 512 << 20
	maxUploadFiles = 100
	// pieceBytes stays, in base64, within one message to Chrome.
	pieceBytes = 384 << 10
)

var uploadCommands = []*Command{{
	Name: "upload", Usage: "TARGET FILE...", Summary: "attach files to a file input, or to the button that asks for them", Run: onTarget(upload),
}}

func upload(ctx context.Context, c *Call, target *wire.Target, typed []string) (*Output, error) {
	files, err := c.filesToUpload(typed)
	if err != nil {
		return nil, err
	}
	var names, paths []string
	for _, file := range files {
		if err := c.stage(ctx, file); err != nil {
			return nil, err
		}
		names, paths = append(names, fmt.Sprintf("%s (%.0f bytes)", file.GetName(), file.GetSize())), append(paths, file.GetPath())
	}
	act := &wire.Act{Step: &wire.Act_Upload{Upload: &wire.UploadStep{Target: target, Files: files}}}
	output, err := c.Perform(ctx, act, "Attached "+strings.Join(names, ", ")+" to", map[string]any{"uploaded": len(files), "files": paths})
	for _, changes := range c.changes {
		if changes != nil {
			changes.FileChooser = false // this command has answered it
		}
	}
	return output, err
}

func (c *Call) filesToUpload(typed []string) ([]*wire.StagedFile, error) {
	if len(typed) > maxUploadFiles {
		return nil, fault.New(fault.TooLarge, "One upload takes at most %d files, not %d.", maxUploadFiles, len(typed))
	}
	var files []*wire.StagedFile
	var total int64
	for _, word := range typed {
		path, err := c.Path(word)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fault.New(fault.NotFound, "There is no file at %s. A relative path starts from %s.", path, c.Cwd)
		case err != nil:
			return nil, cannotUpload(path, err)
		case !info.Mode().IsRegular():
			return nil, fault.New(fault.BadInput, "%s is not an ordinary file. Name each file to upload.", path)
		}
		if total += info.Size(); total > maxUploadBytes {
			return nil, fault.New(fault.TooLarge, "With %s the upload is over the limit of %d MB. Ask the user to attach it.", path, maxUploadBytes>>20)
		}
		// The user is asked about the file that is really read, whatever a link to it is called.
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, cannotUpload(path, err)
		}
		files = append(files, &wire.StagedFile{
			Key: rand.Text(), Path: resolved, Name: filepath.Base(path), MediaType: mediaTypeOf(path),
			Size: float64(info.Size()), Modified: float64(info.ModTime().UnixMilli()),
		})
	}
	return files, nil
}

func cannotUpload(path string, err error) error {
	return fault.New(fault.BadInput, "Cannot read %s: %v", path, err)
}

// mediaTypeOf goes by the name first, as a browser does.
func mediaTypeOf(path string) string {
	mediaType := mime.TypeByExtension(filepath.Ext(path))
	if mediaType == "" {
		mediaType = sniffFile(path).String()
	}
	mediaType, _, _ = strings.Cut(mediaType, ";")
	return mediaType
}

// stage sends the content itself, since Chrome lets an extension name a path only if it may read every file.
func (c *Call) stage(ctx context.Context, file *wire.StagedFile) error {
	content, err := os.Open(file.GetPath())
	if err != nil {
		return cannotUpload(file.GetPath(), err)
	}
	defer content.Close()
	buffer := make([]byte, pieceBytes)
	for sent, size := 0, int(file.GetSize()); sent < size; sent += pieceBytes {
		piece := buffer[:min(pieceBytes, size-sent)]
		if _, err := io.ReadFull(content, piece); err != nil {
			return cannotUpload(file.GetPath(), err)
		}
		if sent > 0 && sent%(32*pieceBytes) == 0 {
			wire.Report(ctx, "Reading %s: %d of %d MB", file.GetName(), sent>>20, size>>20)
		}
		if _, err := c.Browser.Act(ctx, &wire.Act{Step: &wire.Act_Stage{Stage: &wire.StageStep{Key: file.GetKey(), Piece: piece}}}); err != nil {
			return err
		}
	}
	return nil
}
