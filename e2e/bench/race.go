package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// entrant is one tool's way of doing a job. It returns what a model would get.
type entrant struct {
	name string
	run  func() (string, error)
}

// finish is an entrant's median time, and its last answer.
type finish struct {
	time time.Duration
	text string
}

// restBetween lets one browser finish closing or painting before the next is timed.
const restBetween = 150 * time.Millisecond

// race runs the entrants by turns, in rotating order, after one round of warming up. Every answer must hold the words.
func race(rounds int, words string, entrants ...entrant) (map[string]finish, error) {
	times, finishes := map[string][]time.Duration{}, map[string]finish{}
	for round := range rounds + 1 {
		for turn := range entrants {
			e := entrants[(turn+round)%len(entrants)]
			time.Sleep(restBetween)
			started := time.Now()
			text, err := e.run()
			took := time.Since(started)
			if err != nil || !strings.Contains(text, words) {
				return nil, errors.Join(err, fmt.Errorf("%s gave %.300q; expected %q", e.name, text, words))
			}
			if round > 0 {
				times[e.name] = append(times[e.name], took)
				finishes[e.name] = finish{median(times[e.name]), text}
			}
		}
	}
	return finishes, nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func ms(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func listTimes(finishes map[string]finish, names ...string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, name+" "+ms(finishes[name].time))
	}
	return strings.Join(parts, ", ")
}

// judged fills in a row's ratio, target and verdict.
func (r row) judged(ratio, worst float64) row {
	r.ratio, r.target, r.met = fmt.Sprintf("%.2f", ratio), fmt.Sprintf("≤ %.2f", worst), ratio <= worst
	return r
}
