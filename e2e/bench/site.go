package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"time"

	"tabwire/e2e/pgdocs"
	"tabwire/e2e/rig"
)

// siteTime asks each question about PostgreSQL's manual from its front page, with no index kept.
func siteTime() ([]row, error) {
	const longest = 10 * time.Second
	pages, err := pgdocs.Site()
	if err != nil {
		return nil, err
	}
	site := httptest.NewServer(pages)
	defer site.Close()
	chrome, err := rig.Start(rig.Options{})
	if err != nil {
		return nil, err
	}
	defer chrome.Close()

	var times []time.Duration
	answered := 0
	for i, question := range pgdocs.Questions {
		started := time.Now()
		printed, err := output(chrome.Command(context.Background(), "read", site.URL+"/docs/index.html", "--site", "--find", question.Text, "--json", "--session", fmt.Sprint("manual-", i)))
		if err != nil {
			return nil, err
		}
		times = append(times, time.Since(started))
		var answer struct{ Passages []pgdocs.Passage }
		if err := json.Unmarshal([]byte(printed), &answer); err != nil {
			return nil, err
		}
		if question.IsAnswered(answer.Passages) {
			answered++
		}
	}
	slowest := slices.Max(times)
	ours := fmt.Sprintf("%s (median %s; %d of %d answered)", ms(slowest), ms(median(times)), answered, len(times))
	return []row{{measure: "slowest question about PostgreSQL's manual", ours: ours, target: "≤ " + ms(longest), met: slowest <= longest}}, nil
}
