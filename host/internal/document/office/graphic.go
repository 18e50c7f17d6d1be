package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/document/cellformat"
)

const leftOutNote = `Some content could not be read, and is marked "left out" where it stands.`

// leftOut returns the mark for something that cannot be read, and notes that there are such marks.
func (f *file) leftOut(what string) string {
	f.note(leftOutNote)
	return "(" + what + ", left out)"
}

func descriptionOf(properties *element) string {
	return cmp.Or(properties.Attr("descr"), properties.Attr("title"))
}

// graphic adds e if it refers to a chart or to SmartArt.
func (p *part) graphic(to *html.Node, e *element) bool {
	switch e.Name {
	case "chart":
		p.chart(to, p.xml(p.target(e)))
	case "relIds":
		p.diagram(to, p.xml(p.targets[e.Attr("dm")]))
	default:
		return false
	}
	return true
}

// diagram lists SmartArt's words as its text pane does, each point under its parent.
func (f *file) diagram(to *html.Node, model *element) {
	f.say(f.add(to, "p"), "(Diagram)")
	points, children := map[string]*element{}, map[string][]*element{}
	for point := range model.Child("ptLst").All("pt") {
		points[point.Attr("modelId")] = point
	}
	for link := range model.Child("cxnLst").All("cxn") {
		if kind := link.Attr("type"); kind == "" || kind == "parOf" {
			children[link.Attr("srcId")] = append(children[link.Attr("srcId")], link)
		}
	}
	var list lists
	var visit func(id string, level int)
	visit = func(id string, level int) {
		point := points[id]
		if point == nil {
			return
		}
		delete(points, id)
		if words := wordsOf(point.Child("t")); words != "" {
			f.say(list.item(f, to, min(level, listLevels), ""), words)
		}
		slices.SortStableFunc(children[id], func(a, b *element) int { return a.Int("srcOrd", 0) - b.Int("srcOrd", 0) })
		for _, link := range children[id] {
			visit(link.Attr("destId"), level+1)
		}
	}
	for point := range model.Child("ptLst").All("pt") {
		visit(point.Attr("modelId"), 0)
	}
}

// chart gives the values that the file stores with a chart. Series with the same categories share a table.
func (f *file) chart(to *html.Node, space *element) {
	chart := space.Child("chart")
	caption := "Chart"
	if title := chartText(chart.Child("title", "tx")); title != "" {
		caption += ": " + title
	}
	for _, title := range chart.Child("plotArea").Below("title") {
		if words := chartText(title.Child("tx")); words != "" {
			caption += "; axis: " + words
		}
	}
	var tables [][][]string
	var previous map[int]string
	var indexes []int
	for i, series := range chart.Below("ser") {
		values := f.points(cmp.Or(series.Child("val"), series.Child("yVal")))
		categories := f.points(cmp.Or(series.Child("cat"), series.Child("xVal")))
		if len(values) == 0 {
			continue
		}
		all := maps.Clone(categories)
		maps.Copy(all, values)
		if own := slices.Sorted(maps.Keys(all)); !slices.Equal(own, indexes) || !maps.Equal(categories, previous) {
			previous, indexes = categories, own
			table := [][]string{{""}}
			for _, index := range indexes {
				table = append(table, []string{cmp.Or(categories[index], strconv.Itoa(index+1))})
			}
			tables = append(tables, table)
		}
		table := tables[len(tables)-1]
		table[0] = append(table[0], cmp.Or(chartText(series.Child("tx")), "Series "+strconv.Itoa(i+1)))
		for row, index := range indexes {
			table[row+1] = append(table[row+1], values[index])
		}
	}
	if len(tables) == 0 {
		f.say(f.add(to, "p"), f.leftOut(caption+"; its values"))
		return
	}
	f.say(f.add(to, "p"), "("+caption+")")
	for _, table := range tables {
		f.textTable(to, table)
	}
}

func chartText(tx *element) string { return cmp.Or(wordsOf(tx), tx.Find("v").Text()) }

// points returns a series' values or categories by their index.
func (f *file) points(source *element) map[int]string {
	format, points := cellformat.Parse(source.Find("formatCode").Text()), map[int]string{}
	for _, point := range source.Below("pt") {
		value, index := point.Child("v").Text(), point.Int("idx", 0)
		if number, err := strconv.ParseFloat(value, 64); err == nil && source.Child("strRef") == nil {
			value = format.Number(number, f.date1904)
		}
		// Categories on several levels come innermost first.
		if f.afford(len(value) + len(points[index])) {
			points[index] = strings.TrimSuffix(value+" / "+points[index], " / ")
		}
	}
	return points
}
