package read

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestTermsAreSectionsOfAManual(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	site := rig.Loopback(t, rig.HTML(article("Manual", `<h2>Options</h2><dl>
		<dt>-n <dt>--dry-run<dd>`+prose(14)+`<h3>Note</h3><p>Nothing is sent.
		<dt id="moor"><em>tides.</em>moor(<a href="/types">berth</a>, *, lines=2)<a class="headerlink" href="#moor">¶</a><dd><p>Ties up within ninety seconds.`+prose(1)+`</dl>
		<dl><dt>Draught<dd>4 m</dl>`)))
	outline := cli.Read(t, site, "--outline").Markdown
	rig.Contains(t, outline, "\n  - -n, --dry-run (", "\n    - Note (", "\n  - `tides.moor(berth, *, lines=2)` (")
	rig.Lacks(t, outline, "Draught")
	rig.Contains(t, cli.Read(t, site, "--find", "how do I moor").Markdown, "[Options > `tides.moor(", "ninety seconds")
	if section := cli.Read(t, site+"/#moor").Markdown; !strings.HasPrefix(section, "### `tides.moor(") {
		t.Errorf("#moor starts at %.60q", section)
	}
}

func TestSelectorAndLinks(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.HTML(`<nav><a href="/a">Docks</a><a href="/b">Fuel</a></nav>`+
		article("Fees", `<p><code>f[0](x)</code> <a href="/fees"><img alt="Fee" src="f.png"> list</a><table><tr><th>Berth<th>Fee<tr class=cheap><td>4<td>12<tr><td>5<td>380</table>`)+
		`<script>document.body.insertAdjacentHTML("beforeend", "<p id=late>Added.")</script>`))
	rig.Contains(t, chrome.Read(t, site, "--no-links").Markdown, "`f[0](x)` Fee list")
	if got := chrome.Read(t, site, "--selector", "nav a", "--no-links").Markdown; strings.Join(strings.Fields(got), " ") != "Docks Fuel" {
		t.Errorf("got %q", got)
	}
	rig.Lacks(t, chrome.Read(t, site, "--selector", "tr:has(th), .cheap").Markdown, "380", "pilots")
	rig.Contains(t, chrome.Read(t, site, "--selector", "#late").Markdown, "Added.")
	chrome.Fails(t, "not_found", "matches nothing", "read", site, "--selector", "#absent")
	chrome.Fails(t, "bad_input", "not a CSS selector", "read", site, "--selector", "a[")

	tab := rig.NewOperator(t, chrome.CLI)
	tab.OK("open", site)
	rig.Lacks(t, tab.Says("Docks", "read", "--selector", "nav", "--no-links"), "pilots", "](")
}

func TestASitesOwnMarkdownIsTaken(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Accept"), "text/markdown") {
			rig.Reply(200, "text/markdown", "---\ntitle: \"Tides\"\n---\nSee [springs](springs \"Big\") and `a[0](b)`.")(w, r)
		} else {
			rig.HTML(article("As HTML", ""))(w, r)
		}
	}))
	page := chrome.Read(t, site+"/docs/tides")
	rig.Contains(t, page.Text, "# Tides", "[springs]("+site+`/docs/springs "Big")`, "`a[0](b)`")
	rig.Contains(t, chrome.Read(t, site+"/docs/tides", "--full").Title, "As HTML")
}
