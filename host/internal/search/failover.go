package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/search/engine"
)

// race asks the engines in turn for their first page, starting the next as soon as one fails or
// is slow. It returns the run to go on with, if any, and all that it started.
func (s *Searcher) race(ctx context.Context, p *plan, engines []*engine.Engine) (winner *engineRun, all []*engineRun) {
	racing, stop := context.WithCancel(ctx)
	defer stop()
	finished := make(chan *engineRun)
	running := 0
	var slow <-chan time.Time
	startNext := func() {
		if len(all) == len(engines) || racing.Err() != nil {
			return
		}
		next := &engineRun{Searcher: s, plan: p, engine: engines[len(all)]}
		all = append(all, next)
		running++
		if s.Settings.HedgeMs > 0 {
			slow = time.After(s.Settings.HedgeMs.Duration())
		}
		wire.Report(ctx, "Searching %s", next.engine.Name)
		go func() {
			defer func() { finished <- next }()
			defer wire.Recover(&next.err)
			next.open(racing)
		}()
	}

	var doubted *engineRun
	for startNext(); running > 0; {
		select {
		case <-slow:
			startNext()
		case done := <-finished:
			running--
			s.record(ctx, done)
			switch {
			case winner != nil:
			case done.err == nil && !done.doubtful:
				winner = done
				stop()
			case done.err == nil && doubted != nil:
				// When two engines find no word of the query, the query is the likelier cause.
				winner = doubted
				stop()
			case done.err == nil:
				doubted = done
				startNext()
			default:
				startNext()
			}
		}
	}
	return cmp.Or(winner, doubted), all
}

// record updates an engine's health, and ignores failures that the engine did not cause.
func (s *Searcher) record(ctx context.Context, done *engineRun) {
	// Without this, an engine that hangs would be overtaken for ever and never cool down.
	hung := s.Settings.HedgeMs > 0 && done.elapsed >= s.Settings.HedgeMs.Duration()*9/10
	switch {
	case done.err == nil:
		s.Health.succeeded(done.engine.Name, done.elapsed)
	case ctx.Err() != nil, fault.Is(done.err, fault.NoBrowser), fault.Is(done.err, fault.Cancelled) && !hung:
	default:
		s.Health.failed(done.engine.Name, done.err.Error(), s.Settings.FailureThreshold, s.Settings.CooldownMs.Duration())
	}
}

// failure says what each engine did, and what to do next.
func failure(ctx context.Context, p *plan, all []*engineRun, skipped []Attempt) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return fault.New(fault.Cancelled, "the search for %q was cancelled", p.Query)
	}
	var lines []string
	for _, failed := range all {
		lines = append(lines, fmt.Sprintf("%s: %v", failed.engine.Name, failed.err))
	}
	for _, skip := range skipped {
		lines = append(lines, skip.String())
	}
	code, advice := fault.BadInput, "add an engine to search.order in the settings"
	if ctx.Err() != nil {
		code, advice = fault.Timeout, "try again"
	}
	if len(all) > 0 {
		// A block is the failure that the user can do most about.
		decisive := all[max(0, slices.IndexFunc(all, func(failed *engineRun) bool { return fault.Is(failed.err, fault.Blocked) }))]
		code, advice = fault.CodeOf(decisive.err), decisive.advice()
		for i, failed := range all {
			if failed != decisive && failed.hasOwnAdvice() {
				lines[i] += "; " + failed.advice()
			}
		}
	}
	if p.Engine != "" {
		advice += "; or name no engine, to let the others try"
	}
	if len(lines) == 1 {
		return fault.New(code, "the search for %q failed on %s; %s", p.Query, lines[0], advice)
	}
	return fault.New(code, "no engine answered the search for %q:\n- %s\nNext: %s", p.Query, strings.Join(lines, "\n- "), advice)
}

// hasOwnAdvice reports a refusal that the engine knows more about.
func (r *engineRun) hasOwnAdvice() bool {
	return r.engine.AfterRefusal != nil && fault.Is(r.err, fault.Blocked, fault.HTTPStatus, fault.ChangedLayout)
}

func (r *engineRun) advice() string {
	switch code := fault.CodeOf(r.err); {
	case r.hasOwnAdvice():
		return r.engine.AfterRefusal(r.err.Error())
	case r.engine.Access == engine.Keyed && (code == fault.Blocked || code == fault.HTTPStatus):
		return "check the key and its quota"
	case r.engine.HasLogin() && (code == fault.Blocked || code == fault.HTTPStatus):
		return "check the user and password in the engine's configured address"
	case code == fault.Blocked && r.plan.httpOnly:
		return "try again later, or search through a browser, which is blocked less often"
	case code == fault.Blocked:
		return "try again later or, to let the user answer it, run agent_browser open " + withoutSecrets(r.pageURL()) + ` and then handover "answer it"`
	case code == fault.ChangedLayout:
		return "run `tabwire doctor --live` and report its table"
	case code == fault.NeedsApproval, code == fault.Denied, code == fault.NoBrowser:
		return "then search again"
	}
	return "check the connection, or try again later"
}
