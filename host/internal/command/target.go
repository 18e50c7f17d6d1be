package command

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var (
	refPattern   = regexp.MustCompile(`^(?:@?|@?ref=|\[ref=)e(\d{1,9})\]?$`)
	xpathPattern = regexp.MustCompile(`^\(*\.?//|^/html\b`)
	// Playwright's additions to CSS, which models often write.
	foreignPseudo = regexp.MustCompile(`:(has-text|text|text-is|contains)\(`)
)

// ParseTarget reads a target: a ref, css=, xpath= or text=, or a plain word that the page tries as CSS and as text.
func ParseTarget(typed string) (*wire.Target, error) {
	word := strings.TrimSpace(typed)
	target := &wire.Target{Given: shorten(word, maxTitle)}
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
		target.By, target.Given = &wire.Target_Plain{Plain: word}, quote(target.GetGiven())
	}
	return target, nil
}

// onTarget makes a command's Run from an action on its first argument.
func onTarget(act action) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		target, err := ParseTarget(c.Arg(0))
		if err != nil {
			return nil, err
		}
		return act(ctx, c, target, c.Args[1:])
	}
}

// action is a command that works on one element, which `find` can also supply.
type action func(ctx context.Context, c *Call, target *wire.Target, args []string) (*Output, error)

// flagTarget reads a flag's value as a target. It is nil if the flag was not given.
func (c *Call) flagTarget(flag string) (*wire.Target, error) {
	if !c.Has(flag) {
		return nil, nil
	}
	return ParseTarget(c.Flag(flag))
}

// named is the target as the --json payload echoes it.
func named(target *wire.Target) string {
	if plain := target.GetPlain(); plain != "" {
		return plain
	}
	return target.GetGiven()
}
