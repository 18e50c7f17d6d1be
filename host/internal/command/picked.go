package command

import (
	"cmp"
	"fmt"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/vue"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/text"
)

// picked is the result of a pick.
type picked struct {
	*wire.Picked
	elements []*pickedElement
	// tab is empty if no element has a ref.
	tab, note string
}

type pickedElement struct {
	*wire.PickedElement
	source      *wire.ElementSource
	rules       styleRules
	unstyled    bool
	file        artifact.File
	image       *wire.Image
	pictureNote string
	missing     []string
}

func (p *picked) Output() *Output {
	output := &Output{Text: "Picked in the browser: " + text.Plural(len(p.elements), "element"), Source: p.GetUrl()}
	if p.tab != "" {
		output.Text += " in tab " + p.tab
	}
	// The note is the user's own, so it stands outside the mark.
	if remark := strings.TrimSpace(p.GetRemark()); remark != "" {
		output.Text += "\nThe user's note: " + remark
	}
	lines, entries := []string{"Page: " + wording.URL(p.GetUrl())}, []object{}
	var rules styleRules
	for i, element := range p.elements {
		rules = append(rules, element.rules...)
		lines, entries = append(lines, element.lines(i+1)), append(entries, element.data())
		if element.file.Path != "" {
			output.Listed = append(output.Listed, element.file)
		}
		if element.image != nil {
			output.Images = append(output.Images, element.image)
		}
	}
	// The rules come last, so that a cut to the budget leaves every element.
	for i, element := range p.elements {
		lines = append(lines, section(fmt.Sprint("Rules of ", i+1), wording.Lines(element.rules.lines()...)))
	}
	output.Footer = wording.Lines(rules.note(), p.note)
	output.Page = wording.Lines(lines...)
	output.Data = object{"userNote": p.GetRemark(), "url": p.GetUrl(), "elements": entries}
	if p.note != "" {
		output.Data["note"] = p.note
	}
	return output
}

func (e *pickedElement) lines(number int) string {
	head := fmt.Sprintf("%d. %s", number, cmp.Or(e.GetSubject(), "An element"))
	if e.GetRef() == 0 {
		head += " has no ref: " + e.GetProblem()
	} else {
		head += fmt.Sprintf(" [ref=e%d]", e.GetRef())
	}
	lines := []string{head}
	if e.GetUrl() != "" {
		lines = append(lines, "Frame: "+wording.URL(e.GetUrl()))
	}
	switch {
	case e.GetByPosition():
		lines = append(lines, "Selector, by position, so it breaks if its siblings move: "+e.GetSelector())
	case e.GetSelector() != "":
		lines = append(lines, "Selector: "+e.GetSelector())
	case e.GetRef() != 0:
		lines = append(lines, "No selector finds only this element.")
	}
	lines = append(lines, sourceLines(e.source)...)
	if e.file.Path != "" {
		lines = append(lines, "Picture: "+e.file.Path)
	}
	if e.pictureNote != "" {
		lines = append(lines, e.pictureNote)
	}
	if e.unstyled {
		lines = append(lines, "Rules: only the browser's defaults")
	}
	lines = append(lines, e.missing...)
	return strings.Join(lines, "\n   ")
}

func (e *pickedElement) data() object {
	data := object{"element": e.GetSubject(), "selector": e.GetSelector(), "byPosition": e.GetByPosition()}
	if e.GetRef() == 0 {
		data["missing"] = []string{"No ref: " + e.GetProblem()}
		return data
	}
	places := []object{}
	for _, place := range e.source.GetPlaces() {
		entry := object{"tag": place.GetTag(), "component": place.GetComponent(), "file": place.GetFile()}
		if place.GetLine() > 0 {
			entry["line"] = place.GetLine()
		} else {
			entry["unknown"] = place.GetUnknown()
		}
		places = append(places, entry)
	}
	data["ref"], data["frame"], data["picture"] = fmt.Sprint("e", e.GetRef()), e.GetUrl(), e.file.Path
	data["source"] = object{"framework": e.source.GetFramework(), "ancestor": e.source.GetAncestor(), "places": places}
	data["rules"], data["missing"] = e.rules, append([]string{}, e.missing...)
	return data
}

func sourceLines(source *wire.ElementSource) (lines []string) {
	switch {
	case source == nil:
		return nil
	case source.GetFramework() == "":
		return []string{"Source: not known. No development build of React, Vue or Svelte claims this element."}
	case len(source.GetPlaces()) == 0:
		return []string{"Source: not known. This is a production build of " + source.GetFramework() + "."}
	}
	label := "Source (" + source.GetFramework() + ")"
	if source.GetAncestor() != "" {
		label = "Source: not known for the element itself. That of the " + source.GetAncestor() + " around it (" + source.GetFramework() + ")"
	}
	for _, place := range source.GetPlaces() {
		line := "<" + place.GetTag() + ">"
		if place.GetComponent() != "" {
			line += " in " + place.GetComponent()
		}
		if place.GetFile() != "" {
			line += " at " + place.GetFile()
		}
		if place.GetLine() > 0 {
			line += fmt.Sprint(":", place.GetLine())
		} else {
			line += " (line not known: " + place.GetUnknown() + ")"
		}
		lines, label = append(lines, label+": "+text.OneLine(line)), "Within"
	}
	return lines
}

// findVueLine fills in the line of a place that came with its file's text, or says why it cannot be told.
func findVueLine(place *wire.SourcePlace) {
	if place.GetVue() == nil {
		return
	}
	switch lines := vue.Lines(place.GetVue()); len(lines) {
	case 0:
		place.Unknown = "no tag in the file's HTML template fits it"
	case 1:
		place.Line = uint32(lines[0])
	default:
		place.Unknown = "the tags on lines " + wording.Numbers(lines) + " all fit it"
	}
}
