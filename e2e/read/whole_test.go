package read

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

// windowed reuses ten elements for 90 rows, of which each three in turn are equal.
const windowed = `<div id=pane style="height:300px;overflow:auto"><div id=track style="position:relative;height:3600px"></div></div><script>
	const rows = Array.from({length: 10}, () => track.appendChild(document.createElement("div")));
	(pane.onscroll = () => { const first = Math.min(80, pane.scrollTop / 40 | 0)
		for (let i = first; i < first + 10; i++) {
			rows[i % 10].style = "position:absolute;height:40px;top:" + i * 40 + "px"
			rows[i % 10].textContent = "Entry " + (i / 3 | 0) + "."
		} })()</script>`

// feed loads 20 rows at a time as its end comes into view, up to the number in its query. With no request to wait
// for, its first new batch comes after a timer.
const feed = `<ul id=list></ul><div id=foot style="height:1px"></div><script>
	let next = 0
	const add = () => { for (let i = 0; i < 20; i++) list.insertAdjacentHTML("beforeend", "<li style='height:80px'>Entry " + next++ + ".") }
	add()
	new IntersectionObserver(async ([{isIntersecting}]) => { if (!isIntersecting || next >= location.search.slice(1)) return
		await (next === 20 ? new Promise(go => setTimeout(go, 700)) : fetch("/batch"))
		add()
	}).observe(foot)</script>`

// unbegunFeed has no rows until its end comes into view, and then loads them without end.
const unbegunFeed = `<h1>Feed</h1><p style="height:2000px">Below.</p><ul id=list></ul><div id=foot style="height:1px"></div><script>
	let next = 0
	new IntersectionObserver(([{isIntersecting}]) => {
		for (let i = 0; isIntersecting && i < 25; i++) list.insertAdjacentHTML("beforeend", "<li style='height:80px'>Entry " + next++ + ".")
	}).observe(foot)</script>`

func wantEntries(t *testing.T, text string, count, repeats int) {
	t.Helper()
	found := regexp.MustCompile(`Entry (\d+)\.`).FindAllStringSubmatch(text, -1)
	for i, entry := range found {
		if entry[1] != strconv.Itoa(i/repeats) {
			t.Fatalf("row %d is %q in:\n%.2000s", i, entry[0], text)
		}
	}
	if len(found) != count {
		t.Errorf("%d rows, want %d, in:\n%.2000s", len(found), count, text)
	}
}

func TestWhatTheFetchCannotKnowGoesToATab(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, rig.Paths{
		"/routes": rig.HTML(article("Guide", `<p id=view>Home</p><script>if (location.hash === "#/fuel") view.textContent = "Diesel at noon"</script>`)),
		"/late":   rig.HTML(article("Fees", prose(70)+`<div id=fees>Loading fees…</div><script>setTimeout(() => fees.textContent = "58 euros", 400)</script>`)),
		"/manual": rig.HTML(article("Manual", `<style>p{margin:0}</style><h2 id=boats>Loading</h2><pre>Loading...</pre><script>0</script>`)),
	})
	chrome, plain := rig.Shared(t), rig.WithoutBrowser(t)
	for path, want := range map[string]string{"/routes#/fuel": "Diesel at noon", "/late": "58 euros"} {
		page := chrome.Read(t, site+path)
		rig.Contains(t, page.Markdown, want)
		rig.Lacks(t, page.Text, "No section", "artial")
		rig.Contains(t, plain.Read(t, site+path).Text, "Read without a browser")
	}
	wantRoute(t, chrome.Read(t, site+"/manual#boats"), "fetch")
}

