package files

import (
	"bufio"
	"context"
	"io"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// StartBytes is enough of a file to tell what it is.
const StartBytes = 4 << 10

// Open returns the content of a file, which arrives as it is read and needs no closing.
// It may fail with needs_approval, so call it within chrome.RetryAfterApproval.
func (a *Access) Open(ctx context.Context, file Entry) (io.Reader, error) {
	_, why, err := a.inspect(ctx, file)
	if err == nil {
		err = a.admit(ctx, toRead, file.Resolved(), why)
	}
	if err != nil {
		return nil, err
	}
	return a.content(ctx, file), nil
}

// Upload is a file on its way to the extension, which logs it and asks about file and site in one question.
type Upload struct {
	Content io.Reader
	// Start is the first StartBytes of the content.
	Start []byte
	// Guarded must reach the extension with the file.
	Guarded bool
}

// OpenForUpload is Open for content that goes nowhere but into an upload step.
func (a *Access) OpenForUpload(ctx context.Context, file Entry) (Upload, error) {
	start, why, err := a.inspect(ctx, file)
	if err == nil && why != "" && a.caller.Browser == nil {
		err = a.admit(ctx, toRead, file.Resolved(), why)
	}
	return Upload{a.content(ctx, file), start, why != ""}, err
}

// NeedFile fails, with a message for the caller, unless an ordinary file is there.
func (a *Access) NeedFile(ctx context.Context, file Entry) error {
	switch {
	case !file.Exists():
		return fault.New(fault.NotFound, "There is no file at %s. A relative path starts from %s.", file.Path, a.Folder(ctx))
	case !file.IsFile():
		return fault.New(fault.BadInput, "%s is not an ordinary file. Name each file.", file.Path)
	}
	return nil
}

func (a *Access) inspect(ctx context.Context, file Entry) (start []byte, why concern, err error) {
	if err := a.NeedFile(ctx, file); err != nil {
		return nil, "", err
	}
	places, err := a.where(ctx)
	if err != nil {
		return nil, "", err
	}
	if start, err = a.piece(ctx, file, 0, StartBytes); err != nil {
		return nil, "", err
	}
	why = a.judge(places, file.Resolved(), false)
	if why == "" && !places.GetCommandLine() && !holds(places.GetSpill(), file.Resolved()) && keyText.Match(start) {
		why = keyFile
	}
	return start, why, nil
}

func (a *Access) piece(ctx context.Context, file Entry, offset int64, length int) ([]byte, error) {
	read := &wire.ReadPiece{Path: file.Resolved(), Offset: float64(offset), Length: uint32(length)}
	answer, err := a.ask(ctx, &wire.DiskRequest{Op: &wire.DiskRequest_Read{Read: read}})
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "Cannot read %s: %v", file.Path, err)
	}
	return answer.GetPiece(), nil
}

func (a *Access) content(ctx context.Context, file Entry) io.Reader {
	var offset int64
	read := func(buffer []byte) (int, error) {
		piece, err := a.piece(ctx, file, offset, min(len(buffer), pieceBytes))
		if err == nil && len(piece) == 0 {
			err = io.EOF
		}
		offset += int64(len(piece))
		return copy(buffer, piece), err
	}
	return bufio.NewReaderSize(readerFunc(read), int(min(max(file.Size(), StartBytes), pieceBytes)))
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
