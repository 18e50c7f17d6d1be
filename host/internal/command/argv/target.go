package argv

import (
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

var (
	refPattern   = lazy.Regexp(`^(?:@?|@?ref=|\[ref=)e(\d{1,9})\]?$`)
	xpathPattern = lazy.Regexp(`^\(*\.?//|^/html\b`)
	// Playwright's additions to CSS, which models often write.
	foreignPseudo = lazy.Regexp(`:(has-text|text|text-is|contains)\(`)
)

// ParseTarget reads a target: a ref, css=, xpath= or text=, or a plain word that the page tries as CSS and as text.
func ParseTarget(typed string) (*wire.Target, error) {
	word := strings.TrimSpace(typed)
	target := &wire.Target{Given: wording.Title(word)}
	prefix, value, _ := strings.Cut(word, "=")
	switch {
	case word == "" || value == "" && (word == "css=" || word == "xpath=" || word == "text="):
		return nil, fault.New(fault.BadInput, "The target is empty. Give a ref such as @e3, a CSS selector, or text.")
	case refPattern.MatchString(word):
		number, _ := strconv.ParseUint(refPattern.FindStringSubmatch(word)[1], 10, 32) // nine digits fit
		target.By, target.Given = &wire.Target_Ref{Ref: uint32(number)}, "@e"+strconv.FormatUint(number, 10)
	case prefix == "css" && value != "":
		target.By = &wire.Target_Css{Css: value}
	case prefix == "xpath" && value != "":
		target.By = &wire.Target_Xpath{Xpath: value}
	case prefix == "text" && value != "":
		if inner := strings.Trim(value, `"'`); len(inner) == len(value)-2 && value[0] == value[len(value)-1] && inner != "" {
			value, target.Exact = inner, true
		}
		target.By = &wire.Target_Text{Text: value}
	case xpathPattern.MatchString(word):
		target.By = &wire.Target_Xpath{Xpath: word}
	case foreignPseudo.MatchString(word):
		return nil, fault.New(fault.BadInput, "%s is not CSS. Give the text itself as the target, or use `find role ROLE --name TEXT`.", target.GetGiven())
	default:
		target.By, target.Given = &wire.Target_Plain{Plain: word}, wording.Quote(target.GetGiven())
	}
	return target, nil
}

// Target reads a flag's value as a target. It is nil if the flag was not given.
func (in *Line) Target(flag string) (*wire.Target, error) {
	if !in.Has(flag) {
		return nil, nil
	}
	return in.ParseTarget(in.Flag(flag))
}

// ParseTarget reads one of the line's words as a target, unless one is bound to it.
func (in *Line) ParseTarget(word string) (*wire.Target, error) {
	if bound := in.Bound[word]; bound != nil {
		return bound, nil
	}
	return ParseTarget(word)
}

// IsXPath reports whether ParseTarget reads a word with no prefix as XPath.
func IsXPath(word string) bool { return xpathPattern.MatchString(word) }

// CSSTarget is the target that css= gives.
func CSSTarget(selector string) *wire.Target {
	return &wire.Target{Given: wording.Title("css=" + selector), By: &wire.Target_Css{Css: selector}}
}

// TextTarget is the target that text= gives. Words in quotes must match exactly.
func TextTarget(words string) (*wire.Target, error) { return ParseTarget("text=" + words) }
