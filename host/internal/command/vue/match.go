package vue

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
)

// Lines returns the lines of the tags that can have made the node. It rules out only those that cannot, and ranks nothing.
func Lines(wanted *wire.VueTag) (lines []int) {
	nodes := wanted.GetNodes()
	if len(nodes) == 0 {
		return nil
	}
	named := false
	for _, t := range parse(wanted.GetFileText()) {
		if t.fits(nodes) {
			lines, named = append(lines, t.line), named || !t.isDynamic()
		}
	}
	// A component may be imported under any name, so a <component> that is left over proves nothing.
	if nodes[0].GetComponent() && !named {
		return nil
	}
	return slices.Compact(lines)
}

// fold makes my-card, myCard and MyCard the same.
func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

func (t *tag) isDynamic() bool { return fold(t.name) == "component" }

// isElement is true only of tags that are sure to be one element of the page.
func (t *tag) isElement() bool {
	return t.name != "template" && t.name != "slot" && atom.Lookup([]byte(t.name)) != 0
}

func (t *tag) has(directives ...string) bool {
	return slices.ContainsFunc(t.attributes, func(a html.Attribute) bool { return slices.Contains(directives, a.Key) })
}

// holder is the tag around this one, past any <template>.
func (t *tag) holder() *tag {
	outer := t.parent
	for outer.name == "template" && outer.parent != nil {
		outer = outer.parent
	}
	return outer
}

func (t *tag) fits(nodes []*wire.VueNode) bool {
	node := nodes[0]
	if !t.isNamed(node) || !t.fitsProps(node) || !t.fitsContent(node) || !t.fitsPosition(node) {
		return false
	}
	return len(nodes) == 1 || !t.holder().isElement() || t.holder().fits(nodes[1:])
}

func (t *tag) isNamed(node *wire.VueNode) bool {
	return t.isDynamic() || slices.ContainsFunc(node.GetNames(), func(name string) bool {
		return name == t.name || node.GetComponent() && !t.isElement() && fold(name) == fold(t.name)
	})
}

var (
	binding  = lazy.Regexp(`^(?::|v-bind:)([\w-]+)$`)
	listener = lazy.Regexp(`^(?:@|v-on:)([\w:-]+)$`)
	// makesNoProp has the directives that add no prop, and the attributes that Vue takes for itself.
	makesNoProp = lazy.Regexp(`^(v-(if|else|else-if|for|show|once|memo|cloak|slot.*)|#.*|:?(key|ref|is)|v-bind:(key|ref|is))$`)
	directive   = lazy.Regexp(`^(v-|[:@#.])`)
)

func (t *tag) fitsProps(node *wire.VueNode) bool {
	props := map[string]string{}
	for name, value := range node.GetProps() {
		props[fold(name)] = value
	}
	// A component's root, and what is put in a slot, may be given more props and other values.
	exact := t.holder().isElement() && !t.has("v-bind", "v-on")
	declared, complete := map[string]bool{"key": true, "ref": true, "ref_for": true, "ref_key": true}, exact
	for _, a := range t.attributes {
		name, isStatic := fold(a.Key), !directive.MatchString(a.Key)
		if !isStatic && node.GetHoisted() && !binding.MatchString(a.Key) {
			return false
		}
		if makesNoProp.MatchString(a.Key) {
			continue
		}
		if match := binding.FindStringSubmatch(a.Key); match != nil {
			name = fold(match[1])
		} else if match := listener.FindStringSubmatch(a.Key); match != nil {
			name = "on" + fold(match[1])
		} else if !isStatic {
			complete = false
			continue
		}
		declared[name] = true
		value, given := props[name]
		if !given && (exact || isStatic) || isStatic && !fitsValue(a, value, exact) {
			return false
		}
	}
	for name := range props {
		if complete && !declared[name] {
			return false
		}
	}
	return true
}

func fitsValue(written html.Attribute, value string, exact bool) bool {
	switch written.Key {
	case "class":
		classes := strings.Fields(value)
		return !slices.ContainsFunc(strings.Fields(written.Val), func(class string) bool { return !slices.Contains(classes, class) })
	case "style", "src", "srcset", "href", "poster", "xlink:href":
		// The compiler turns a style into an object, and the path of an asset into an import.
		return written.Key != "href" || !exact || strings.ContainsAny(written.Val, ".@~") || written.Val == value
	}
	return !exact || strings.Contains(written.Val, hole) || squeeze(written.Val) == squeeze(value)
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func (t *tag) fitsContent(node *wire.VueNode) bool {
	if node.Content == nil || t.isDynamic() {
		return true
	}
	if len(t.children) > 0 || node.GetHoisted() && strings.Contains(t.text, hole) {
		return false
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(t.text)), hole, ".*")
	fits, err := regexp.MatchString("^"+pattern+"$", squeeze(node.GetContent()))
	return fits || err != nil
}

func (t *tag) fitsPosition(node *wire.VueNode) bool {
	if node.Position == nil || !t.parent.isElement() {
		return true
	}
	before := t.parent.children[:slices.Index(t.parent.children, t)]
	comesAndGoes := func(other *tag) bool {
		return other.name == "template" || other.name == "slot" || other.isDynamic() || other.has("v-if", "v-else-if", "v-else", "v-for")
	}
	return slices.ContainsFunc(before, comesAndGoes) || len(before) == int(node.GetPosition())
}
