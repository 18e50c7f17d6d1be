package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"time"

	"tabwire/e2e/rig"
)

// snapshotGrowth compares the CPU of a whole snapshot with that of one ten times the size, and cancels a larger one.
func snapshotGrowth() (rows []row, err error) {
	const worstRatio = 12
	s := &stage{}
	defer s.close()
	if err := s.startTabwire(); err != nil {
		return nil, err
	}
	for _, kind := range []struct {
		name, last string
		small      int
		page       func(int) string
	}{{"rows", "Order", 1000, longTable}, {"links", "Page", 2000, manyLinks}} {
		var spent [2]time.Duration
		for i, size := range []int{kind.small, 10 * kind.small} {
			if spent[i], err = s.snapshotCPU(kind.page(size), fmt.Sprint(kind.last, " ", size-1)); err != nil {
				return rows, fmt.Errorf("%d %s: %w", size, kind.name, err)
			}
		}
		measure := fmt.Sprintf("snapshot CPU, %d %s", 10*kind.small, kind.name)
		peers := fmt.Sprintf("ours at a tenth of the size %s", ms(spent[0]))
		rows = append(rows, row{measure: measure, ours: ms(spent[1]), peers: peers}.judged(spent[1].Seconds()/spent[0].Seconds(), worstRatio))
	}
	after, err := s.cpuAfterCancelling(longTable(20_000))
	const longest = time.Second
	return append(rows, row{measure: "  CPU after cancelling, 20000 rows", ours: ms(after), target: "≤ " + ms(longest), met: after <= longest}), err
}

func manyLinks(count int) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><title>Index</title><main><ul>`)
	for link := range count {
		fmt.Fprintf(&page, `<li><a href="/pages/%[1]d">Page %[1]d</a>`, link)
	}
	return page.String()
}

// snapshotCPU is the median cost of the first snapshot of a page that has just loaded.
func (s *stage) snapshotCPU(page, lastWords string) (time.Duration, error) {
	var times []time.Duration
	for range 3 {
		before, err := s.openAtRest(page)
		if err != nil {
			return 0, err
		}
		text, err := s.agent.Browse("snapshot", "--max-output", "0")
		if err != nil || !strings.Contains(text, lastWords) {
			return 0, errors.Join(err, fmt.Errorf("the snapshot lacks %q", lastWords))
		}
		after, err := s.cpu()
		if err != nil {
			return 0, err
		}
		times = append(times, after.since(before))
	}
	return median(times), nil
}

func (s *stage) cpuAfterCancelling(page string) (time.Duration, error) {
	before, err := s.openAtRest(page)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	snapshot := s.chrome.With("TABWIRE_SESSION=default").Command(ctx, "browser", "snapshot")
	if err := snapshot.Start(); err != nil {
		return 0, err
	}
	now := before
	for end := time.Now().Add(rig.Patience); err == nil && now.since(before) < time.Second && time.Now().Before(end); now, err = s.cpu() {
		time.Sleep(50 * time.Millisecond)
	}
	cancel()
	if snapshot.Wait() == nil {
		return 0, errors.New("the snapshot ended before it could be cancelled")
	}
	after, unrested := s.cpuAtRest()
	return after.since(now), errors.Join(err, unrested)
}

func (s *stage) openAtRest(page string) (cpuTimes, error) {
	site := httptest.NewServer(rig.HTML(page))
	s.cleanups = append(s.cleanups, site.Close)
	if _, err := s.agent.Browse("open", site.URL); err != nil {
		return nil, err
	}
	return s.cpuAtRest()
}
