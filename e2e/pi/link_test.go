package pi

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func TestAnActionThatWasNeverSentHasAKnownOutcome(t *testing.T) {
	cli := rig.WithoutBrowser(t)
	socket := filepath.Join(cli.Dir, "dying.sock")
	dying, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer dying.Close()
	go func() {
		for conn, err := dying.Accept(); err == nil; conn, err = dying.Accept() {
			conn.Close()
		}
	}()
	program := filepath.Join(cli.Dir, "tabwire")
	script := fmt.Sprintf("#!/bin/sh\ncase \" $* \" in *' up '*) ;; *) exec '%s' \"$@\" ;; esac\necho '{\"ok\":true,\"kind\":\"everyday\",\"socket\":\"%s\"}'\n", rig.Binary(), socket)
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	pi := install(t, cli.With("TABWIRE_BIN="+program), rig.Root()).start(t)
	pi.fails("agent_browser", line("click", "Pay"), "(no_browser)", "was lost")
}
