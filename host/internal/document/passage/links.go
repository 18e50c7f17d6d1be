package passage

import (
	"net/url"
	"strings"

	"tabwire/host/internal/lazy"
)

// codeOrLink matches a span of code first, since `f[0](x)` is no link.
var codeOrLink = lazy.Regexp("``(?:[^`]|`[^`])+``|\\\\.|`[^`\n]+`|" + `!?\[((?:\\.|` + "`[^`\n]+`" + `|[^\[\]\\]|!\[[^\]]*\]\([^)]*\))*)\]\(((?:\\.|[^()\\]|\([^()]*\))*)\)`)

// WithoutLinks reduces links to their text and images to their descriptions. Code is left as it is.
func WithoutLinks(md string) string {
	return rewriteLinks(md, func(_, label, _ string) string { return WithoutLinks(label) })
}

// ResolveLinks makes the addresses of links and images absolute.
func ResolveLinks(md string, base *url.URL) string {
	return rewriteLinks(md, func(link, _, target string) string {
		reference, _, _ := strings.Cut(target, " ") // a title may follow
		resolved, err := base.Parse(reference)
		if err != nil || reference == "" || strings.ContainsAny(reference, ":<") {
			return link
		}
		return strings.TrimSuffix(link, target+")") + resolved.String() + target[len(reference):] + ")"
	})
}

func rewriteLinks(md string, rewrite func(link, label, target string) string) string {
	replace := func(match string) string {
		if match[0] == '`' || match[0] == '\\' {
			return match
		}
		parts := codeOrLink.FindStringSubmatch(match)
		return rewrite(match, parts[1], parts[2])
	}
	var out strings.Builder
	for rest := md; rest != ""; {
		part := lineAt(rest, 0)
		switch opened, isFence := openFence(part); {
		case isFence:
			part = rest[:opened.read(rest, 0).end]
			out.WriteString(part)
		case strings.Contains(part, "]("):
			out.WriteString(codeOrLink.ReplaceAllStringFunc(part, replace))
		default:
			out.WriteString(part)
		}
		rest = rest[len(part):]
	}
	return out.String()
}
