package flow

import (
	"slices"
	"strings"
)

var pressing = []string{"click", "dblclick", "press", "keyup", "mouse up", "drag", "dialog accept", "upload", "handover"}

// presses reports whether the step sets something off, where others only set a control or look.
func (s Step) presses() bool {
	submits := (s.Do == "type" || s.Do == "keyboard type") && strings.Contains(strings.Join(s.Args, ""), "\n")
	return submits || slices.Contains(pressing, s.Do)
}

func (s Step) sends() bool { return len(s.Effect.Sent) > 0 }

// MayWrite reports whether a step may change something that a second run would change again.
// An app can save through a socket or in the browser, unseen, so a press counts unless the flow shows that it only prepares.
func (f *Flow) MayWrite(index int) bool {
	step, later := f.Steps[index], f.Steps[index+1:]
	switch {
	case step.sends():
		return true
	case !step.presses() || slices.ContainsFunc(later, Step.sends) || f.collects():
		return false
	}
	followsLink := step.Target != nil && step.Target.Role == "link" && step.Effect.URL != ""
	return !followsLink || !slices.ContainsFunc(later, Step.presses)
}

func (f *Flow) collects() bool { return f.Steps[len(f.Steps)-1].Do == "collect" }

// Scrapes reports whether the flow only gathers a list, so that a second run does no harm.
func (f *Flow) Scrapes() bool { return f.collects() && !slices.ContainsFunc(f.Steps, Step.sends) }
