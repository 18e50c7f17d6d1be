package command

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
)

const asServedNote = "A line “as served” is the file's own unless @import or a plugin has changed the file. Vite's css.devSourcemap gives exact lines."

// styleRule is a declaration that wins one or more of an element's properties.
type styleRule struct {
	Kind          string   `json:"kind"`
	Declaration   string   `json:"declaration,omitempty"`
	Selector      string   `json:"selector,omitempty"`
	Within        []string `json:"within,omitempty"`
	Properties    []string `json:"properties,omitempty"`
	Longhands     []string `json:"longhands"`
	InheritedFrom string   `json:"inheritedFrom,omitempty"`
	File          string   `json:"file,omitempty"`
	Line          uint32   `json:"line,omitempty"`
	AsServed      bool     `json:"asServed,omitempty"`
}

type styleRules []styleRule

func styleRulesOf(sent []*wire.StyleRule) styleRules {
	rules := styleRules{}
	for _, r := range sent {
		rules = append(rules, styleRule{
			r.GetKind(), r.GetDeclaration(), r.GetSelector(), r.GetWithin(), r.GetProperties(), r.GetLonghands(),
			r.GetInheritedFrom(), r.GetFile(), r.GetLine(), r.GetAsServed(),
		})
	}
	return rules
}

func (r styleRule) place() string {
	switch {
	case r.Kind == "inline":
		return "style attribute"
	case r.Kind == "attribute":
		return "an attribute of the element"
	case r.Kind == "browser":
		return "browser default"
	case r.Line == 0:
		return cmp.Or(r.File, "a sheet that a script made")
	case r.AsServed:
		return fmt.Sprintf("%s:%d as served", r.File, r.Line)
	}
	return fmt.Sprintf("%s:%d", r.File, r.Line)
}

func (r styleRule) String() string {
	if r.Declaration == "" {
		return "a running " + r.Kind
	}
	rule := r.Declaration
	if r.Selector != "" {
		rule = r.Selector + " { " + rule + strings.Repeat(" }", 1+strings.Count(r.Selector, " { "))
	}
	notes := append([]string{r.place()}, r.Within...)
	if r.InheritedFrom != "" {
		notes = append(notes, "inherited from "+r.InheritedFrom)
	}
	return rule + " (" + strings.Join(notes, ", ") + ")"
}

// lines has one for each of the page's declarations, led by what it wins. The browser's own share the last.
func (rules styleRules) lines() []string {
	var lines, defaults []string
	for _, rule := range rules {
		won := rule.Properties
		if len(won) == 0 {
			won = rule.Longhands
			if name, _, found := strings.Cut(rule.Declaration, ":"); found && len(won) > 1 {
				won = []string{name}
			}
		}
		if rule.Kind == "browser" {
			defaults = append(defaults, rule.Properties...)
		} else {
			lines = append(lines, "  "+strings.Join(rules.precise(rule, won), ", ")+" ← "+rule.String())
		}
	}
	if slices.Sort(defaults); len(defaults) > 0 {
		lines = append(lines, "  "+strings.Join(rules.defaultsAmong(slices.Compact(defaults)), ", ")+" ← browser default")
	}
	return lines
}

// precise names the rule's longhands where it shares a shorthand with another winner.
func (rules styleRules) precise(rule styleRule, won []string) []string {
	for _, name := range rule.Properties {
		if len(rules.winning(name)) > 1 {
			return rule.Longhands
		}
	}
	return won
}

func (rules styleRules) defaultsAmong(names []string) []string {
	for i, name := range names {
		if slices.ContainsFunc(rules.winning(name), func(r styleRule) bool { return r.Kind != "browser" }) {
			names[i] = "the rest of " + name
		}
	}
	return names
}

func (rules styleRules) winning(name string) styleRules {
	return slices.DeleteFunc(slices.Clone(rules), func(r styleRule) bool { return !slices.Contains(r.Properties, name) })
}

// note explains what the lines cannot.
func (rules styleRules) note() string {
	if slices.ContainsFunc(rules, func(r styleRule) bool { return r.AsServed }) {
		return asServedNote
	}
	return ""
}

// elementStyles is the result of `get styles`.
type elementStyles struct {
	styles *wire.ElementStyles
	note   string
}

func (s elementStyles) Output() *Output {
	values, rules := textsByName(s.styles.GetEntries()), styleRulesOf(s.styles.GetRules())
	output := &Output{
		Page:   wording.Lines(propertyLines(values), section("Winning rules", wording.Lines(rules.lines()...))),
		Footer: wording.Lines(s.note, rules.note()),
		Data:   object{"styles": values, "rules": rules},
	}
	if output.Footer != "" {
		output.Data["note"] = output.Footer
	}
	return output
}
