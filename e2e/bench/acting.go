package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// actingTime compares a snapshot, a click and a fill. Each of ours is judged as a command-line process, like agent-browser's.
func actingTime(s *stage) ([]row, error) {
	if err := s.openEverywhere("/wiki"); err != nil {
		return nil, err
	}
	snapshot, finishes, err := s.compare("snapshot of Wikipedia", 0.2, "Rust", []string{"snapshot", "-i"}, "browser_snapshot", map[string]any{})
	if err != nil {
		return nil, err
	}
	tokens, err := countTokens(finishes["socket"].text, finishes["agent-browser"].text, finishes["Playwright"].text)
	if err != nil {
		return nil, err
	}
	size := row{measure: "  tokens", ours: strconv.Itoa(tokens[0]) + " (the rest in a file)", peers: fmt.Sprintf("agent-browser %d, Playwright %d", tokens[1], tokens[2])}

	if err := s.openEverywhere("/form"); err != nil {
		return nil, err
	}
	click, _, err := s.compare("click", 4, "", []string{"click", "#add"}, "browser_click", map[string]any{"target": "#add"})
	if err != nil {
		return nil, err
	}
	if count, err := s.agent.Browse("get", "text", "#count"); !strings.Contains(count, strconv.Itoa(2*(actingRounds+1))) {
		return nil, errors.Join(err, fmt.Errorf("the page counted %q clicks", count))
	}
	fill, _, err := s.compare("fill", 2.5, "", []string{"fill", "#name", "Ada"}, "browser_type", map[string]any{"target": "#name", "text": "Ada"})
	return []row{snapshot, size, click, fill}, err
}

const actingRounds = 15

func (s *stage) compare(measure string, worst float64, words string, argv []string, tool string, arguments map[string]any) (row, map[string]finish, error) {
	var args []any
	for _, arg := range argv {
		args = append(args, arg)
	}
	finishes, err := race(actingRounds, words,
		entrant{"process", func() (string, error) { return s.commandLine(append([]string{"browser"}, argv...)...) }},
		entrant{"socket", func() (string, error) { return s.agent.Browse(args...) }},
		entrant{"agent-browser", func() (string, error) { return s.agentBrowser(argv...) }},
		entrant{"Playwright tuned", func() (string, error) { return callMCP(s.tuned, tool, arguments) }},
		entrant{"Playwright", func() (string, error) { return callMCP(s.playwright, tool, arguments) }},
	)
	ours := finishes["process"].time
	return row{
		measure: measure,
		ours:    fmt.Sprintf("%s (from Pi %s)", ms(ours), ms(finishes["socket"].time)),
		peers:   listTimes(finishes, "agent-browser", "Playwright tuned", "Playwright"),
	}.judged(ours.Seconds()/finishes["agent-browser"].time.Seconds(), worst), finishes, err
}
