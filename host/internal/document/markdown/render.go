package markdown

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/collapse"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/marker"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// codeNewline stands for a newline in code until the end, out of reach of the rules that trim blank lines.
const codeNewline = marker.MarkerCodeBlockNewline

func newConverter() *converter.Converter {
	return converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(rules{}, commonmark.NewCommonmarkPlugin(commonmark.WithHorizontalRule("---"), commonmark.WithListEndComment(false))),
	)
}

// rules takes the place of the library's base plugin, which writes every < and > as an entity.
type rules struct{}

// Name is the one that the commonmark plugin insists on.
func (rules) Name() string { return "base" }

func (rules) Init(conv *converter.Converter) error {
	conv.Register.PreRenderer(func(_ converter.Context, root *html.Node) { collapseSpace(root) }, converter.PriorityEarly)
	conv.Register.PreRenderer(func(_ converter.Context, root *html.Node) { finishText(root) }, converter.PriorityLate)
	conv.Register.Renderer(render, converter.PriorityEarly)
	conv.Register.PostRenderer(func(_ converter.Context, text []byte) []byte { return tidy(text) }, converter.PriorityStandard)
	return nil
}

func isBlock(n *html.Node) bool {
	return htmltree.IsBlock(n) || htmltree.Tag(n) == fenceTag || htmltree.Tag(n) == noteTag
}

func isContent(n *html.Node) bool { return htmltree.IsText(n) || htmltree.Tag(n) == literalTag }

func collapseSpace(root *html.Node) {
	joinTexts(root)
	for n := range root.Descendants() {
		joinTexts(n)
	}
	collapse.Collapse(root, &collapse.DomFuncs{
		IsBlockNode: isBlock,
		IsVoidNode:  func(n *html.Node) bool { return htmltree.Tag(n) == literalTag },
	})
}

// render leaves emphasis, line breaks and rules to the commonmark plugin.
func render(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	switch n.Data {
	case literalTag:
		put(w, htmltree.Attr(n, "text"))
	case fenceTag:
		put(w, "\n\n", strings.ReplaceAll(htmltree.Attr(n, "text"), "\n", string(codeNewline)), "\n\n")
	case "a":
		renderLink(w, string(rendered(ctx, n)), htmltree.Attr(n, "href"))
	case "del":
		put(w, "~~", string(rendered(ctx, n)), "~~")
	case "h1", "h2", "h3", "h4", "h5", "h6":
		renderHeading(w, int(n.Data[1]-'0'), string(rendered(ctx, n)))
	case "ul", "ol":
		renderList(ctx, w, n)
	case "blockquote":
		renderIndented(w, rendered(ctx, n), "> ", "> ")
	case noteTag:
		renderIndented(w, rendered(ctx, n), "[^"+htmltree.Attr(n, "label")+"]: ", "    ")
	case "table":
		renderTable(ctx, w, n)
	default:
		return converter.RenderTryNext
	}
	return converter.RenderSuccess
}

// put writes to one of the converter's buffers, which cannot fail.
func put(w converter.Writer, texts ...string) {
	for _, text := range texts {
		_, _ = w.WriteString(text)
	}
}

func rendered(ctx converter.Context, n *html.Node) []byte {
	var content bytes.Buffer
	ctx.RenderChildNodes(ctx, &content, n)
	return content.Bytes()
}

func renderLink(w converter.Writer, text, address string) {
	plain, bookmarked := strings.CutPrefix(text, bookmarkSign)
	if plain != address || !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") {
		put(w, "[", text, "](", address, ")")
		return
	}
	if bookmarked {
		put(w, bookmarkSign)
	}
	put(w, "<", address, ">")
}

func renderHeading(w converter.Writer, level int, text string) {
	if text = strings.TrimSpace(text); text == "" {
		put(w, "\n\n")
		return
	}
	// Hashes after a space would be read as the heading's closing marks.
	if rest := strings.TrimRight(text, "#"); rest != text && (rest == "" || rest == bookmarkSign || strings.HasSuffix(rest, " ")) {
		text = rest + `\` + text[len(rest):]
	}
	put(w, "\n\n", strings.Repeat("#", level), " ", text, "\n\n")
}

// labelled puts an item's letter before its content, since Markdown counts only in digits.
func labelled(item *html.Node, content []byte) []byte {
	label := htmltree.Attr(item, "label")
	if label == "" {
		return content
	}
	space := " "
	if first := item.FirstChild; isBlock(first) && first.Data != "p" {
		space = "\n\n"
	}
	return append([]byte(label+space), content...)
}

func renderList(ctx converter.Context, w converter.Writer, list *html.Node) {
	number := 0
	tight := list.Parent.Data == "li" && (list.PrevSibling == nil || !isBlock(list.PrevSibling))
	first := true
	for item := range list.ChildNodes() {
		bullet := "- "
		if list.Data == "ol" {
			number++
			if value, err := strconv.Atoi(htmltree.Attr(item, "value")); err == nil {
				number = value
			}
			bullet = strconv.Itoa(number) + ". "
		}
		if content := tidy(rendered(ctx, item)); len(content) > 0 {
			content = labelled(item, content)
			// A list may follow the text of its parent item at once, unless it starts at another number than 1.
			if first && (!tight || bullet != "- " && bullet != "1. ") {
				put(w, "\n")
			}
			first = false
			put(w, "\n")
			indent(w, content, bullet, strings.Repeat(" ", len(bullet)))
		}
	}
	put(w, "\n\n")
}

func renderIndented(w converter.Writer, content []byte, first, rest string) {
	put(w, "\n\n")
	if content = tidy(content); len(content) > 0 {
		indent(w, content, first, rest)
		put(w, "\n\n")
	}
}

// indent writes content with a prefix on its first line and another on the rest, those of code included.
func indent(w converter.Writer, content []byte, first, rest string) {
	put(w, first)
	text := string(content)
	for {
		end := strings.IndexFunc(text, func(r rune) bool { return r == '\n' || r == codeNewline })
		if end < 0 {
			put(w, text)
			return
		}
		if text[end] == '\n' {
			end++
		} else {
			end += len(string(codeNewline))
		}
		put(w, text[:end])
		if text = text[end:]; strings.HasPrefix(text, "\n") || strings.HasPrefix(text, string(codeNewline)) {
			put(w, strings.TrimRight(rest, " "))
		} else {
			put(w, rest)
		}
	}
}

// tidy leaves one blank line between blocks, and no line break at a block's end. It works in place.
func tidy(text []byte) []byte {
	out := text[:0]
	blank := false
	for line := range bytes.Lines(text) {
		if len(bytes.TrimSpace(line)) == 0 {
			blank = true
			continue
		}
		if blank && len(out) > 0 {
			out = append(bytes.TrimRight(out, " \n"), "\n\n"...)
		}
		out, blank = append(out, line...), false
	}
	return bytes.TrimSpace(out)
}
