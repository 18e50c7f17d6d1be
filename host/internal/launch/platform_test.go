package launch

import (
	"slices"
	"testing"

	"tabwire/bridge/socket"
)

func TestOnAMacAHeadlessBrowserDoesNotStayForEver(t *testing.T) {
	headless, visible := socket.Host{Kind: socket.Headless, Managed: persistent}, socket.Host{Kind: socket.Visible, Managed: persistent}
	if IdleLimit(headless, "darwin") == 0 || IdleLimit(headless, "linux")+IdleLimit(visible, "darwin")+IdleLimit(socket.Host{Kind: socket.Everyday}, "darwin") != 0 {
		t.Error("only a headless browser on macOS is to end by itself")
	}
}

func TestAnElevatedChromeKeepsItsPipe(t *testing.T) {
	const flag = "--do-not-de-elevate"
	if !slices.Contains(arguments("data", socket.Headless, "windows"), flag) || slices.Contains(arguments("data", socket.Headless, "linux"), flag) {
		t.Errorf("%s is for Windows alone", flag)
	}
}
