package flow

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
)

// Taken is a step as it was carried out. Its texts are plain, and it has no targets and no effect yet.
type Taken struct {
	Step
	Element, Destination *wire.DescribedElement
	Outcome
}

// Recording is a session's steps since `flow start`. It may hold secrets, and stays in memory.
type Recording struct {
	mu    sync.Mutex
	taken []Taken
	trail Trail
	// leftOut names what was done and is no part of the flow.
	leftOut []string
}

// Trail follows a flow from step to step: its address, the errors on show, and its tabs.
type Trail struct {
	url    string
	alerts []string
	tabs   []string
}

// Follow takes in the answer to a step, and adds it to the step's outcome.
func (t *Trail) Follow(o *Outcome, acted *wire.Acted) {
	if o.Changes == nil {
		*o = Outcome{From: t.url, AlertsBefore: t.alerts, Changes: &wire.PageChanges{}, Witness: &wire.Witness{}}
	}
	for _, tab := range append([]*wire.DrivenTab{acted.GetTab()}, acted.GetChanges().GetOpened()...) {
		if id := tab.GetId(); id != "" && !slices.Contains(t.tabs, id) {
			t.tabs = append(t.tabs, id)
		}
	}
	t.url, t.alerts = acted.GetTab().GetUrl(), acted.GetWitness().GetAlerts()
	o.URL = t.url
	if acted.GetChanges().GetNavigation() != nil {
		o.Changes.Navigation = nil
	}
	proto.Merge(o.Changes, acted.GetChanges())
	proto.Merge(o.Witness, acted.GetWitness())
	if acted.GetUnconfirmed() {
		o.Unconfirmed, o.Note = true, acted.GetNote()
	}
}

// Tab returns the id of the flow's tab with this number, or "".
func (t *Trail) Tab(number int) string {
	if number < 1 || number > len(t.tabs) {
		return ""
	}
	return t.tabs[number-1]
}

// Add takes in the answers to one step. With no command, the session only looked.
func (r *Recording) Add(taken Taken, answers ...*wire.Acted) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := slices.Clone(r.trail.tabs)
	for _, acted := range answers {
		r.trail.Follow(&taken.Outcome, acted)
	}
	if len(r.taken) == 0 && taken.Do == "" {
		r.trail.tabs = nil
	}
	if taken.Do == "" || taken.Do == "wait" {
		r.arriveLate(taken)
	}
	if taken.Do == "tab" || taken.Do == "tab close" && len(taken.Args) > 0 {
		if taken.Tab, taken.Args = slices.Index(known, taken.Args[0])+1, nil; taken.Tab == 0 && taken.Do == "tab" {
			taken.Do, taken.Args = "tab new", []string{taken.URL} // the tab was there before the flow
		} else if taken.Tab == 0 {
			return
		}
	}
	switch {
	case taken.Do == "" || len(r.taken) > MaxSteps:
	case len(taken.Changes.GetInvalid()) > 0 || taken.presses() && taken.allFailed():
		r.note("a " + taken.Do + " whose form or request failed")
	case len(r.taken) == 0 && taken.Do != "open" && taken.Do != "tab new" && strings.HasPrefix(taken.From, "http"):
		start := Step{Do: "open", Args: []string{taken.From}, Note: "The page on which the recording began."}
		r.taken = append(r.taken, Taken{Step: start, Outcome: Outcome{URL: taken.From}}, taken)
	default:
		r.taken = append(r.taken, taken)
	}
}

// arriveLate gives a navigation that came after its step had ended to that step.
func (r *Recording) arriveLate(now Taken) {
	for i := len(r.taken) - 1; i >= 0 && now.Changes.GetNavigation() != nil; i-- {
		last := &r.taken[i]
		if last.Do == "wait" {
			continue
		}
		if last.Changes == nil || !last.presses() && last.Do != "open" && last.Do != "select" {
			return
		}
		last.URL, last.Changes.Navigation = now.URL, now.Changes.GetNavigation()
		last.Witness.Notices, last.Witness.Alerts = nil, now.Witness.GetAlerts()
		last.Changes.Appeared, last.Witness.Added = nil, nil
		return
	}
}

// LeaveOut notes something that was done, and that the flow will lack.
func (r *Recording) LeaveOut(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.note(what)
}

func (r *Recording) note(what string) {
	if !slices.Contains(r.leftOut, what) {
		r.leftOut = append(r.leftOut, what)
	}
}

// Recordings keeps one for each session, and for each session named within it. The zero value is ready to use.
type Recordings struct {
	mu      sync.Mutex
	running map[string]*Recording // by "session/name"
}

// Start begins a session's recording anew, and returns how many steps the last one had.
func (r *Recordings) Start(session, name string) (recording *Recording, dropped int) {
	if old := r.Of(session, name); old != nil {
		old.mu.Lock()
		dropped = len(old.taken)
		old.mu.Unlock()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running == nil {
		r.running = map[string]*Recording{}
	}
	r.running[session+"/"+name] = &Recording{}
	return r.running[session+"/"+name], dropped
}

// Of returns a session's recording, or nil.
func (r *Recordings) Of(session, name string) *Recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.running[session+"/"+name]
}

// Forget ends the recordings of a session and of those named within it.
func (r *Recordings) Forget(session string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.running, func(key string, _ *Recording) bool { return strings.HasPrefix(key, session+"/") })
}
