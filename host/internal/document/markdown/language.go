package markdown

import (
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/htmltree"
	"tabwire/host/internal/lazy"
)

var (
	languageClass = lazy.Regexp(`(?:^|[\s-])(?:language-|lang-|lang:|highlight-source-|highlight-text-|brush:\s*)([\w+#]+(?:-c\b)?)|(?:^|\s)(?:highlight|src)-([\w+#]+)(?:\s|$)`)
	languageName  = lazy.Regexp(`^[a-z][\w+#.-]{0,23}$`)
	noLanguage    = htmltree.NewSet("none default plain plaintext nohighlight undefined null auto en container wrapper wrap block code line lines")
	// Pandoc, highlight.js and rustdoc give the language as a class with no prefix.
	bareLanguages = htmltree.NewSet(`bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql groovy haskell
		html http ini java javascript js json jsx julia kotlin lisp lua makefile markdown matlab nginx ocaml perl php powershell
		python r ruby rust scala scheme scss sh shell sql swift toml ts tsx typescript xml yaml zig`)
)

// languageOf looks for a code block's language on its <code>, on itself, and on the wrappers just above it.
func languageOf(block *html.Node) string {
	const wrappers = 5
	n := block
	if inner := htmltree.FindTag(block, "code"); inner != nil {
		n = inner
	} else if inner := htmltree.FindTag(block, "pre"); inner != nil {
		n = inner
	}
	for above := 0; above <= wrappers && htmltree.Tag(n) != "" && n.Data != "body"; n = n.Parent {
		if language := declaredLanguage(n, above == 0); language != "" {
			return language
		}
		if n == block || above > 0 {
			above++
		}
	}
	return ""
}

func declaredLanguage(n *html.Node, inBlock bool) string {
	names := []string{htmltree.Attr(n, "data-lang"), htmltree.Attr(n, "data-language"), htmltree.Attr(n, "data-code-language")}
	class := htmltree.Attr(n, "class")
	if htmltree.ClassContains(n, "lang", "highlight-", "brush", "src-") {
		for _, match := range languageClass.FindAllStringSubmatch(class, -1) {
			names = append(names, match[1]+match[2])
		}
	}
	if inBlock {
		names = append(names, htmltree.Attr(n, "language"), htmltree.Attr(n, "lang"))
	}
	if inBlock || htmltree.ClassContains(n, "highlight", "code") {
		for name := range strings.FieldsSeq(class) {
			if bareLanguages[name] {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		name = strings.ToLower(name)
		// On a wrapper, a name such as "fr" or "pt-br" is the language of the prose.
		prose := !inBlock && !bareLanguages[name] && name != "py" && (len(name) == 2 || len(name) == 5 && name[2] == '-')
		if name != "" && !prose && !noLanguage[name] && languageName.MatchString(name) {
			return name
		}
	}
	return ""
}
