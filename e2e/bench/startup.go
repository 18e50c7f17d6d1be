package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

// piStartup compares the time until Pi answers its first request, with the installed package and with none.
func piStartup() ([]row, error) {
	cli, err := rig.NewCLI("none")
	if err != nil {
		return nil, err
	}
	defer cli.Close()
	if _, err := output(cli.Command(context.Background(), "install", "--user-data-dir", filepath.Join(cli.Dir, "profile"))); err != nil {
		return nil, err
	}
	packages := map[bool][]string{false: {}, true: {home.Dir(cli.Home).Pi()}}
	times := map[bool][]time.Duration{}
	// The first round fills Pi's cache of compiled TypeScript.
	for round := range 1 + 21 {
		for _, installed := range []bool{round%2 == 0, round%2 == 1} {
			folder := filepath.Join(cli.Dir, fmt.Sprint("pi-", installed))
			if err := home.WriteJSON(filepath.Join(folder, "settings.json"), map[string]any{"packages": packages[installed]}); err != nil {
				return nil, err
			}
			took, commands, err := timePi(cli.With("PI_CODING_AGENT_DIR="+folder, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"))
			if err != nil || strings.Contains(commands, `"google-search-kill"`) != installed {
				return nil, errors.Join(err, fmt.Errorf("with the packages %q, Pi listed %s", packages[installed], commands))
			}
			if round > 0 {
				times[installed] = append(times[installed], took)
			}
		}
	}
	with, without := median(times[true]), median(times[false])
	return []row{row{measure: "Pi's start-up", ours: ms(with), peers: "Pi alone " + ms(without)}.judged(with.Seconds()/without.Seconds(), 1.05)}, nil
}

func timePi(cli *rig.CLI) (took time.Duration, answer string, err error) {
	pi := exec.Command("node", rig.Root("node_modules", ".bin", "pi"), "--no-session", "--mode", "rpc")
	pi.Env, pi.Dir = cli.Env, cli.Dir
	stdin, _ := pi.StdinPipe() // these fail only on a command that has started
	stdout, _ := pi.StdoutPipe()
	started := time.Now()
	if err := pi.Start(); err != nil {
		return 0, "", err
	}
	_, err = io.WriteString(stdin, `{"type":"get_commands"}`+"\n")
	for lines := bufio.NewReader(stdout); err == nil && !strings.Contains(answer, `"type":"response"`); {
		answer, err = lines.ReadString('\n')
	}
	took = time.Since(started)
	return took, answer, errors.Join(err, stdin.Close(), pi.Wait())
}
