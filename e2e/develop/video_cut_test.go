package develop

import (
	"path/filepath"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

func TestAVideoThatIsCutShortStillPlays(t *testing.T) {
	site := rig.Loopback(t, page(colored("#00c800", "Green")))
	isCut := func(a *agent, reason string) rig.Film {
		a.Helper()
		result := a.stopVideo()
		if rig.Contains(a.T, result.Note, "cut short: "+reason); result.Complete {
			a.Error("the video is said to be complete")
		}
		film := a.play(filepath.Base(result.Path))
		film.Shows(a.T, "green", wholePage)
		return film
	}
	t.Run("limit", func(t *testing.T) {
		a := newAgent(t)
		a.OK("record", "start", "cut.gif", site, "--max-seconds", "1")
		a.OK("wait", "1100")
		if film := isCut(a, "it reached its limit of 1 s."); film.Ms < 1100 || film.Ms > 1120 {
			t.Errorf("the video lasts %d ms", film.Ms)
		}
	})
	t.Run("tab closed", func(t *testing.T) {
		a := newAgent(t)
		a.OK("record", "start", "cut.webm")
		a.OK("open", site)
		a.pictured()
		a.OK("tab", "close")
		isCut(a, "its ")
	})
	t.Run("close", func(t *testing.T) {
		a := newAgent(t)
		a.OK("record", "start", "cut.webm", site)
		rig.Contains(t, a.OK("close"), "✓ Video saved", "cut short: its session was closed")
		a.play("cut.webm").Shows(t, "green", wholePage)
	})
	t.Run("agent quits", func(t *testing.T) {
		a := newAgent(t)
		client, err := a.chrome.Connect("quitter")
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		if _, err := client.Browse("--session", "inner", "record", "start", filepath.Join(a.CLI.Dir, "quit.webm"), site); err != nil {
			t.Fatal(err)
		}
		if err := client.EndSession(); err != nil {
			t.Fatal(err)
		}
		a.play("quit.webm").Shows(t, "green", wholePage)
	})
	t.Run("host and browser killed", func(t *testing.T) {
		chrome := rig.Own(t, rig.Options{})
		a := &agent{rig.NewOperator(t, chrome.CLI), chrome}
		a.OK("record", "start", "cut.webm", site)
		host := chrome.Hosts()[0].PID
		if err := syscall.Kill(host, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
		rig.Eventually(t, "another host has come", func() bool { hosts := chrome.Hosts(); return len(hosts) == 1 && hosts[0].PID != host })
		a.OK("eval", `document.body.style.background = "#00f"`)
		a.pictured()
		a.recorded(2)
		chrome.Kill()
		rig.Eventually(t, "the host has gone", func() bool { return len(chrome.Hosts()) == 0 })
		if err := chrome.Launch(); err != nil {
			t.Fatal(err)
		}
		isCut(a, "the browser").Shows(t, "blue", wholePage)
	})
}