func TestASignedInPageIsReadWithItsStyles(t *testing.T) {
	chrome := rig.Shared(t)
	const style = `<style>.off{display:none}</style>`
	site := chrome.Site(t, "billing.test", rig.Paths{
		"/help": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "1"})
			rig.HTML(article("Help", style))(w, r)
		},
		"/invoice": func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("user"); err != nil {
				http.NotFound(w, r)
				return
			}
			rig.HTML(article("Invoice", style+`<p class=off>Payment failed</p><p>Payment received</p>`))(w, r)
		},
	})
	chrome.Read(t, site+"/help")
	chrome.Grant(t, "read", "billing.test")
	page := chrome.Read(t, site+"/invoice")
	rig.Contains(t, page.Markdown, "Payment received")
	rig.Lacks(t, page.Markdown, "Payment failed")
	wantRoute(t, chrome.Read(t, site+"/help"), "fetch")
}

func TestListsAreCollectedFromTheirFirstRow(t *testing.T) {
	chrome := rig.Shared(t)
	site := rig.Loopback(t, rig.Paths{
		"/windowed": rig.HTML(article("Log", windowed)), "/batch": rig.HTML(""),
		"/feed":    rig.HTML("<!doctype html><title>Feed</title><h1>Feed</h1>" + feed),
		"/unbegun": rig.HTML("<!doctype html>" + unbegunFeed),
		"/framed":  rig.HTML(`<iframe src=/slow width=600 height=500></iframe>`),
		// It comes when the tab is awake already, and its frame still blank.
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(300 * time.Millisecond)
			rig.HTML(article("Log", windowed))(w, r)
		},
	})
	for _, c := range []struct {
		path, maxItems string
		rows, repeats  int
	}{
		{"/windowed", "", 90, 3}, {"/framed", "", 90, 3}, {"/windowed", "40", 40, 3},
		{"/feed?160", "", 160, 1}, {"/feed?9999", "60", 60, 1}, {"/unbegun", "60", 60, 1},
	} {
		args := []string{site + c.path, "--render"}
		if c.maxItems != "" {
			args = append(args, "--max-items", c.maxItems)
		}
		page := chrome.Read(t, args...)
		wantEntries(t, page.Markdown, c.rows, c.repeats)
		if c.maxItems == "" {
			rig.Lacks(t, page.Text, "artial")
		} else {
			rig.Contains(t, page.Text, "its first "+c.maxItems+" rows")
		}
	}

	chrome.OK(t, "browser", "open", site+"/windowed")
	defer chrome.OK(t, "browser", "close")
	chrome.OK(t, "browser", "eval", "pane.scrollTop = 1234")
	wantEntries(t, chrome.OK(t, "browser", "read"), 90, 3)
	rig.Contains(t, chrome.OK(t, "browser", "eval", "pane.scrollTop"), "1234")
}

func TestOnlyWhatMayBeAFeedIsScrolled(t *testing.T) {
	t.Parallel()
	story := `<div style="line-height:100px">` + prose(200) + `</div>`
	const tell = `<script>addEventListener("scr" + "oll", () => document.body.append("It was scrolled."))</script>`
	site := rig.Loopback(t, rig.Paths{
		"/tags":   rig.HTML(`<!doctype html>` + story + `<ul>` + strings.Repeat(`<li><a href=/tag>Boats</a>`, 8) + `</ul>` + tell),
		"/frame":  rig.HTML(`<!doctype html><div class=top>Top</div><div class=bar>Bar</div><div class=text>` + story + `</div><div class=bar>Bar</div><div class=end>End</div>` + tell),
		"/small":  rig.HTML(`<!doctype html>` + story + `<div>` + strings.Repeat(`See <a href=/terms>the terms</a> and <b>more</b>.<br>`, 40) + `</div>` + tell),
		"/box":    rig.HTML(`<!doctype html>` + story + `<div role=navigation><table><tr><th>Ports<tr><td colspan=2>Oban</table></div>` + tell),
		"/thread": rig.HTML(`<!doctype html><div class="post first">` + story + `</div>` + strings.Repeat(`<div class=post>A reply.</div>`, 5) + tell),
	})
	for path, mayBeFeed := range map[string]bool{"/tags": false, "/frame": false, "/box": false, "/small": false, "/thread": true} {
		page := rig.Shared(t).Read(t, site+path, "--render", "--full", "--max-chars", "0")
		if scrolled := strings.Contains(page.Markdown, "It was scrolled."); scrolled != mayBeFeed {
			t.Errorf("%s: scrolled is %v, want %v", path, scrolled, mayBeFeed)
		}
	}
}

