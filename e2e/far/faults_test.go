package far

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"tabwire/e2e/rig"
)

func TestAFaultAtEitherEndRepeatsNoWriteAndTheLinkServesAgain(t *testing.T) {
	t.Parallel()
	chrome, far := rig.Own(t, rig.Options{}), rig.OtherHome(t)
	chrome.SetMode(t, "open")
	orders, released := make(chan bool, 10), make(chan bool, 10)
	site := chrome.Site(t, "shop.test", rig.Paths{
		"/": rig.HTML(`<title>Shop</title><form method=post action=/order><button>Order</button></form>`),
		"/order": func(w http.ResponseWriter, r *http.Request) {
			orders <- true
			select {
			case <-released:
			case <-t.Context().Done():
			}
			rig.HTML("<title>Thanks</title>")(w, r)
		},
	})
	rig.Forward(t, chrome.CLI, far, rig.Hop(t, far)...)
	far.OK(t, "browser", "open", site)
	for i, fault := range []string{"an interrupt", "a killed host", "a killed browser"} {
		var said strings.Builder
		click := far.Command(t.Context(), "browser", "click", "Order")
		click.Stdout, click.Stderr = &said, &said
		err := click.Start()
		if err != nil {
			t.Fatal(err)
		}
		rig.Eventually(t, "the order arrives", func() bool { return len(orders) > i })
		switch fault {
		case "an interrupt":
			err = click.Process.Signal(syscall.SIGINT)
		case "a killed host":
			err = syscall.Kill(chrome.Hosts()[0].PID, syscall.SIGKILL)
		case "a killed browser":
			chrome.Kill()
			err = chrome.Launch()
		}
		if err != nil || click.Wait() == nil {
			t.Fatalf("after %s the click gave %q: %v", fault, &said, err)
		}
		t.Logf("after %s: %s", fault, &said)
		released <- true
		rig.Eventually(t, "the link serves after "+fault, func() bool { return far.Run(t, "browser", "open", site).Status == 0 })
		if len(orders) != i+1 {
			t.Fatalf("after %s there are %d orders, want %d", fault, len(orders), i+1)
		}
	}
}
