package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"tabwire/e2e/rig"
)

// cpuTimes is the CPU time that each process has used, by its id.
type cpuTimes map[int]time.Duration

// since leaves out the processes that have ended meanwhile.
func (now cpuTimes) since(before cpuTimes) (spent time.Duration) {
	for id, used := range now {
		spent += used - before[id]
	}
	return spent
}

// cpu covers the host and every process of its browser.
func (s *stage) cpu() (cpuTimes, error) {
	var browser struct {
		ProcessInfo []struct {
			ID      int
			CPUTime float64
		}
	}
	if err := s.chrome.Send("", "SystemInfo.getProcessInfo", nil, &browser); err != nil {
		return nil, err
	}
	host, err := s.hostCPU()
	times := cpuTimes{s.chrome.Hosts()[0].PID: host}
	for _, process := range browser.ProcessInfo {
		times[process.ID] = time.Duration(process.CPUTime * float64(time.Second))
	}
	return times, err
}

func (s *stage) hostCPU() (time.Duration, error) {
	const userField, systemField, tick = 13, 14, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.chrome.Hosts()[0].PID))
	if err != nil {
		return 0, fmt.Errorf("this needs Linux: %w", err)
	}
	fields := strings.Fields(string(stat))
	user, badUser := strconv.Atoi(fields[userField])
	system, badSystem := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * tick, errors.Join(badUser, badSystem)
}

// cpuAtRest waits until the host and the browser have next to nothing to do.
func (s *stage) cpuAtRest() (cpuTimes, error) {
	var before cpuTimes
	for end := time.Now().Add(rig.Patience); time.Now().Before(end); time.Sleep(time.Second) {
		now, err := s.cpu()
		if err != nil || now.since(before) <= 50*time.Millisecond {
			return now, err
		}
		before = now
	}
	return nil, errors.New("the browser did not come to rest")
}