func TestATableWhoseDataIsLate(t *testing.T) {
	t.Parallel()
	table := rig.HTML(article("Berths", prose(70)+`<table><thead><tr><th>Berth<th>Boat<tbody id=rows></table>
		<script>fetch("/" + location.search.slice(1)).then(r => r.ok ? r.text() : "").then(html => rows.innerHTML = html)</script>`))
	site := rig.Loopback(t, rig.Paths{"/": table, "/broken": rig.Reply(500, "text/plain", ""), "/slow": func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(4500 * time.Millisecond) // longer than a request that is taken for a long poll
		rig.HTML("<tr><td>Four<td>Osprey")(w, r)
	}})
	chrome := rig.Shared(t)
	page := chrome.Read(t, site+"/?slow")
	rig.Contains(t, page.Markdown, "Osprey")
	rig.Lacks(t, page.Text, "artial")
	rig.Contains(t, chrome.Read(t, site+"/?broken").Text, "its data failed")
}

func TestABodyThatIsCutSaysSo(t *testing.T) {
	t.Parallel()
	var lines strings.Builder
	for i := range 400 {
		fmt.Fprintf(&lines, "<p>Line %d of the log tells how boat %d came in.</p>", i, i*7919)
	}
	body := article("Log", lines.String())
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(packer, body) // a buffer does not fail
	_ = packer.Close()
	reply := func(status int, body string, headers ...string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			for i := 0; i < len(headers); i += 2 {
				w.Header().Set(headers[i], headers[i+1])
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body) // the client may have gone
		}
	}
	site := rig.Loopback(t, rig.Paths{
		"/range": reply(206, body[:5000], "Content-Range", fmt.Sprint("bytes 0-4999/", len(body))),
		"/short": reply(200, body[:5000], "Content-Length", strconv.Itoa(len(body))),
		"/gzip":  reply(200, packed.String()[:packed.Len()/2], "Content-Encoding", "gzip"),
		"/all":   reply(206, body, "Content-Range", fmt.Sprintf("bytes 0-%d/%d", len(body)-1, len(body))),
		"/whole": reply(200, packed.String(), "Content-Encoding", "gzip"),
		"/pdf":   reply(206, onePagePDF[:200], "Content-Type", "application/pdf", "Content-Range", "bytes 0-199/900"),
	})
	for _, cli := range []*rig.CLI{rig.Shared(t).CLI, rig.WithoutBrowser(t)} {
		for _, path := range []string{"/range", "/gzip"} {
			rig.Contains(t, cli.Read(t, site+path).Text, "Line 3 of", "artial: ")
		}
		for _, path := range []string{"/all", "/whole"} {
			rig.Lacks(t, cli.Read(t, site+path).Text, "artial")
		}
		cli.Fails(t, "network", "206", "read", site+"/pdf")
	}
	rig.Contains(t, rig.Shared(t).Read(t, site+"/range", "--render").Text, "Line 3 of", "Partial: ")
	rig.Contains(t, rig.WithoutBrowser(t).Read(t, site+"/short").Text, "Line 3 of", "artial: ")
	// When a transfer fails, Chrome drops the bytes that have not been read yet, and that may be all of them.
	for _, render := range []string{"--render=false", "--render"} {
		if short := rig.Shared(t).JSON(t, "read", site+"/short", render); short.OK {
			rig.Contains(t, short.Text, "Line 3 of", "artial: ")
		} else {
			rig.Contains(t, short.Error.Code+": "+short.Error.Message, "network: ", "broke off")
		}
	}
}
