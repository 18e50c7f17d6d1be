package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"

	"golang.org/x/term"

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
		_, err := fmt.Fprintln(a.stdout, result.GetText())
		return err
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
