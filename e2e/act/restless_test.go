package act

import (
	"testing"

	"tabwire/e2e/rig"
)

func TestWhatAPageDoesByItselfIsNoEffect(t *testing.T) {
	const buttons = `<button>Dead</button><button onclick="out.textContent = 'Now'">Prompt</button>
		<button onclick="setTimeout(() => out.textContent = 'Later', 100)">Late</button>
		<button onclick="fetch('/save', {method: 'POST'})">Send</button><p id=out></p>`
	for name, restless := range map[string]string{
		"clock": `<p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 1000)</script>`,
		"everything": `<div id=news></div><input id=time readonly><div id=slides><a class=on href=#1>One</a><a href=#2>Two</a></div>
			<div id=tape style="height:20px;overflow:auto"><div style="height:9000px"></div></div><div id=bar>Bar</div>
			<style>#slides a:not(.on){display:none}</style><script>
			setInterval(() => {
				news.innerHTML = "<a href=#new>" + Date.now() + "</a>"
				time.value = Date.now()
				tape.scrollTop += 5
				for (const slide of slides.children) slide.classList.toggle("on")
				fetch("/poll?" + Date.now())
			}, 200)
			requestAnimationFrame(function move(at) { bar.style.marginLeft = at % 99 + "px"; requestAnimationFrame(move) })</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := onSite(t, rig.Paths{"/": page(buttons + restless), "/poll": rig.HTML(""), "/save": rig.HTML("")})
			for _, dead := range [][]string{{"click", "Dead"}, {"click", "Dead"}, {"press", "F9"}} {
				a.Says("Unconfirmed", dead...)
			}
			for _, live := range []string{"Prompt", "Late", "Send"} {
				a.Says("✓", "click", live)
			}
		})
	}
}

func TestAClockDoesNotConfirmTypingThatWasSwallowed(t *testing.T) {
	t.Parallel()
	a := onPage(t, `<input id=a onkeydown="return false"><input id=b value=x onkeydown="return false"><p id=clock></p>
		<script>requestAnimationFrame(function tick(at) { clock.textContent = at; requestAnimationFrame(tick) })</script>`)
	a.Says("Unconfirmed", "type", "#a", "x")
	a.Says("Unconfirmed", "type", "#b", "x")
}
