package markdown

import (
	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
)

// bookmarkSign is a Unicode noncharacter that holds the bookmark's place until the Markdown is complete.
const bookmarkSign = "\ufdd0"

// Text nodes have no use for attributes, so having any serves as the flag.
var bookmarkFlag = []html.Attribute{{Key: "bookmark"}}

// Bookmark makes Render report where target starts. It flags all text from there to the end of root,
// so the place is still known if target itself is removed, as empty anchors are.
func Bookmark(root, target *html.Node) {
	reached := false
	for n := range root.Descendants() {
		reached = reached || n == target
		if reached && n.Type == html.TextNode {
			n.Attr = bookmarkFlag
		}
	}
}

func isBookmarked(n *html.Node) bool { return len(n.Attr) > 0 && htmltree.IsText(n) }

// setText replaces the content of n, and passes on a bookmark.
func setText(n *html.Node, text string) {
	content := htmltree.NewText(text)
	if htmltree.Find(n, isBookmarked) != nil {
		content.Attr = bookmarkFlag
	}
	n.FirstChild, n.LastChild = nil, nil
	n.AppendChild(content)
}
