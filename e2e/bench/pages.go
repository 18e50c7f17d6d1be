package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"tabwire/e2e/rig"
)

// realPages are saved pages, each with words from late in its text that a complete read must hold.
var realPages = []struct{ name, path, file, words string }{
	{"Wikipedia", "/wiki", "sites/wikipedia/rust.html.gz", "Rust Foundation"},
	{"docs page", "/docs", "corpus/mixed/2859.html.gz", "Optimization"},
}

const formPage = `<!doctype html><title>Form</title><label>Name <input id="name"></label>
	<button id="add" onclick="count.value++">Add</button> <output id="count">0</output>`

func sitePages() (rig.Paths, error) {
	pages := rig.Paths{"/form": rig.HTML(formPage), "/table": rig.HTML(longTable(2000))}
	for _, page := range realPages {
		html, err := readGzip(filepath.Join(*corpusFolder, page.file))
		if err != nil {
			return nil, fmt.Errorf("%w; name the folder with `make bench CORPUS=path`", err)
		}
		pages[page.path] = rig.HTML(html)
		if page.path == "/wiki" {
			pages["/large"] = rig.HTML(grown(html, 5<<20))
		}
	}
	return pages, nil
}

// grown repeats the inside of a page's <main> until the page has at least size bytes.
func grown(html string, size int) string {
	start, end := strings.Index(html, "<main"), strings.LastIndex(html, "</main>")
	start += strings.IndexByte(html[start:], '>') + 1
	return html[:end] + strings.Repeat(html[start:end], (size-len(html))/(end-start)+1) + html[end:]
}

func longTable(rows int) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Orders</title><main><table><tr><th>Pick<th>Order<th>Customer<th>Total<th>Actions`)
	for row := range rows {
		fmt.Fprintf(&page, `<tr><td><input type="checkbox"><td><a href="/orders/%[1]d">Order %[1]d</a><td>Customer %d<td>%d.50<td><button>Edit</button>`, row, row%97, row*7)
	}
	return page.String() + "</table></main>"
}
