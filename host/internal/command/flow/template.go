package flow

import (
	"net/url"
	"regexp"
	"strings"

	"tabwire/host/internal/lazy"
)

// A template is text with holes: {{NAME}} for a parameter and, in a pattern, these two. {{\X}} is the plain text {{X}}.
const (
	anyText   = "{{*}}"
	anyNumber = "{{#}}"
)

var (
	hole        = lazy.Regexp(`\{\{([^{}]*)\}\}`)
	globEscapes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "#", `\#`)
)

// escape returns the template that stands for just this text.
func escape(text string) string { return hole.ReplaceAllString(text, `{{\$1}}`) }

// HasHole reports whether a template stands for more than one text.
func HasHole(template string) bool {
	for _, match := range hole.FindAllStringSubmatch(template, -1) {
		if !strings.HasPrefix(match[1], `\`) {
			return true
		}
	}
	return false
}

// spelling says how each part of a template is written out. With no wildcards, they are a mistake.
type spelling struct {
	plain     func(text string) string
	value     func(before, name, value string, keepsSlashes bool) (string, error)
	wildcards map[string]string
}

// expand goes through the template once, so nothing in a value is ever taken for a hole.
func (v Values) expand(template string, how spelling) (string, error) {
	var text strings.Builder
	end := 0
	for _, at := range hole.FindAllStringSubmatchIndex(template, -1) {
		text.WriteString(how.plain(template[end:at[0]]))
		end = at[1]
		inner := template[at[2]:at[3]]
		name, keepsSlashes := strings.CutSuffix(strings.TrimSpace(inner), "/")
		value, known := v[name]
		var err error
		switch {
		case strings.HasPrefix(inner, `\`):
			value = how.plain("{{" + inner[1:] + "}}")
		case how.wildcards[name] != "":
			value = how.wildcards[name]
		case name == "*" || name == "#":
			err = mistake("{{%s}} can stand only in a target or an effect.", name)
		case !known:
			err = mistake(`{{%.40s}} is not among "params" or "secrets". For the plain text, write {{\\%.40s}}.`, inner, inner)
		case how.value != nil:
			value, err = how.value(text.String(), name, value, keepsSlashes)
		default:
			value = how.plain(value)
		}
		if err != nil {
			return "", err
		}
		text.WriteString(value)
	}
	return text.String() + how.plain(template[end:]), nil
}

func asItIs(text string) string { return text }

// Text fills in a template.
func (v Values) Text(template string) (string, error) {
	return v.expand(template, spelling{plain: asItIs})
}

// URL escapes each value for its place, so that none changes the address around it. One at the very start is an address itself.
func (v Values) URL(template string) (string, error) {
	return v.expand(template, spelling{plain: asItIs, value: func(before, name, value string, keepsSlashes bool) (string, error) {
		_, route, _ := strings.Cut(before, "#")
		if before == "" {
			return value, nil
		}
		if strings.Contains(before, "?") || strings.Contains(route, "=") {
			return url.QueryEscape(value), nil
		}
		segments := []string{value}
		if keepsSlashes {
			segments = strings.Split(value, "/")
		}
		for i, segment := range segments {
			if strings.Trim(segment, ". ") == "" {
				return "", mistake("%s is empty or only dots, so it cannot be a part of an address's path.", name)
			}
			segments[i] = url.PathEscape(segment)
		}
		return strings.Join(segments, "/"), nil
	}})
}

// glob is a pattern as wire.Description takes it.
func (v Values) glob(template string) (string, error) {
	return v.expand(template, spelling{plain: globEscapes.Replace, wildcards: map[string]string{"*": "*", "#": "#"}})
}

// textPattern matches whole texts as webext/policy/pattern.ts does.
func (v Values) textPattern(template string) (*regexp.Regexp, error) {
	plain := func(text string) string { return spaces.ReplaceAllLiteralString(regexp.QuoteMeta(text), `[\s\pZ]*`) }
	source, err := v.expand(template, spelling{plain: plain, wildcards: map[string]string{"*": ".*", "#": `(?:\d[\d.,]*[km]?\+?)?`}})
	if err != nil {
		return nil, err
	}
	return regexp.Compile(`(?is)^\s*` + source + `\s*$`)
}

// urlPattern matches the addresses that have this path, in a form that JavaScript also reads.
func (v Values) urlPattern(template string) (*regexp.Regexp, error) {
	if !strings.HasPrefix(template, "/") {
		return nil, mistake(`The effect's "url" is a path, and begins with /.`)
	}
	how := spelling{plain: regexp.QuoteMeta, wildcards: map[string]string{"*": `[^/?#]*`, "#": `\d+`}}
	how.value = func(_, _, _ string, _ bool) (string, error) { return how.wildcards["*"], nil } // sites spell a value in their own ways
	source, err := v.expand(strings.TrimSuffix(template, "/"), how)
	if err != nil {
		return nil, err
	}
	source = routeStart.ReplaceAllString(source, `/?(\?[^#]*)?$1`)
	return regexp.Compile(`^[^/]*//[^/?#]*` + source + `/?([?#;].*)?$`)
}

var (
	spaces = lazy.Regexp(`[\s\pZ]+`)
	// routeStart is where an app's own path begins within the fragment.
	routeStart = lazy.Regexp(`/?(#!?/)`)
)
