package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

// piStartup compares the time until Pi answers its first request, with the installed package and with an extension that does nothing.
func piStartup() ([]row, error) {
	cli, err := rig.NewCLI("none")
	if err != nil {
		return nil, err
	}
	defer cli.Close()
	if _, err := output(cli.Command(context.Background(), "install", "--user-data-dir", filepath.Join(cli.Dir, "profile"))); err != nil {
		return nil, err
	}
	empty := filepath.Join(cli.Dir, "empty.ts")
	if err := os.WriteFile(empty, []byte("export default () => {};"), 0o600); err != nil {
		return nil, err
	}
	setups := []map[string][]string{{"packages": {home.Dir(cli.Home).Pi()}}, {}, {"extensions": {empty}}}
	times := make([][]time.Duration, len(setups))
	// The first round fills Pi's cache of compiled code.
	for round := range 1 + 31 {
		for turn := range setups {
			which := (turn + round) % len(setups)
			folder := filepath.Join(cli.Dir, fmt.Sprint("pi-", which))
			if err := home.WriteJSON(filepath.Join(folder, "settings.json"), setups[which]); err != nil {
				return nil, err
			}
			took, commands, err := timePi(cli.With("PI_CODING_AGENT_DIR="+folder, "PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0"))
			if err != nil || strings.Contains(commands, `"google-search-kill"`) != (which == 0) {
				return nil, errors.Join(err, fmt.Errorf("with %v, Pi listed %s", setups[which], commands))
			}
			if round > 0 {
				times[which] = append(times[which], took)
			}
		}
	}
	ours, alone, floor := median(times[0]), median(times[1]), median(times[2])
	peers := fmt.Sprintf("Pi alone %s, with an empty extension %s", ms(alone), ms(floor))
	return []row{row{measure: "Pi's start-up", ours: ms(ours), peers: peers}.judged(ours.Seconds()/floor.Seconds(), 1.05)}, nil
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
