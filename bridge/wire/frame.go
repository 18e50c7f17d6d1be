// Package wire is the protocol of both hops: its generated messages, their framing, and a request multiplexer.
package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protojson"
)

const (
	// maxFrameBytes is the most that Chrome sends in one piece.
	maxFrameBytes = 64 << 20
	// maxMessageBytes holds the largest PDF that we read, in base64.
	maxMessageBytes = 160 << 20
	// chunkBytes can double when it is quoted, and Chrome closes the port past 1 MiB.
	chunkBytes = 480 << 10
)

// Unknown fields come from a newer peer, and are not an error.
var decoder = protojson.UnmarshalOptions{DiscardUnknown: true}

// malformedError is a frame that was delimited properly but does not fit the schema.
type malformedError struct {
	text  []byte
	cause error
}

func (e *malformedError) Error() string { return "malformed frame: " + e.cause.Error() }

// writeMessage writes the JSON text of one frame, in chunks when it is large.
func writeMessage(w io.Writer, text []byte) error {
	if len(text) <= chunkBytes {
		return writePrefixed(w, text)
	}
	for len(text) > 0 {
		end := min(chunkBytes, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		piece, err := protojson.Marshal(&Frame{Kind: &Frame_Chunk{&Chunk{Text: string(text[:end]), Last: end == len(text)}}})
		if err != nil {
			return err
		}
		if err := writePrefixed(w, piece); err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}

func writePrefixed(w io.Writer, text []byte) error {
	prefixed := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(text)), uint32(len(text)))
	_, err := w.Write(append(prefixed, text...))
	return err
}

// readFrame returns the next whole frame, joining its chunks.
func readFrame(r io.Reader) (*Frame, error) {
	var joined []byte
	for {
		text, err := readPrefixed(r)
		if err != nil {
			return nil, err
		}
		frame, err := decode(text)
		chunk := frame.GetChunk()
		if chunk == nil {
			return frame, err
		}
		if len(joined)+len(chunk.GetText()) > maxMessageBytes {
			return nil, fmt.Errorf("%w: over %d MB in chunks", ErrTooLarge, maxMessageBytes>>20)
		}
		joined = append(joined, chunk.GetText()...)
		if chunk.GetLast() {
			return decode(joined)
		}
	}
}

func readPrefixed(r io.Reader) ([]byte, error) {
	var size uint32
	if err := binary.Read(r, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	if size > maxFrameBytes {
		return nil, fmt.Errorf("%w: a frame of %d bytes, where the limit is %d MB", ErrTooLarge, size, maxFrameBytes>>20)
	}
	// The buffer grows with what arrives, so a false length costs little.
	text := bytes.NewBuffer(make([]byte, 0, min(size, 2*chunkBytes)+bytes.MinRead))
	_, err := io.CopyN(text, r, int64(size))
	return text.Bytes(), err
}

func decode(text []byte) (*Frame, error) {
	frame := &Frame{}
	if err := decoder.Unmarshal(text, frame); err != nil {
		return nil, &malformedError{text, err}
	}
	return frame, nil
}
