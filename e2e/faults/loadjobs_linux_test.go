package faults

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// jobs are the longer calls of the load test. Each returns a text that must hold the word, and leaves the tab on /page.
var jobs = []func(agent *rig.Agent, site, folder, word string) (string, error){
	func(agent *rig.Agent, site, _, word string) (string, error) {
		return visitForWord(agent, map[string]any{"url": site + "/word.pdf?q=" + word})
	},
	func(agent *rig.Agent, site, _, word string) (string, error) {
		return visitForWord(agent, map[string]any{"url": site + "/word.docx?q=" + word})
	},
	func(agent *rig.Agent, site, _, word string) (string, error) {
		return visitForWord(agent, map[string]any{"url": site + "/manuals/" + word + "/", "site": true, "find": "word of the day"})
	},
	func(agent *rig.Agent, site, folder, word string) (string, error) {
		path := filepath.Join(folder, word+".csv")
		if text, err := agent.Browse("batch", "--bail", "open "+site+"/page?q="+word, "collect --out "+path); err != nil || !strings.Contains(text, "✓ Collected 6 rows") {
			return "", fmt.Errorf("collect gave %q: %w", text, err)
		}
		rows, err := os.ReadFile(path)
		return string(rows), err
	},
	func(agent *rig.Agent, _, folder, word string) (string, error) {
		if _, err := agent.Browse("flow", "run", filepath.Join(folder, "greet.json"), "name="+word); err != nil {
			return "", err
		}
		return agent.Browse("get", "text", "output")
	},
	func(agent *rig.Agent, _, folder, word string) (string, error) {
		path := filepath.Join(folder, word+".webm")
		text, err := agent.Browse("batch", "--bail", "record start "+path, "fill Name Ada", "record stop")
		if err == nil {
			_, err = os.Stat(path)
		}
		return text, err
	},
}

// visitForWord returns the word that a document gives, and not the one in the address that the result repeats.
func visitForWord(agent *rig.Agent, arguments map[string]any) (string, error) {
	text, err := agent.Tool("visit_page", arguments)
	return regexp.MustCompile(`day is \w+`).FindString(text), err
}

func recordGreeting(t *testing.T, chrome *rig.Chrome, site, folder string) {
	chrome.OK(t, "browser", "flow", "start")
	chrome.OK(t, "browser", "batch", "--bail", "open "+site+"/page?q=Greeting", "fill Name Grace", "click Greet")
	chrome.OK(t, "browser", "flow", "save", filepath.Join(folder, "greet.json"), "--param", "name=Grace")
	chrome.OK(t, "browser", "close")
}

// orders is one of a list's two pages.
func orders(r *http.Request) string {
	word, number := r.FormValue("q"), r.FormValue("page")
	table := "<table><tr><th>Order<th>Sum"
	for row := range 3 {
		table += fmt.Sprintf("<tr><td>%s %s%d<td>%[3]d.50", word, number, row)
	}
	if number != "" {
		return table + "</table>"
	}
	return table + `</table><a href="?page=2&q=` + word + `">Next</a>`
}

// withManuals adds a site of two pages under /manuals/WORD/, for any word.
func withManuals(rest http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", rest)
	mux.Handle("/manuals/{word}/{$}", rig.HTML(page("Manual")+`<a href="harbour">The harbour</a>`))
	mux.HandleFunc("/manuals/{word}/harbour", func(w http.ResponseWriter, r *http.Request) {
		rig.HTML(page("The word of the day is "+r.PathValue("word")))(w, r)
	})
	return mux
}

func servePDF(w http.ResponseWriter, r *http.Request) {
	content := "BT /F 10 Tf 20 100 Td (The word of the day is " + r.FormValue("q") + ".) Tj ET"
	rig.Reply(http.StatusOK, "application/pdf", fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>
%%%%EOF`, len(content), content))(w, r)
}

func serveDocument(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/vnd.openxmlformats-officedocument.wordprocessingml.document")
	file := zip.NewWriter(w)
	defer file.Close()
	for name, content := range map[string]string{
		"_rels/.rels":       `<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/></Relationships>`,
		"word/document.xml": "<document><body><p><r><t>The word of the day is " + r.FormValue("q") + ".</t></r></p></body></document>",
	} {
		if part, err := file.Create(name); err == nil {
			_, _ = io.WriteString(part, content) // the reader reports a broken file
		}
	}
}
