package flow

import (
	"net/http"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

func TestEachGoesOnAfterAStop(t *testing.T) {
	a, site := newAgent(t), newApp(t, itemForm, nil)
	job := recordItem(a, site)
	rows := a.write("rows.csv", "\ufeff Kind ;TITLE;Owner\r\nplain;a, b;x\r\n;;\r\nodd;two;x\r\nurgent;three;x\r\nplain;a, b;x\r\n")
	each := []string{"flow", "run", job, "--each", rows}
	rig.Contains(t, a.stops(append(each, "--timeout", "1500")...), "Row 2 stopped at step 3", `Row 1 "a, b": ✓ done`, "with nothing written", `Row 4 "a, b": not run`, "Owner")
	site.got(t, "a, b")

	site.answer(func(w http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("what") == "three" {
			http.Error(w, "down", http.StatusBadGateway)
		}
		return r.FormValue("what") == "three"
	})
	a.write("rows.csv", "title,kind\n\"a, b\",plain\ntwo,plain\nthree,urgent\n\"a, b\",plain\n")
	rig.Contains(t, a.stops(each...), "done by an earlier run", `Row 3 "three": ⚠ outcome unknown`, "--retry 3")
	site.got(t, "two", "three!")
	a.Fails("outcome_unknown", "3 of 4 rows done (2 by an earlier run), 1 outcome unknown", each...)
	site.got(t, "a, b")

	site.answer(nil)
	a.Says("✓ 4 of 4 rows done", append(each, "--retry", "3")...)
	site.got(t, "three!")
	a.write("rows.csv", "title,kind\n\"a, b\",plain\nTwo,plain\n")
	a.Fails("bad_input", "other values in row 2", each...)
	a.Says("1 skipped", append(each, "--skip", "2")...)
	site.got(t)
}

func TestAKillDuringAWriteDoesNotRepeatIt(t *testing.T) {
	chrome := rig.Own(t, rig.Options{})
	a, site := agentIn(t, chrome), newApp(t, itemForm, nil)
	job, rows := recordItem(a, site), a.write("rows.csv", "title\nclient\nhost\ninterrupt\nbrowser\nlast\n")
	each := []string{"flow", "run", job, "kind=plain", "--each", rows}
	arrived, killed := make(chan bool), make(chan bool)
	site.answer(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("what") != "last" {
			arrived <- true
			<-killed
		}
		return false
	})
	host := chrome.Hosts()[0].PID
	for _, victim := range []string{"client", "host", "interrupt", "browser"} {
		client := chrome.Command(t.Context(), append([]string{"browser", "--session", t.Name()}, each...)...)
		if err := client.Start(); err != nil {
			t.Fatal(err)
		}
		<-arrived
		var err error
		switch victim {
		case "client":
			err = client.Process.Kill()
		case "host":
			err = syscall.Kill(host, syscall.SIGKILL)
		case "interrupt":
			err = client.Process.Signal(syscall.SIGINT)
		case "browser":
			chrome.Kill()
		}
		if err != nil || client.Wait() == nil {
			t.Fatalf("the run outlasted its %s: %v", victim, err)
		}
		killed <- true
		if victim == "browser" {
			break
		}
		rig.Eventually(t, "the tab has its answer", func() bool { return a.Try("wait", "--url", "/items/").Status == 0 })
	}
	if err := chrome.Launch(); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, a.stops(each...), `Row 1 "client": ⚠ outcome unknown`, `Row 2 "host": ⚠ outcome unknown`,
		`Row 3 "interrupt": ⚠ outcome unknown`, `Row 4 "browser": ⚠ outcome unknown`, `Row 5 "last": ✓ done`)
	site.got(t, "client", "host", "interrupt", "browser", "last")
}
