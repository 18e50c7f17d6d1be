package faults

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/e2e/rig"
	"tabwire/webext"
)

func framed(texts ...string) (stream []byte) {
	for _, text := range texts {
		stream = append(binary.LittleEndian.AppendUint32(stream, uint32(len(text))), text...)
	}
	return stream
}

const hello = `{"hello":{"protocol":1,"client":{"session":"raw"}}}`

func dial(t *testing.T, chrome *rig.Chrome) net.Conn {
	t.Helper()
	conn, err := socket.Dial(t.Context(), chrome.Hosts()[0].Socket)
	if err == nil {
		err = conn.SetDeadline(time.Now().Add(rig.Patience))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestGarbageCostsOnlyItsSender(t *testing.T) {
	chrome := rig.Shared(t)
	site, pid := rig.Loopback(t, rig.HTML(page("Still here"))), chrome.Hosts()[0].PID
	for code, stream := range map[string][]byte{
		"":          []byte("GET / HTTP/1.1\r\n\r\n"),
		"bad_input": framed(hello, "\x00\xff{"),
		"too_large": append(framed(hello), 0xff, 0xff, 0xff, 0x7f),
	} {
		conn := dial(t, chrome)
		if _, err := conn.Write(stream); err != nil {
			t.Fatal(err)
		}
		said, err := io.ReadAll(conn)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the host did not hang up on %q", stream)
		}
		rig.Contains(t, string(said), code)
	}
	if chrome.Read(t, site); chrome.Hosts()[0].PID != pid {
		t.Error("the host did not survive")
	}
}

func TestAClientOfAnotherProtocolIsToldTheFix(t *testing.T) {
	peer := wire.NewPeer(dial(t, rig.Shared(t)))
	_, err := peer.Handshake(t.Context(), &wire.Hello{Protocol: 99, Version: "9.9.9", Role: &wire.Hello_Client{Client: &wire.ClientHello{}}})
	if err == nil || !strings.Contains(err.Error(), "tabwire install") {
		t.Errorf("got %v", err)
	}
}

// The test plays an extension from the future, since no such build exists.
func TestAnExtensionOfAnotherProtocolIsNamedToClients(t *testing.T) {
	cli, err := rig.NewCLI("everyday")
	if err != nil {
		t.Fatal(err)
	}
	defer cli.Close()
	host := cli.Command(t.Context(), "chrome-extension://"+webext.ID+"/")
	port, err := host.StdinPipe()
	if err == nil {
		err = host.Start()
	}
	if err == nil {
		_, err = port.Write(framed(`{"hello":{"protocol":99,"version":"9.9.9","extension":{"profileId":"future"}}}`))
	}
	if err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "the host listens", func() bool { return len(cli.JSON(t, "status").Browsers) == 1 })
	cli.Fails(t, "no_browser", "extension 9.9.9 (protocol 99): run `tabwire install`", "read", "localhost:1")
	rig.Contains(t, cli.Run(t, "doctor").Stdout, "protocol 99")
	port.Close()
	if err := host.Wait(); err != nil {
		t.Errorf("the host did not exit cleanly when its port closed: %v", err)
	}
}
