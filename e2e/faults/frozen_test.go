package faults

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tabwire/e2e/rig"
)

func TestAFrozenBrowserGetsAnAnswerAndNoLateClick(t *testing.T) {
	t.Parallel()
	chrome := rig.Own(t, rig.Options{})
	var payments atomic.Int32
	site := rig.Loopback(t, rig.Paths{
		"/":    rig.HTML(page("Shop") + `<button onclick="this.textContent = 'Paid'; fetch('/pay')">Pay</button>`),
		"/pay": func(http.ResponseWriter, *http.Request) { payments.Add(1) },
	})
	shop := rig.NewOperator(t, chrome.CLI)
	shop.OK("open", site)

	thaw := chrome.Freeze(t)
	var calls sync.WaitGroup
	calls.Go(func() { shop.Fails("outcome_unknown", "stopped answering", "click", "Pay", "--timeout", "1000") })
	calls.Go(func() { shop.Fails("timeout", "stopped answering", "get", "title") })
	calls.Go(func() { chrome.Fails(t, "timeout", "stopped answering", "read", site) })
	calls.Wait()
	thaw()

	shop.Is("Pay", "get", "text", "button")
	if payments.Load() != 0 {
		t.Error("the click was made after it had been given up")
	}
}

func TestAFrozenHostGetsAnAnswer(t *testing.T) {
	t.Parallel()
	chrome, site := rig.Own(t, rig.Options{}), newStall(t)
	chrome.OK(t, "browser", "open", site.origin)
	pay := site.start(t, chrome, "call", "agent_browser", `{"args": ["click", "Pay"]}`)
	rig.Freeze(t, chrome.Hosts()[0].PID)
	if code := pay.code(t); code != "outcome_unknown" {
		t.Errorf("got %q", code)
	}
}

func TestTheDeadlineCoversConversion(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	site := rig.Loopback(t, rig.HTML("<table>"+strings.Repeat("<tr><td>1<td>2<td>3<td>4", 400_000)))
	cli.OK(t, "config", "set", "read.timeoutMs", "1000")
	var reads sync.WaitGroup
	// The second read waits for the first one's turn at a large page.
	for range 2 {
		reads.Go(func() { cli.Fails(t, "timeout", site, "read", site) })
	}
	reads.Wait()
}
