package develop

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tabwire/e2e/rig"
)

// inks are far enough apart to be told after compression. Whatever is "secret" must be in no frame.
var inks = rig.Colors{
	"secret": {255, 0, 255}, "green": {0, 200, 0}, "blue": {0, 0, 255}, "yellow": {255, 220, 0},
	"cover": {128, 128, 128}, "card": {32, 33, 36}, "click": {214, 35, 30},
}

// wholePage is fewer pixels than the smallest viewport of these tests has.
const wholePage = 100_000

type stopped struct {
	Path, Note                         string
	Frames, CapturedFrames, DurationMs int
	Complete                           bool
}

func (a *agent) stopVideo(args ...string) stopped {
	a.Helper()
	var envelope struct{ Data stopped }
	if err := json.Unmarshal([]byte(a.OK(append([]string{"--json", "record", "stop"}, args...)...)), &envelope); err != nil {
		a.Fatal(err)
	}
	return envelope.Data
}

func (a *agent) play(name string) rig.Film {
	a.Helper()
	return a.chrome.Play(a.T, filepath.Join(a.CLI.Dir, name), inks)
}

// recorded waits until the videos being made have stored so many more frames. A WebM of a still page gets one a second, and a GIF none.
func (a *agent) recorded(more int) {
	a.Helper()
	count := func() (frames int) {
		a.chrome.InWorker(a.T, `new Promise((resolve) => {
			indexedDB.open("videos").onsuccess = ({ target: { result } }) => {
				result.transaction("frames").objectStore("frames").count().onsuccess = ({ target }) => resolve(target.result);
				result.close();
			};
		})`, &frames)
		return frames
	}
	before := count()
	rig.Eventually(a.T, "more frames are recorded", func() bool { return count() >= before+more })
}

// pictured waits until a video has taken two more pictures, of which the second began after the call, and has
// drawn what it shows. A busy encoder skips a picture that a newer one replaces.
func (a *agent) pictured() {
	a.Helper()
	a.chrome.InWorker(a.T, `new Promise((resolve) => {
		const [send, tell] = [chrome.debugger.sendCommand, chrome.runtime.sendMessage];
		let pictures = 0;
		chrome.debugger.sendCommand = (...words) => {
			if (words[1] === "Page.captureScreenshot") pictures++;
			return send.apply(chrome.debugger, words);
		};
		chrome.runtime.sendMessage = (order) => {
			const drawn = tell.call(chrome.runtime, order);
			if (order.draw && pictures >= 3) {
				[chrome.debugger.sendCommand, chrome.runtime.sendMessage] = [send, tell];
				resolve(drawn);
			}
			return drawn;
		};
	})`, nil)
}

func colored(color, html string) string {
	return `<body style="margin:0;background:` + color + `">` + html
}

