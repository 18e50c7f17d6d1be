//go:build unix

package far

import (
	"context"
	"errors"
	"os"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/socket"
)

// link runs both ends until forward says that it is connected, or gives up. It returns the hosts of that moment.
func link(t *testing.T, dir home.Dir) (hosts []socket.Host, connected bool, relayErr error) {
	nearIn, farOut, first := os.Pipe()
	farIn, nearOut, second := os.Pipe()
	if err := errors.Join(first, second); err != nil {
		t.Fatal(err)
	}
	defer nearIn.Close()
	defer farIn.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	relayed := make(chan error)
	go func() { relayed <- Relay(ctx, dir, streams{farIn, farOut}) }()
	forwarder := Forwarder{Profile: socket.Host{Label: "chrome"}}
	_ = forwarder.Serve(ctx, streams{nearIn, nearOut}, func() {
		hosts, _ = socket.Discover(dir)
		connected = true
		cancel()
	})
	return hosts, connected, <-relayed
}

func TestALinkIsUpOnlyOnceTheRelayListens(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if hosts, connected, err := link(t, dir); !connected || len(hosts) != 1 || err != nil {
		t.Errorf("connected: %t, with the hosts %+v; %v", connected, hosts, err)
	}

	other, err := socket.Listen(dir, socket.Host{ID: socket.RelayPrefix + "chrome", Kind: socket.Everyday})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	if _, connected, err := link(t, dir); connected || !errors.Is(err, socket.ErrTaken) {
		t.Errorf("while another browser's link is up, connected: %t; %v", connected, err)
	}
}
