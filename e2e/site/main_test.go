// Package site tests `read --site`, through the browser and without one.
package site

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"tabwire/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// answer is the JSON of a search of a site.
type answer struct {
	Text, Markdown, Stopped                                       string
	PagesRead, PagesUnread, PagesFailed, LinksSkipped, AgeSeconds int
	Complete                                                      bool
	Passages                                                      []struct {
		URL, Text string
		Offset    int
	}
	Outline []struct {
		URL, Title string
		Read       bool
	}
}

// search runs in an agent session named after the test, unless the arguments name another.
func search(t *testing.T, cli *rig.CLI, url string, args ...string) (got answer) {
	t.Helper()
	printed := cli.OK(t, slices.Concat([]string{"read", url, "--site", "--json", "--session", strings.ReplaceAll(t.Name(), "/", "-")}, args)...)
	if err := json.Unmarshal([]byte(printed), &got); err != nil {
		t.Fatalf("%v in %s", err, printed)
	}
	return got
}

// onBothRoutes runs a test with the browser and with plain HTTP, which follow redirects in different ways.
func onBothRoutes(t *testing.T, test func(*testing.T, *rig.CLI)) {
	t.Run("browser", func(t *testing.T) { test(t, rig.Shared(t).CLI) })
	t.Run("http", func(t *testing.T) { test(t, rig.WithoutBrowser(t)) })
}

// logged is a site that remembers what was asked of it.
type logged struct {
	http.Handler
	mu    sync.Mutex
	asked []string
}

func (l *logged) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	l.asked = append(l.asked, r.URL.RequestURI())
	l.mu.Unlock()
	l.Handler.ServeHTTP(w, r)
}

// count returns how many requests had the part in their address.
func (l *logged) count(part string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(l.asked), func(asked string) bool { return !strings.Contains(asked, part) }))
}

// markup is a page with a sentence of its own, and a menu of links that are each an address and then a label.
func markup(title, sentence string, links ...string) string {
	var menu strings.Builder
	for _, link := range links {
		address, label, _ := strings.Cut(link, " ")
		fmt.Fprintf(&menu, `<li><a href="%s">%s</a>`, address, label)
	}
	return fmt.Sprintf("<title>%s</title><nav><ul>%s</ul></nav><main><h1>%[1]s</h1><p>%[3]s<p>%[4]s</main>",
		title, &menu, sentence, strings.Repeat("The harbour office keeps this handbook for all who use the quay. ", 10))
}

func page(title, sentence string, links ...string) http.HandlerFunc {
	return rig.HTML(markup(title, sentence, links...))
}

func redirect(target string) http.HandlerFunc {
	return http.RedirectHandler(target, http.StatusFound).ServeHTTP
}

// chapters is a site whose front page links to /docs/p1 and so on.
func chapters(count int) rig.Paths {
	site := rig.Paths{}
	var links []string
	for i := 1; i <= count; i++ {
		site[fmt.Sprint("/docs/p", i)] = page(fmt.Sprint("Chapter ", i), fmt.Sprintf("Berth b%d is free.", i))
		links = append(links, fmt.Sprintf("p%d Chapter %[1]d", i))
	}
	site["/docs/"] = page("Handbook", "Welcome.", links...)
	return site
}
