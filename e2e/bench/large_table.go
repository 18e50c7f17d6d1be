package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"time"

	"tabwire/bridge/home"
	"tabwire/e2e/rig"
)

// denseTableCost reads tables of 19 MB and of a fifth of that, each with a new host. A tenth would be too small to be folded.
func denseTableCost() (rows []row, err error) {
	const size, worstRatio = 19 << 20, 6
	for _, kind := range []struct{ name, cell string }{{"digits", "<td>%d"}, {"cells with a class", `<td class="number">%d</td>`}} {
		small, _, err := readDenseTable(kind.cell, size/5)
		if err != nil {
			return rows, err
		}
		large, memory, err := readDenseTable(kind.cell, size)
		if err != nil {
			return rows, err
		}
		memory.measure = "peak, a 19 MB table of " + kind.name
		cpu := row{measure: "  CPU", ours: ms(large), peers: "ours at a fifth of the size " + ms(small)}
		rows = append(rows, memory, cpu.judged(large.Seconds()/small.Seconds(), worstRatio))
	}
	return rows, nil
}

func readDenseTable(cell string, size int) (cpu time.Duration, memory row, err error) {
	const columns = 10
	var page strings.Builder
	page.WriteString("<!doctype html><title>Readings</title><table><tr>" + strings.Repeat("<th>Gauge", columns))
	count := 0
	for ; page.Len() < size; count++ {
		page.WriteString("<tr>")
		for column := range columns {
			fmt.Fprintf(&page, cell, (count+column)%10)
		}
	}
	site := httptest.NewServer(rig.HTML(page.String() + "</table>"))
	defer site.Close()
	s := &stage{}
	defer s.close()
	if err := s.startTabwire(); err != nil {
		return 0, row{}, err
	}
	// The measure is CPU time, so a busy machine must not end the read.
	if err := home.WriteJSON(filepath.Join(s.chrome.Home, "config.json"), map[string]any{"read": map[string]any{"timeoutMs": 120_000}}); err != nil {
		return 0, row{}, err
	}
	before, err := s.hostCPU()
	if err != nil {
		return 0, row{}, err
	}
	text, err := s.visit(site.URL, false)()
	if lines := strings.Count(text, " |\n"); err != nil || lines < count+1 {
		return 0, row{}, errors.Join(err, fmt.Errorf("%d of %d rows were read", lines, count))
	}
	after, unread := s.hostCPU()
	memory, err = s.memoryRow("", "VmHWM", 500, unread)
	return after - before, memory, err
}
