package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
)

// hostMemory reads the host's resident memory from /proc. Each load meets a new host.
func hostMemory() (rows []row, err error) {
	for _, load := range []func(*stage) (row, error){idleMemory, largePageMemory, tableMemory, steadyMemory} {
		s := &stage{}
		var measured row
		if err = errors.Join(s.startSite(), s.startTabwire()); err == nil {
			measured, err = load(s)
		}
		s.close()
		if err != nil {
			return rows, err
		}
		rows = append(rows, measured)
	}
	return rows, nil
}

// megabytes returns VmRSS, the memory now, or VmHWM, its peak.
func (s *stage) megabytes(field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.chrome.Hosts()[0].PID))
	match := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0, fmt.Errorf("this needs Linux: %w", err)
	}
	kilobytes, err := strconv.ParseFloat(string(match[1]), 64)
	return kilobytes / 1024, err
}

func (s *stage) memoryRow(measure, field string, limit float64, failures ...error) (row, error) {
	used, err := s.megabytes(field)
	return row{measure: measure, ours: fmt.Sprintf("%.0f MB", used), target: fmt.Sprintf("≤ %.0f MB", limit), met: used <= limit}, errors.Join(append(failures, err)...)
}

func idleMemory(s *stage) (row, error) {
	_, err := s.visit(s.site.URL+"/docs", false)()
	return s.memoryRow("host memory, idle after one read", "VmRSS", 30, err)
}

func largePageMemory(s *stage) (row, error) {
	_, fetched := s.visit(s.site.URL+"/large", false)()
	_, rendered := s.visit(s.site.URL+"/large", true)()
	return s.memoryRow("  peak, a 5 MB page by both routes", "VmHWM", 150, fetched, rendered)
}

func tableMemory(s *stage) (row, error) {
	_, read := s.agent.Tool("visit_page", map[string]any{"url": s.site.URL + "/table", "maxChars": 0})
	_, opened := s.agent.Browse("open", s.site.URL+"/table")
	_, walked := s.agent.Browse("snapshot")
	return s.memoryRow("  peak, read and snapshot of 2,000 rows", "VmHWM", 150, read, opened, walked)
}

// steadyMemory compares the last 500 of 2,000 mixed calls with the second 500, by when the caches are full.
func steadyMemory(s *stage) (row, error) {
	if _, err := s.agent.Browse("open", s.site.URL+"/form"); err != nil {
		return row{}, err
	}
	var means [4]float64
	for call := range 2000 {
		var err error
		switch call % 4 {
		case 0:
			_, err = s.agent.Tool("visit_page", map[string]any{"url": fmt.Sprintf("%s/docs?%d", s.site.URL, call)})
		case 1:
			_, err = s.agent.Browse("fill", "#name", strconv.Itoa(call))
		case 2:
			_, err = s.agent.Browse("click", "#add")
		default:
			_, err = s.agent.Browse("snapshot")
		}
		used, unread := s.megabytes("VmRSS")
		if err = errors.Join(err, unread); err != nil {
			return row{}, err
		}
		means[call/500] += used / 500
	}
	return row{measure: "  over 2,000 calls", ours: fmt.Sprintf("%.0f MB, then %.0f MB", means[1], means[3])}.judged(means[3]/means[1], 1.1), nil
}
