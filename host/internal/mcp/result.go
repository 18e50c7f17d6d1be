package mcp

import (
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/picture"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

// safeBytes is where Codex starts to cut out the middle of a result. Gemini CLI and Claude Code take at least as much.
const safeBytes = 40_000

// outcome is the result of a job that has ended.
func outcome(j *job) *sdk.CallToolResult {
	if !j.readOnly && fault.Is(j.err, fault.Cancelled) {
		return failure(j.tool, fault.New(fault.Cancelled, "%v\nPart of it may have happened; look at the page before you repeat it.", j.err))
	}
	if j.err != nil {
		return failure(j.tool, j.err)
	}
	words := j.result.GetText()
	content := []sdk.Content{&sdk.TextContent{Text: words}}
	for _, image := range j.result.GetImages() {
		content = append(content, fitted(image)...)
	}
	// Our offset for the rest of a page would lead past what the client has cut out.
	if j.readOnly && len(words) > safeBytes {
		fitting := utf8.RuneCountInString(words[:safeBytes*9/10]) / 1000 * 1000
		content = append(content, &sdk.TextContent{Text: fmt.Sprintf(
			"Some clients cut a result this long. If yours has marked a cut above, ask again for at most %d characters (maxChars).", fitting)})
	}
	return &sdk.CallToolResult{Content: content}
}

// fitted shrinks a large image. A client that passes one on unchanged has every later request of its conversation refused.
func fitted(image *wire.Image) []sdk.Content {
	switch smaller, err := picture.Shrink(image.GetData()); {
	case err != nil:
		return []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf("The image is left out: it is too large for a model, and cannot be shrunk (%v).", err)}}
	case smaller != nil:
		return []sdk.Content{
			&sdk.TextContent{Text: fmt.Sprintf("The image is reduced to %d×%d pixels.", smaller.Width, smaller.Height)},
			&sdk.ImageContent{MIMEType: smaller.MediaType, Data: smaller.Data},
		}
	}
	return []sdk.Content{&sdk.ImageContent{MIMEType: image.GetMediaType(), Data: image.GetData()}}
}

// failure is a result, not a protocol error, so that the model reads it.
func failure(tool string, err error) *sdk.CallToolResult {
	return notDone("%s failed (%s): %v", tool, fault.CodeOf(err), err)
}

func notDone(format string, args ...any) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

func unfinished(j *job) *sdk.CallToolResult {
	return notDone("%s is still running, and has neither failed nor finished. %s"+
		"Repeat the call with the same arguments to get its result: that waits for this run, and does nothing twice.", j.tool, state(j))
}

func heldBack(earlier *job) *sdk.CallToolResult {
	return notDone("This call was not run, because the earlier %s is still running. %s"+
		"Repeat that call to wait for its result. To stop it instead, send this call again.", name(earlier), state(earlier))
}

func endedMeanwhile(earlier *job) *sdk.CallToolResult {
	result := after([]string{fmt.Sprintf("This call was not run; send it again if you still need it. "+
		"The earlier %s has ended meanwhile, with this result:", name(earlier))}, outcome(earlier))
	result.IsError = true
	return result
}

func stoppedNote(earlier *job) string {
	result := outcome(earlier).Content[0].(*sdk.TextContent).Text
	return fmt.Sprintf("The earlier %s was told to stop, and ended so:\n%s\nThe result of this call follows.", name(earlier), result)
}

// name leaves out most of a long batch.
func name(j *job) string { return j.tool + " " + text.Clip(j.arguments, 200) }

// state marks the progress as untrusted, since it may quote a page.
func state(j *job) string {
	progress := j.lastProgress()
	if progress == "" {
		return ""
	}
	return "Its last report, to pass on if it waits for the user: " + text.UntrustedInline("progress", text.Clip(progress, 300)) + " "
}

// after puts notes before a result.
func after(notes []string, result *sdk.CallToolResult) *sdk.CallToolResult {
	if len(notes) > 0 {
		result.Content = append([]sdk.Content{&sdk.TextContent{Text: strings.Join(notes, "\n")}}, result.Content...)
	}
	return result
}
