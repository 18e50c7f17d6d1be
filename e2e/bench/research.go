package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"tabwire/e2e/rig"
)

// researchTime compares `search --content` over five slow pages with the same over one, by turns.
func researchTime() ([]row, error) {
	const pageDelay, rounds, worstRatio = 300 * time.Millisecond, 9, 2
	chrome, err := rig.Start(rig.Options{})
	if err != nil {
		return nil, err
	}
	defer chrome.Close()
	// The pause between requests to an engine would be added to both sides, and flatter the ratio.
	if err := os.WriteFile(filepath.Join(chrome.Home, "config.json"), []byte(`{"search": {"paceMs": 0}}`), 0o600); err != nil {
		return nil, err
	}
	serveSlowResults(chrome.Web, pageDelay)

	times := map[int][]time.Duration{}
	for range rounds {
		for _, pages := range []int{1, 5} {
			started := time.Now()
			text, err := chrome.Command(context.Background(), "search", "tide tables", "--engine", "bing", "--content", "-n", strconv.Itoa(pages)).CombinedOutput()
			times[pages] = append(times[pages], time.Since(started))
			if quoted := strings.Count(string(text), ".test/\n[Heights (offset"); err != nil || quoted != pages {
				return nil, fmt.Errorf("%d of %d pages were quoted in:\n%s", quoted, pages, text)
			}
		}
	}
	five, one := median(times[5]), median(times[1])
	measure := fmt.Sprintf("research over 5 pages of %v", pageDelay)
	return []row{row{measure: measure, ours: ms(five), peers: "ours over 1 page " + ms(one)}.judged(five.Seconds()/one.Seconds(), worstRatio)}, nil
}

// serveSlowResults has Bing answer at once with five pages, each of which takes delay.
func serveSlowResults(web *rig.Web, delay time.Duration) {
	section := "<h2>Heights</h2><p>" + strings.Repeat("Tide tables give the height of the water above chart datum. ", 8) + "</p>"
	article := rig.HTML("<title>Tides</title><article>" + strings.Repeat(section, 40))
	var results strings.Builder
	for i := range 5 {
		origin := web.Serve(fmt.Sprintf("page%d.test", i), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(delay)
			article(w, r)
		}))
		fmt.Fprintf(&results, `<li class="b_algo"><h2><a href="%s/">Tide tables</a></h2></li>`, origin)
	}
	web.Serve("www.bing.com", rig.HTML(results.String()))
}
