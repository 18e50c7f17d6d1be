// Package site searches the pages under an address. It reads each through the reading pipeline, the likeliest first.
package site

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit"
)

const (
	// The pages that one question gets unless the caller says otherwise. On the web they take 20 seconds.
	usualPages, usualLocalPages = 100, 250

	keptFor     = 5 * time.Minute
	keptIndexes = 8
	keptBytes   = 2 * maxIndexBytes
	// usualTimeout stands in where reads have no deadline.
	usualTimeout = 10 * time.Minute
)

// Request says what to search, and for what.
type Request struct {
	Target string
	visit.Part
	Render bool
	// Find is the question. With none, the answer is the list of pages.
	Find string
	// MaxPages is how many pages the question gets. Zero is the usual number.
	MaxPages int
	// MaxChars is the budget; 0 sets none.
	MaxChars int
	// Timeout is for the whole search, which answers with what it has before then.
	Timeout time.Duration
}

// Job searches sites, and keeps each index briefly for the agent session that made it.
type Job struct {
	visits  *visit.Job
	mu      sync.Mutex
	indexes *expirable.LRU[indexKey, *index]
	paces   *expirable.LRU[string, *pace]
	running map[context.Context]context.CancelCauseFunc
}

var errForgotten = errors.New("the user has changed what agents may read")

type indexKey struct {
	session, start string
	part           visit.Part
	render         bool
}

// NewJob returns a Job that reads its pages with visits.
func NewJob(visits *visit.Job) *Job {
	return &Job{
		visits:  visits,
		indexes: expirable.NewLRU[indexKey, *index](keptIndexes, nil, keptFor),
		paces:   expirable.NewLRU[string, *pace](256, nil, longestRest),
		running: map[context.Context]context.CancelCauseFunc{},
	}
}

// Search reads pages under an address, and answers from those and from any that the session has lately read there.
func (j *Job) Search(ctx context.Context, client *fetch.Client, request Request) (*Answer, error) {
	start, err := visit.Address(ctx, client, request.Target)
	if err != nil {
		return nil, err
	}
	if start == nil {
		return nil, fault.New(fault.BadInput, "site needs a web address, not a file; serve the folder on localhost, or search it with grep")
	}
	request.Timeout = cmp.Or(request.Timeout, usualTimeout)
	if !isRoute(start.Fragment) {
		start.Fragment, start.RawFragment = "", ""
	}
	for {
		began := time.Now()
		running, end := j.begin(ctx)
		answer, err := j.search(running, client, j.indexFor(client.Session, start, request), start, request)
		// What was read before the user took a grant back must pass the gate again.
		if wasForgotten := end(); !wasForgotten || ctx.Err() != nil {
			return answer, cmp.Or(ctx.Err(), err)
		}
		request.Timeout = max(request.Timeout-time.Since(began), request.Timeout/5)
	}
}

// begin returns a context that ForgetAll cancels, and a function that ends it and tells whether that happened.
func (j *Job) begin(ctx context.Context) (context.Context, func() bool) {
	ctx, cancel := context.WithCancelCause(ctx)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running[ctx] = cancel
	return ctx, func() bool {
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.running, ctx)
		cancel(nil)
		return errors.Is(context.Cause(ctx), errForgotten)
	}
}

func (j *Job) search(ctx context.Context, client *fetch.Client, x *index, start *url.URL, request Request) (*Answer, error) {
	if len(x.turn) > 0 {
		wire.Report(ctx, "Waiting for another search of %s", start.Host)
	}
	select {
	case x.turn <- struct{}{}:
		defer func() { <-x.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer j.trim()

	if end, ok := ctx.Deadline(); ok {
		request.Timeout = min(request.Timeout, time.Until(end))
	}
	began := time.Now()
	// The rest of the time is for ranking, and for seeing the best pages in a tab.
	reading, cancel := context.WithDeadline(ctx, began.Add(request.Timeout*4/5))
	defer cancel()
	c := &crawl{index: x, visits: j.visits, client: client, request: request, tried: map[string]bool{}}
	c.usePace(j)
	wasKept := len(x.entries) > 0
	var err error
	if wasKept {
		err = client.Admit(ctx, x.scope.root)
	} else {
		err = c.readStart(ctx, start)
		c.usePace(j)
	}
	if err != nil {
		return nil, err
	}
	c.read(reading)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	finishing, cancel := context.WithDeadline(ctx, began.Add(request.Timeout*19/20))
	defer cancel()
	var age time.Duration
	if wasKept {
		age = max(time.Since(x.began).Round(time.Second), time.Second)
	}
	return c.answer(finishing, start, age), nil
}

// read brings the index as far as the request asks.
func (c *crawl) read(ctx context.Context) {
	limit := usualPages
	if fetch.IsLoopback(c.scope.root) {
		limit = usualLocalPages
	}
	limit = cmp.Or(c.request.MaxPages, limit)
	if !c.hasGuides {
		guiding, cancel := context.WithTimeout(ctx, c.request.Timeout/3)
		defer cancel()
		c.readGuides(guiding)
		c.hasGuides = !c.isStopped() && ctx.Err() == nil
	}
	switch {
	case c.isFull():
		c.stop = OutOfRoom
	case c.settled[c.request.Find] >= limit:
		c.stop = AtLimit
	default:
		if c.readPages(ctx, limit); c.stop == AtLimit && !c.mayRetry() {
			c.settled[c.request.Find] = limit
		}
	}
}

func (c *crawl) mayRetry() bool {
	for _, e := range c.entries {
		if e.state == failed && !e.isLasting {
			return true
		}
	}
	return false
}

func (c *crawl) usePace(j *Job) {
	j.mu.Lock()
	defer j.mu.Unlock()
	found, ok := j.paces.Get(c.scope.root.Host)
	if !ok {
		found = newPace(c.scope.root)
	}
	j.paces.Add(c.scope.root.Host, found)
	c.pace = found
	_, c.halts = found.rest()
}

func (j *Job) indexFor(session string, start *url.URL, request Request) *index {
	j.mu.Lock()
	defer j.mu.Unlock()
	scope := scopeOf(start)
	key := indexKey{session, scope.root.String() + keyOf(scope.clean(start)), request.Part, request.Render}
	x, ok := j.indexes.Get(key)
	if !ok {
		x = newIndex(scope)
		j.indexes.Add(key, x)
	}
	return x
}

// trim drops the indexes that were used longest ago, until the rest fit.
func (j *Job) trim() {
	var size int64
	for _, x := range j.indexes.Values() {
		if x != nil {
			size += x.size.Load()
		}
	}
	for size > keptBytes {
		_, oldest, ok := j.indexes.RemoveOldest()
		if !ok {
			return
		}
		size -= oldest.size.Load()
	}
}

// Forget drops an agent session's indexes.
func (j *Job) Forget(session string) {
	for _, key := range j.indexes.Keys() {
		if key.session == session {
			j.indexes.Remove(key)
		}
	}
}

// ForgetAll drops every index. A search that is under way starts again.
func (j *Job) ForgetAll() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.indexes.Purge()
	for _, cancel := range j.running {
		cancel(errForgotten)
	}
}
