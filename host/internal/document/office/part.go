package office

import (
	"path"

	"tabwire/host/internal/document/archive"
)

// part is a part of the file, with the relationships by which it names other parts and addresses.
type part struct {
	*file
	name    string
	targets map[string]string   // by id
	byKind  map[string][]string // by the last word of the relationship's type
}

func (f *file) part(name string) *part {
	p := &part{file: f, name: name, targets: map[string]string{}, byKind: map[string][]string{}}
	folder, base := path.Split(name)
	if list := folder + "_rels/" + base + ".rels"; f.archive.Has(list) {
		for relationship := range f.xml(list).All("Relationship") {
			target, kind := relationship.Attr("Target"), path.Base(relationship.Attr("Type"))
			if relationship.Attr("TargetMode") != "External" {
				if kind == "hyperlink" {
					continue
				}
				target = archive.Resolve(name, target)
			}
			p.targets[relationship.Attr("Id")] = target
			p.byKind[kind] = append(p.byKind[kind], target)
		}
	}
	return p
}

// related returns the first part of a kind, or "".
func (p *part) related(kind string) string {
	if names := p.byKind[kind]; len(names) > 0 {
		return names[0]
	}
	return ""
}

// optional is related for a part that holds no text of its own, which some writers name and leave out.
func (p *part) optional(kind string) string {
	if name := p.related(kind); p.archive.Has(name) {
		return name
	}
	return ""
}

// target returns what e's r:id names, or "".
func (p *part) target(e *element) string { return p.targets[e.PrefixedAttr("id")] }

// chosen returns the one branch of an mc:AlternateContent to read, since each holds the same content. Any other element is itself.
func chosen(e *element) *element {
	if e.Name == "AlternateContent" && len(e.Children) > 0 {
		return e.Children[0]
	}
	return e
}