func TestVideoFollowsTheSessionInRealTime(t *testing.T) {
	for _, name := range []string{"tour.webm", "Tour é.GIF"} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t)
			site := rig.Loopback(t, rig.Paths{
				"/":       page(colored("#00c800", `<a href=/blue style="position:fixed;left:280px;top:180px;width:40px;height:40px">Go</a>`)),
				"/blue":   page(colored("#00f", "Blue")),
				"/yellow": page(colored("#ffdc00", "Yellow")),
			})
			beforeStart := time.Now()
			a.Says("✓ Recording to", "record", "start", name, site, "--cursor", "--fps", "15")
			started := time.Now()
			a.Fails("bad_input", "has a video already", "record", "start", "other.webm")
			a.Says("/blue", "click", "Go")
			a.pictured()
			a.OK("tab", "new", site+"/yellow")
			a.pictured()
			a.OK("tab", "t1")
			least := time.Since(started)
			result := a.stopVideo()
			most := time.Since(beforeStart) + 200*time.Millisecond

			film := a.play(name)
			if length := time.Duration(film.Ms) * time.Millisecond; length < least || length > most {
				t.Errorf("the video lasts %v, want %v to %v", length, least, most)
			}
			if !result.Complete || result.Frames != len(film.Stills) || result.CapturedFrames < 4 || max(result.DurationMs-film.Ms, film.Ms-result.DurationMs) > 50 {
				t.Errorf("stop says %+v of %d frames in %d ms", result, len(film.Stills), film.Ms)
			}
			green, blue, yellow := film.Shows(t, "green", wholePage), film.Shows(t, "blue", wholePage), film.Shows(t, "yellow", wholePage)
			if green.Ms != 0 || blue.Ms >= yellow.Ms || film.Last().Colors["blue"].Pixels < wholePage {
				t.Errorf("green comes at %d, blue at %d and yellow at %d, and the end is %v", green.Ms, blue.Ms, yellow.Ms, film.Last())
			}
			if ring := film.Shows(t, "click", 50).Colors["click"]; ring.Left < 270 || ring.Right > 330 || ring.Top < 170 || ring.Bottom > 230 {
				t.Errorf("the click at 300,200 is drawn at %+v", ring)
			}
			a.Fails("not_found", "No recording", "record", "stop")
		})
	}
}

func TestVideoRefusesABadPathAtItsStartAndRestartsInTrueColours(t *testing.T) {
	a := onPage(t, colored("rgb(40,200,120)", "Green"))
	if err := os.WriteFile(filepath.Join(a.CLI.Dir, "mine.webm"), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	a.Fails("bad_input", ".webm or .gif", "record", "start", "clip.mp4")
	a.Fails("bad_input", "Cannot save", "record", "start", "mine.webm/clip.webm")
	client, err := a.chrome.Connect(t.Name())
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	_, err = client.Browse("record", "start", filepath.Join(a.CLI.Dir, "mine.webm"))
	rig.Contains(t, fmt.Sprint(err), "--overwrite")
	a.Fails("not_found", "No recording", "record", "stop")

	a.OK("record", "start", "one.webm")
	a.Says(`"previousPath":"`+filepath.Join(a.CLI.Dir, "one.webm"), "--json", "record", "restart", "two.gif")
	a.Fails("bad_input", "is kept", "record", "stop", "two.webm")
	a.stopVideo("three.gif")
	for _, name := range []string{"one.webm", "three.gif"} {
		got := a.play(name).Middle
		for channel, want := range []int{40, 200, 120} {
			if max(got[channel]-want, want-got[channel]) > 4 {
				t.Errorf("%s shows 40,200,120 as %v", name, got)
			}
		}
	}
}

// Chrome rescales an emulated screen while it takes a picture.
func TestVideoOfAPhoneLeavesActionsAlone(t *testing.T) {
	a := onPage(t, `<meta name=viewport content="width=device-width"><p style="height:400px">Count
		<p><button style="margin-left:280px" onclick="document.title = ++window.count">Add</button>
		<input name=api_key value=sk-4f9Qz81LmTx7 style="color:#f0f;font:bold 30px monospace;width:300px">
		<script>var count = 0, changes = 0;
		new MutationObserver(() => changes++).observe(document.body, { subtree: true, attributes: true, characterData: true });
		onresize = () => changes++</script>`)
	a.OK("set", "device", "iPhone 14")
	a.OK("eval", "changes = 0")
	a.OK("record", "start", "phone.webm")
	for range 3 {
		a.Says("✓ Clicked", "click", "Add")
	}
	a.Is("3", "eval", "count")
	a.Is("0", "eval", "changes")
	a.OK("screenshot", "--full", "whole.png")
	a.stopVideo()
	a.Is("390", "eval", "innerWidth")
	a.Is("30", "eval", `(async () => { let frames = 0; while (++frames < 30) await new Promise(requestAnimationFrame); return frames })()`)
	film := a.play("phone.webm")
	film.Shows(t, "cover", 5000)
	a.keepsSecrets(film)
}
