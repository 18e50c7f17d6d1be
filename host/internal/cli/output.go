package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/term"
	"google.golang.org/protobuf/types/known/structpb"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// printJSON prints one line.
func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printResult prints a tool's text or, under --json, its data with the text.
func (a *app) printResult(result *wire.ToolResult) error {
	if !a.json {
		return a.printText(result)
	}
	fields := map[string]any{"ok": true, "text": result.GetText()}
	if images := result.GetImages(); len(images) > 0 {
		var encoded []map[string]any
		for _, image := range images {
			encoded = append(encoded, map[string]any{"mimeType": image.GetMediaType(), "data": image.GetData()})
		}
		fields["images"] = encoded
	}
	if details := result.GetDetails(); details != nil {
		fields["details"] = details.AsMap()
	}
	maps.Copy(fields, result.GetData().AsMap())
	return a.printJSON(fields)
}

// printText puts pictures that are in no file yet where an agent that has only a shell can open them.
func (a *app) printText(result *wire.ToolResult) error {
	if _, err := fmt.Fprintln(a.stdout, result.GetText()); err != nil || hasSavedPictures(result) {
		return err
	}
	for _, image := range result.GetImages() {
		file, err := os.CreateTemp("", "tabwire-*."+path.Base(image.GetMediaType()))
		if err != nil {
			return err
		}
		if _, err := file.Write(image.GetData()); errors.Join(err, file.Close()) != nil {
			return fmt.Errorf("cannot save a picture to %s", file.Name())
		}
		fmt.Fprintln(a.stdout, "Picture saved:", file.Name())
	}
	return nil
}

func hasSavedPictures(result *wire.ToolResult) bool {
	return slices.ContainsFunc(result.GetDetails().GetFields()["artifacts"].GetListValue().GetValues(), func(file *structpb.Value) bool {
		return strings.HasPrefix(mime.TypeByExtension(path.Ext(file.GetStructValue().GetFields()["path"].GetStringValue())), "image/")
	})
}

func (a *app) printFailure(err error) {
	failure := fault.From(err)
	if a.json && a.printJSON(map[string]any{"ok": false, "error": failure}) == nil {
		return
	}
	fmt.Fprintf(a.stderr, "tabwire: %s [%s]\n", text.Printable(failure.GetMessage()), failure.GetCode())
}

// terminalWidth returns 0 when w is not a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // 0 on failure
	return width
}

// showProgress keeps the latest progress message on one line of a terminal, until erase is called.
func (a *app) showProgress(ctx context.Context) (_ context.Context, erase func()) {
	width := terminalWidth(a.stderr)
	if width == 0 {
		return ctx, func() {}
	}
	show := func(message string) {
		fmt.Fprintf(a.stderr, "\r\x1b[K%s", text.Clip(text.PrintableLine(message), width-1))
	}
	return wire.WithProgress(ctx, show), func() { show("") }
}
