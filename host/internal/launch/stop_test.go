package launch

import (
	"path/filepath"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
	"tabwire/host/internal/fault"
)

func TestTabsAreNotSaidToBeClosedByAHostThatDoesNotAnswer(t *testing.T) {
	dir := t.TempDir()
	for _, kind := range []string{socket.Everyday, socket.Visible} {
		host := socket.Host{Label: "Work", Kind: kind, Socket: filepath.Join(dir, "none")}
		if _, err := Stop(t.Context(), home.Dir(dir), host); !fault.Is(err, fault.OutcomeUnknown) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
}
