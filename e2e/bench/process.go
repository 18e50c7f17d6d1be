package main

import (
	"errors"
	"fmt"
	"os/exec"
	"time"

	"tabwire/e2e/rig"
)

// processStart compares the time that each program takes to print its version, which needs no browser or daemon.
func processStart() ([]row, error) {
	const rounds, worstRatio = 101, 2.5
	peer, err := agentBrowserProgram()
	if err != nil {
		return nil, err
	}
	cli, err := rig.NewCLI("none")
	if err != nil {
		return nil, err
	}
	defer cli.Close()
	var clock, cpu [2][]time.Duration
	for range rounds {
		for which, program := range []string{rig.Binary(), peer} {
			command := exec.Command(program, "--version")
			command.Env = cli.Env
			started := time.Now()
			if version, err := output(command); err != nil || version == "" {
				return nil, errors.Join(err, fmt.Errorf("%s gave no version", program))
			}
			clock[which] = append(clock[which], time.Since(started))
			cpu[which] = append(cpu[which], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		}
	}
	compared := func(measure string, times [2][]time.Duration) row {
		ours, theirs := median(times[0]).Seconds()*1000, median(times[1]).Seconds()*1000
		return row{measure: measure, ours: fmt.Sprintf("%.1f ms", ours), peers: fmt.Sprintf("agent-browser %.1f ms", theirs)}.judged(ours/theirs, worstRatio)
	}
	return []row{compared("starting our process", clock), compared("  CPU", cpu)}, nil
}
