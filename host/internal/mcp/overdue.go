package mcp

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// AnswerWithin is a little less than the 60 seconds after which many clients give up on a call.
const AnswerWithin = 50 * time.Second

// readLifetime is how long a finished read waits to be asked for. After that, a new read is the better answer.
const readLifetime = 2 * time.Minute

// desk answers every request in time. A call that needs longer goes on, and a repeat of it waits for the same work.
type desk struct {
	// within is zero for no limit.
	within time.Duration

	mu sync.Mutex
	// overdue are the jobs whose outcome the agent has yet to hear.
	overdue []*job
	// warned is the action that was last held back. Sent again, it stops the action in its way.
	warned call
}

// answer runs a call for one request. The work ends with lifetime at the latest.
func (d *desk) answer(request, lifetime context.Context, c call, run work) *sdk.CallToolResult {
	var due <-chan time.Time
	if d.within > 0 {
		due = time.After(d.within)
	}
	j, stopped, refusal := d.admit(c)
	if refusal != nil {
		return refusal
	}
	var notes []string
	for _, earlier := range stopped {
		earlier.cancel()
		<-earlier.done
		notes = append(notes, stoppedNote(earlier))
	}
	isRepeat := j != nil
	if !isRepeat {
		j = startJob(lifetime, c, run)
	}
	if !j.await(request, due) {
		d.keep(j)
		return after(notes, unfinished(j))
	}
	// Nobody reads the answer to a cancelled request, and the agent was told that a repeat does nothing twice.
	if request.Err() == nil || !isRepeat || c.readOnly {
		d.forget(j)
	}
	return after(notes, outcome(j))
}

// admit finds the job that a call repeats. A new action waits until the agent has heard how earlier ones ended, or
// has chosen to stop them: it may be the same action in other words.
func (d *desk) admit(c call) (repeated *job, stopped []*job, refusal *sdk.CallToolResult) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.overdue = slices.DeleteFunc(d.overdue, func(j *job) bool { return j.readOnly && j.isDone() && time.Since(j.ended) > readLifetime })
	at := slices.IndexFunc(d.overdue, func(j *job) bool { return j.call == c })
	if c.readOnly {
		if at >= 0 {
			repeated = d.overdue[at]
		}
		return repeated, nil, nil
	}
	insists := d.warned == c
	d.warned = call{}
	if at >= 0 {
		return d.overdue[at], nil, nil
	}
	actions := slices.DeleteFunc(slices.Clone(d.overdue), func(j *job) bool { return j.readOnly })
	if at := slices.IndexFunc(actions, (*job).isDone); at >= 0 {
		d.remove(actions[at])
		return nil, nil, endedMeanwhile(actions[at])
	}
	if len(actions) > 0 && !insists {
		d.warned = c
		return nil, nil, heldBack(actions[0])
	}
	d.remove(actions...)
	return nil, actions, nil
}

func (d *desk) keep(j *job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Contains(d.overdue, j) {
		d.overdue = append(d.overdue, j)
	}
}

func (d *desk) forget(j *job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.remove(j)
}

// remove needs mu held.
func (d *desk) remove(jobs ...*job) {
	d.overdue = slices.DeleteFunc(d.overdue, func(j *job) bool { return slices.Contains(jobs, j) })
}
