package collect

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

// fed is a page whose script gets ten items at a time with load(), three times. With a status, the third time fails.
func fed(html string, status int) rig.Paths {
	site := page(`<style>.post{height:90px}</style><div id=list></div><script>
		let at = 0, busy = false;
		async function load(show) {
			if (busy) return;
			busy = true;
			const answer = await fetch("/items?page=" + (at + 1));
			if (answer.ok) { const html = await answer.text(); at++; show(html) }
			busy = false;
		}
		const append = (html) => list.insertAdjacentHTML("beforeend", html);
		</script>` + html)
	site["/items"] = func(w http.ResponseWriter, r *http.Request) {
		number := pageOf(r)
		if number == 3 && status != 0 {
			w.WriteHeader(status)
			return
		}
		rig.HTML(repeat(`<div class=post><h3>Post #</h3><p>Words of post #</p></div>`, number*10-9, min(number, 3)*10))(w, r)
	}
	return site
}

func TestListsThatScriptsFill(t *testing.T) {
	for name, html := range map[string]string{
		"pager": `<div><button disabled>‹</button><button id=on>›</button></div><script>
			(on.onclick = () => load((html) => { list.innerHTML = html; on.disabled = at == 3 }))()</script>`,
		"pager with blank rows": `<button id=on aria-label="Next page"></button><script>load(append); on.onclick = () => {
			on.disabled = true;
			list.innerHTML = '<div class=post><h3></h3><p></p></div>'.repeat(3);
			load((html) => setTimeout(() => { list.innerHTML = html; on.disabled = at == 3 }, 800)) }</script>`,
		"cards in columns": `<style>#list{columns:3;margin-top:900px}</style><script>load(append); onscroll = () => at < 3 && load(append)</script>`,
		"load more":        `<button id=on>Load more</button><script>(on.onclick = () => load((html) => { append(html); on.hidden = at == 3 }))()</script>`,
		"load more, drawn anew": `<button id=on>Show 10 more</button><script>
			(on.onclick = () => load((html) => { list.innerHTML += html; on.hidden = at == 3 }))()</script>`,
		"endless": `<footer style="height:1500px"></footer><script>load(append);
			onscroll = () => scrollY + innerHeight > document.documentElement.scrollHeight - 5 && at < 3 && load(append)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, fed(html, 0)).collect().isComplete().has("title", series("Post #", 1, 30)...)
		})
		if name == "pager" || name == "load more" || name == "endless" {
			t.Run(name+" refused", func(t *testing.T) {
				onSite(t, fed(html, http.StatusTooManyRequests)).collect().stoppedBy("http_status", "429").has("title", series("Post #", 1, 20)...)
			})
		}
	}
}

func TestAControlThatTheCallerNames(t *testing.T) {
	a := onSite(t, fed(`<button id=on>Onward</button><script>(on.onclick = () => load((html) => { list.innerHTML = html; on.disabled = at == 3 }))()</script>`, 0))
	a.collect("--next", "#none").stoppedBy("", "--next matches nothing")
	a.Says("10 rows from 1 page, until no more came", "collect")
	rig.Contains(t, a.collect().isComplete().Stopped, "No pager or count confirms", `If "Onward" leads to more`)
	got := a.collect("--next", "Onward").isComplete().has("title", series("Post #", 1, 30)...)
	rig.Contains(t, got.Stopped, "The list ended.")
}

func TestVirtualRowsThatAreAlike(t *testing.T) {
	a := onSite(t, page(`<div id=pane style="height:400px;overflow:auto"><div id=list style="height:6000px;position:relative"></div></div><script>
		for (let i = 0; i < 24; i++) list.insertAdjacentHTML("beforeend", '<div class=line style="position:absolute;height:20px"><b class=name></b> <i class=sum>2.00</i></div>');
		(pane.onscroll = () => {
			const first = Math.min(276, Math.floor(pane.scrollTop / 20));
			for (let i = first; i < first + 24; i++) {
				const row = list.children[i % 24];
				row.style.top = i * 20 + "px";
				row.firstChild.textContent = "Pair " + Math.floor(i / 2 + 1);
			}
		})();
		pane.scrollTop = 3000</script>`))
	var want []string
	for _, name := range series("Pair #", 1, 150) {
		want = append(want, name, name)
	}
	a.collect().isComplete().has("name", want...)
}

func TestAnInterruptOrADeadlineKeepsTheRowsSoFar(t *testing.T) {
	var reached atomic.Bool
	a := onSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pageOf(r) == 2 {
			reached.Store(true)
			<-r.Context().Done()
		}
		paged(func(number int) string { return orders(number) + nextLink(number, 9) })(w, r)
	}))
	var output bytes.Buffer
	command := a.CLI.Command(t.Context(), "browser", "--session", t.Name(), "collect", "--json", "--out", filepath.Join(t.TempDir(), "rows.csv"))
	command.Stdout = &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "the second page is asked for", reached.Load)
	if err := command.Process.Signal(os.Interrupt); err != nil || command.Wait() != nil {
		t.Fatal(err, &output)
	}
	parse(t, output.String()).stoppedBy("cancelled", "").has("Order", series("Order #", 1, 5)...)

	a.OK("open", a.origin)
	a.collect("--timeout", "5000").stoppedBy("timeout", "time ran out").has("Order", series("Order #", 1, 5)...)
}

func TestAFeedThatEndsBadlyIsIncomplete(t *testing.T) {
	for words, script := range map[string]string{
		"Could not load": `document.body.insertAdjacentHTML("beforeend", "<p>Could not load more posts.</p>")`,
		"script failed":  `JSON.parse("<html>")`,
		"password":       `document.body.insertAdjacentHTML("beforeend", "<input type=password>")`,
	} {
		t.Run(words, func(t *testing.T) {
			onSite(t, fed(`<script>load(append); onscroll = () => { onscroll = null; `+script+` }</script>`, 0)).collect().stoppedBy("", words)
		})
	}
}
