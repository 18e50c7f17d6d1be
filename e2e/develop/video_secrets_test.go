package develop

import (
	"testing"

	"tabwire/e2e/rig"
)

func (a *agent) keepsSecrets(film rig.Film) {
	a.Helper()
	for _, still := range film.Stills {
		if patch := still.Colors["secret"]; patch.Pixels > 0 {
			a.Fatalf("the frame at %d ms shows a secret: %+v", still.Ms, patch)
		}
	}
}

const (
	secretInk = `<style>input, .secret { color: #f0f; caret-color: #000; font: bold 28px monospace; width: 420px } .plain { color: #00f; font: bold 28px monospace }</style>`
	key       = "sk-4f9Qz81LmTx7Wd"
)

// restless shows the key for one animation frame at a time, each time in a new element and place.
const restless = `<script>
	function flash(key) {
		const [text, field] = [document.createElement("p"), document.createElement("input")];
		Object.assign(text, { className: "secret", textContent: key });
		Object.assign(field, { name: "token", value: key });
		for (const each of [text, field]) each.style.cssText = "position:fixed;left:760px;top:" + Math.random() * 500 + "px";
		document.body.append(text, field);
		requestAnimationFrame(() => { text.remove(); field.remove(); flash(key) });
	}
</script>`

func TestVideoCoversSecretsInEveryFrame(t *testing.T) {
	a := newAgent(t)
	a.chrome.SetMode(t, "open")
	t.Cleanup(func() { a.chrome.SetMode(t, "balanced") })
	private := a.chrome.Site(t, "mail.google.com", page(colored("#f0f", "Inbox")))
	widget := a.chrome.Site(t, "widget.test", page(secretInk+colored("#ffdc00", `<input name=api_key value=wk-77Hq2Zp0Rr5Bn style=width:300px>`)))
	site := a.chrome.Site(t, "app.test", rig.Paths{
		"/": page(secretInk + restless + `<p class=plain>Settings</p>
			<p><input aria-label="API key" oninput="echo.textContent = this.value.length > 5 ? this.value : ''">
			<p><input aria-label=Passcode type=password style=color:#000 value=open-7Hx2-sesame><p id=echo class=secret></p><div id=room style="height:2000px"></div>`),
		"/next": page(secretInk + colored("#00c800", `<p class=secret>`+key+`</p><input name=token value=tk-91Xc4Vv7Ka2Ls><iframe src="`+private+`"></iframe>`)),
		"/away": page(`<script>setTimeout(() => location = "` + private + `", 50)</script>`),
	})
	a.OK("record", "start", "secrets.webm", site)
	a.OK("type", "API key", key[:8])
	a.pictured()
	a.OK("type", "API key", key[8:])
	a.OK("eval", `Object.assign(document.querySelector("[type=password]"), { type: "text", style: "" }).type`)
	a.pictured()
	a.OK("eval", `flash("`+key+`"); room.innerHTML = '<iframe src="`+private+`"></iframe><iframe width=400 src="`+widget+`"></iframe>'`)
	a.pictured()
	a.pictured()
	a.OK("eval", `scrollTo({ top: 200, behavior: "smooth" })`)
	a.pictured()
	a.OK("open", site+"/next")
	a.pictured()
	a.Try("open", site+"/away")
	a.recorded(3)
	a.OK("open", site+"/next")
	rig.Contains(t, a.stopVideo().Note, "may not read the page", "Frames that could not be read are grey")

	film := a.play("secrets.webm")
	a.keepsSecrets(film)
	for color, pixels := range map[string]int{"blue": 300, "yellow": 10_000, "green": wholePage, "cover": 40_000, "card": wholePage} {
		film.Shows(t, color, pixels)
	}
}

func TestVideoLeavesOutAHandOverAndEndsAtStop(t *testing.T) {
	a := newAgent(t)
	site := rig.Loopback(t, page(colored("#00c800", "Sign in")))
	a.OK("record", "start", "job.webm", site)
	a.Fails("needs_approval", "take over", "handover", "Sign in")
	popup := a.chrome.Popup(t)
	popup.Press("Take over")
	popup.Close()
	tab := a.chrome.ScreenAt(t, site)
	paint := func(color string) { tab.Value(`document.body.style.background = "` + color + `"`) }
	paint("#f0f")
	a.recorded(2)
	paint("#00f")
	popup = a.chrome.Popup(t)
	popup.Press("Done")
	a.pictured()
	popup.Press("Stop")
	popup.Shows("Agents are stopped")
	paint("#f0f")
	a.Fails("denied", "pressed Stop", "record", "stop")
	rig.Eventually(t, "the encoder has closed", func() (closed bool) {
		a.chrome.InWorker(t, `chrome.offscreen.hasDocument().then((open) => !open)`, &closed)
		return closed
	})
	popup.Press("Resume")
	popup.Drops("Agents are stopped")
	popup.Close()
	rig.Contains(t, a.stopVideo().Note, "cut short: the user pressed Stop", "handed over")

	film := a.play("job.webm")
	a.keepsSecrets(film)
	if card, blue := film.Shows(t, "card", wholePage), film.Shows(t, "blue", wholePage); card.Ms == 0 || card.Ms >= blue.Ms {
		t.Errorf("the hand-over is at %d ms, and what follows it at %d", card.Ms, blue.Ms)
	}
}
