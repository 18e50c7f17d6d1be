package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tabwire/e2e/appserver"
	"tabwire/e2e/pgdocs"
)

var (
	jobRounds   = flag.Int("rounds", 3, "jobs: how often each is timed, after one round to warm up")
	transcripts = flag.Bool("transcripts", false, "jobs: print what each tool was sent and what it answered")
	jobTools    = []string{"tabwire", "agent-browser", "Playwright"}
)

// cost is what a job takes of a model and of its user.
type cost struct {
	calls, tokens int
	time          time.Duration
}

func (c cost) String() string {
	return fmt.Sprintf("%d calls, %d tokens, %s", c.calls, c.tokens, ms(c.time))
}

// wholeJobs compares five jobs from their first page to an outcome that is checked by another way.
func wholeJobs(s *stage) ([]row, error) {
	pages, err := pgdocs.Site()
	if err != nil {
		return nil, err
	}
	manual := httptest.NewServer(pages)
	defer manual.Close()
	f, err := s.startForge()
	if err != nil {
		return nil, err
	}
	exports, err := os.MkdirTemp("", "tw")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(exports)
	if err := s.signIn(f); err != nil {
		return nil, err
	}
	blanks := make([]attempt, len(jobTools)*(max(*jobRounds, 1)+1))
	for i := range blanks {
		blanks[i] = attempt{stage: s, session: s.agent, file: filepath.Join(exports, fmt.Sprint("issues", i, ".json"))}
		if blanks[i].repo, err = f.newShop(); err != nil {
			return nil, err
		}
	}

	var rows []row
	totals := make([]cost, len(jobTools))
	for _, j := range []job{fileAnIssue(f), reviewADiff(f), editAFile(f), exportAList(f), findAFact(manual.URL + "/docs/")} {
		costs, err := j.compare(blanks)
		if err != nil {
			return rows, fmt.Errorf("%s: %w", j.name, err)
		}
		rows = append(rows, row{measure: j.name, ours: costs[0].String(), peers: fmt.Sprintf("agent-browser %s; Playwright %s", costs[1], costs[2])})
		for i, c := range costs {
			totals[i] = cost{totals[i].calls + c.calls, totals[i].tokens + c.tokens, totals[i].time + c.time}
		}
	}
	total := func(measure string, worst float64, of func(cost) int) row {
		ours, agentBrowser, playwright := of(totals[0]), of(totals[1]), of(totals[2])
		return row{measure: measure, ours: fmt.Sprint(ours), peers: fmt.Sprintf("agent-browser %d, Playwright %d", agentBrowser, playwright)}.
			judged(float64(ours)/float64(min(agentBrowser, playwright)), worst)
	}
	return append(rows,
		total("five jobs: calls", 0.5, func(c cost) int { return c.calls }),
		total("  tokens", 0.25, func(c cost) int { return c.tokens }),
		total("  milliseconds", 1, func(c cost) int { return int(c.time.Milliseconds()) })), nil
}

// signIn gives each browser the owner's login, which is no part of a job.
func (s *stage) signIn(f *forge) error {
	login, user, password := f.URL+"/user/login", "fill #user_name "+appserver.Owner, "fill #password "+appserver.Password
	a := attempt{stage: s, session: s.agent}
	a.ourBatch("open "+login, user, password, "press Enter", waitToLeave("login"), "close")
	a.theirBatch("open "+login, user, password, "press Enter", waitToLeave("login"))
	a.playwrightCode(goTo(login), "await p.fill('#user_name','"+appserver.Owner+"')", "await p.fill('#password','"+appserver.Password+"')",
		"await p.keyboard.press('Enter')", awaitLeaving("login"))
	return a.err
}

// compare races the tools, with one of the blanks for each attempt, and returns their costs in the order of jobTools.
func (j job) compare(blanks []attempt) ([]cost, error) {
	var entrants []entrant
	var made []*attempt
	last := map[string]*attempt{}
	for i, script := range []func(*attempt){j.tabwire, j.agentBrowser, j.playwright} {
		entrants = append(entrants, entrant{jobTools[i], func() (string, error) {
			a := blanks[len(made)]
			made, last[jobTools[i]] = append(made, &a), &a
			script(&a)
			return a.read, a.err
		}})
	}
	finishes, err := race(len(blanks)/len(entrants)-1, "", entrants...)
	if err != nil {
		return nil, err
	}
	for _, a := range made {
		if err := j.check(a); err != nil {
			return nil, errors.Join(err, errors.New("after "+a.written))
		}
	}
	var costs []cost
	for _, tool := range jobTools {
		transcript := last[tool].written + last[tool].read
		if *transcripts {
			fmt.Fprintf(os.Stderr, "== %s, %s\n%s\n", j.name, tool, strings.TrimSpace(transcript))
		}
		tokens, err := countTokens(transcript)
		if err != nil {
			return nil, err
		}
		costs = append(costs, cost{last[tool].calls, tokens[0], finishes[tool].time})
	}
	return costs, nil
}
