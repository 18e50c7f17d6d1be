package notebook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"tabwire/host/internal/document"
	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/document/markdown"
	"tabwire/host/internal/lazy"
)

type output struct {
	Type                string `json:"output_type"`
	Text, Ename, Evalue lines
	Traceback           []string
	Data                map[string]json.RawMessage
	// Version 3 has these in place of Data.
	HTML, Latex, PNG, JPEG, SVG lines
}

var (
	terminalCode = lazy.Regexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[()][0-9A-B])`)
	// objectName is the text that stands in for a rich output, such as <Figure size 640x480 with 1 Axes>.
	objectName = lazy.Regexp(`^(?:<[^\n]*>)?\s*$`)
)

func outputBlocks(outputs []output) []string {
	var blocks []string
	var printed strings.Builder
	for i, o := range outputs {
		if o.Type != "stream" {
			blocks = append(blocks, o.block())
			continue
		}
		// What one loop prints arrives in many pieces.
		if printed.WriteString(string(o.Text)); i+1 == len(outputs) || outputs[i+1].Type != "stream" {
			blocks = append(blocks, terminal(printed.String()))
			printed.Reset()
		}
	}
	if blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" }); len(blocks) > 0 {
		return slices.Insert(blocks, 0, "Output:")
	}
	return nil
}

// terminal gives what a terminal would be left showing: no colours, and only the last state of a progress bar.
func terminal(printed string) string {
	shown := strings.Split(terminalCode.ReplaceAllString(printed, ""), "\n")
	for i, line := range shown {
		line = strings.TrimRight(line, "\r")
		shown[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return fenced(strings.Join(shown, "\n"), "text")
}

func (o output) as(mediaType string, older lines) string {
	var content lines
	_ = content.UnmarshalJSON(o.Data[mediaType])
	return string(cmp.Or(content, older))
}

// block gives the form of an output that says most as text.
func (o output) block() string {
	if o.Type == "error" || o.Type == "pyerr" {
		trace := terminalCode.ReplaceAllString(strings.Join(o.Traceback, "\n"), "")
		if !strings.Contains(trace, string(o.Evalue)) || trace == "" {
			trace += "\n" + string(o.Ename+": "+o.Evalue)
		}
		return terminal(trace)
	}
	plain, page := o.as("text/plain", o.Text), o.as("text/html", o.HTML)
	if words := cmp.Or(o.as("text/markdown", ""), o.as("text/latex", o.Latex)); words != "" && !strings.Contains(page, "<table") {
		return prose(words)
	}
	isPicture, isInteractive := o.PNG != "" || o.JPEG != "" || o.SVG != "", false
	for mediaType := range o.Data {
		isPicture = isPicture || strings.HasPrefix(mediaType, "image/") || mediaType == "application/pdf"
		isInteractive = isInteractive || strings.HasPrefix(mediaType, "application/vnd.")
	}
	if page != "" && (strings.Contains(page, "<table") || !isPicture && objectName.MatchString(plain)) {
		if converted := fromHTML(page); converted != "" {
			return converted
		}
	}
	mark := ""
	switch {
	case isPicture:
		mark = document.Picture("")
	case o.Data["application/json"] != nil:
		return fenced(string(o.Data["application/json"]), "json")
	case !isInteractive && page == "" && plain != "":
		return terminal(plain)
	case isInteractive || objectName.MatchString(plain) && (len(o.Data) > 1 || len(o.Data) == 1 && o.Data["text/plain"] == nil):
		mark = "(Interactive output, left out)"
	}
	if objectName.MatchString(plain) {
		return mark
	}
	return strings.TrimSpace(mark + "\n\n" + terminal(plain))
}

// fromHTML is empty for a page that shows nothing without its scripts, or that cannot be converted.
func fromHTML(page string) string {
	root, err := htmltree.Parse(page)
	if err != nil {
		return ""
	}
	markdown.Normalize(root)
	markdown.NamePictures(root)
	converted, _, _ := markdown.Render(root, nil)
	return converted
}
