package flow

import (
	"cmp"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

const maxShows = 2

// Composed is a flow made from a recording, with what its author should know.
type Composed struct {
	*Flow
	// Uses gives the steps, from 1, in which each parameter stands.
	Uses map[string][]int
	// ByPosition are the steps whose target only its place tells from others.
	ByPosition []int
	LeftOut    []string
}

// Compose turns the steps so far into a flow. The given values become parameters, and so does every secret.
func (r *Recording) Compose(given []Pair) (*Composed, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.taken) == 0:
		return nil, mistake("No step has succeeded since `flow start`, so there is nothing to save.")
	case len(r.taken) > MaxSteps:
		return nil, fault.New(fault.TooLarge, "A flow holds at most %d steps. Record one round of the job, and repeat it with --each.", MaxSteps)
	}
	params, err := paramsOf(given, r.taken)
	if err != nil {
		return nil, err
	}
	composed := &Composed{Flow: &Flow{Format: format}, Uses: map[string][]int{}, LeftOut: slices.Clone(r.leftOut)}
	var varying []string
	for i, taken := range r.taken {
		at := &composer{params: params, index: i, earlier: r.taken[:i], varying: varying, Taken: taken}
		step := at.step()
		varying = at.varying
		composed.Steps = append(composed.Steps, step)
		if step.Target != nil && step.Target.Nth > 0 || step.To != nil && step.To.Nth > 0 {
			composed.ByPosition = append(composed.ByPosition, i+1)
		}
		step.Effect = Effect{}
		for _, param := range params {
			if text := compact(step); strings.Contains(text, param.hole()) || strings.Contains(text, "{{"+param.Name+"/}}") {
				composed.Uses[param.Name] = append(composed.Uses[param.Name], i+1)
			}
		}
	}
	for _, param := range params {
		if len(composed.Uses[param.Name]) == 0 {
			return nil, mistake("No step has the value of --param %s, so nothing was saved. Give it exactly as it was typed or shown.", param.Name)
		}
		if param.secret {
			composed.Secrets = append(composed.Secrets, param.Name)
		} else {
			composed.Params = append(composed.Params, param.Name)
		}
	}
	return composed, nil
}

// composer writes one step.
type composer struct {
	Taken
	params  []param
	index   int
	earlier []Taken
	// varying are the cells of the last row that a parameter picked. varies says that the target has a parameter.
	varying []string
	varies  bool
}

func (c *composer) step() Step {
	step := Step{Do: c.Do, Tab: c.Tab, Note: c.Step.Note, Target: c.target(c.Element), To: c.target(c.Destination)}
	for i, arg := range c.Args {
		switch {
		case i == 0 && c.TakesURL():
			arg = c.address(arg)
		case c.enters() || c.Do == "download" || c.Do == "handover":
			arg = c.typed(arg)
		default:
			arg = escape(arg)
		}
		step.Args = append(step.Args, arg)
	}
	step.Effect = c.effect()
	pressed := slices.ContainsFunc(c.earlier, Taken.presses)
	for _, flag := range c.Flags {
		name, value, _ := strings.Cut(flag, "=")
		switch {
		case name == "--url":
			step.Effect.URL = c.path(pathOf(c.URL))
		case name == "--text" && pressed && !slices.ContainsFunc(c.Flags, isState) && strings.ContainsAny(value, digits) && c.message(value) != "":
			step.Effect.Shows = []string{anyText + c.message(value) + anyText} // the number is that of a new record
		case name == "--text" || name == "--out" || name == "--download":
			step.Flags = append(step.Flags, name+"="+c.typed(value))
		default:
			step.Flags = append(step.Flags, escape(flag))
		}
	}
	return step
}

func isState(flag string) bool { return strings.HasPrefix(flag, "--state=") }

func (c *composer) target(element *wire.DescribedElement) *Target {
	if element == nil {
		return nil
	}
	seen, name := element.GetDescription(), c.name
	if c.Do == "wait" { // what is awaited is often a message
		name = func(text string) string { return cmp.Or(c.message(text), c.name(text)) }
	}
	target := &Target{Role: seen.GetRole(), Name: name(seen.GetName()), Text: name(seen.GetText()), CSS: seen.GetCss()}
	if target.Frame = c.name(seen.GetFrame()); strings.HasPrefix(seen.GetFrame(), "/") {
		target.Frame = c.path(seen.GetFrame())
	}
	named := c.hasParam(target.Name + target.Text)
	cells, picked := c.row(element, named)
	for _, cell := range cells {
		target.Row = append(target.Row, c.cell(cell))
	}
	if seen.GetNth() > 0 {
		target.Nth, target.Of = seen.GetNth(), seen.GetAmong()
	}
	if len(cells) > 0 {
		target.Column = element.GetColumns()[cells[0]]
	}
	if c.varies = c.varies || named || picked; picked {
		c.varying = slices.Concat(element.GetKeys(), seen.GetRow())
	}
	return target
}

// row chooses the cells that name the element's row, and says whether a parameter picks it.
// That picks another row at each run, which will have nothing else in common with this one.
func (c *composer) row(element *wire.DescribedElement, named bool) (cells []string, picked bool) {
	row, keys := element.GetDescription().GetRow(), element.GetKeys()
	hasParam := func(cell string) bool { return c.hasParam(c.cell(cell)) }
	withParam := slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return !hasParam(cell) })
	key := slices.IndexFunc(keys, func(cell string) bool { return c.isKey(cell) && hole.FindString(c.cell(cell)) == c.cell(cell) })
	if key < 0 {
		key = slices.IndexFunc(keys, c.isKey)
	}
	switch {
	case slices.ContainsFunc(withParam, func(cell string) bool { return slices.Contains(keys, cell) }):
		return withParam, true
	case len(withParam) > 0: // it took more to tell the row
		return slices.Concat(withParam, slices.DeleteFunc(slices.Clone(row), hasParam)), true
	case named && element.GetUnique():
		return nil, false
	case key >= 0 && !named && (len(row) > 0 || !c.enters()):
		return keys[key : key+1], true
	}
	return row, false
}

// effect keeps what the step did that a later run should do too.
func (c *composer) effect() Effect {
	if c.Do == "collect" {
		return Effect{} // it reports on itself, and the requests for its pages are no writes
	}
	effect := Effect{Unconfirmed: c.Unconfirmed && len(c.Changes.GetWrites()) == 0, Fails: len(c.FailedWrites()) > 0}
	for _, sent := range c.Witness.GetSent() {
		method, path, _ := strings.Cut(sent, " ")
		if sent = method + " " + c.path(path); !slices.Contains(effect.Sent, sent) {
			effect.Sent = append(effect.Sent, sent)
		}
	}
	wrote := len(effect.Sent) > 0
	givenWhole := c.loads() && len(c.Args) > 0 && slices.ContainsFunc(c.params, func(p param) bool { return p.Value == c.Args[0] })
	if pathOf(c.URL) != "" && c.Do != "wait" && !givenWhole && (c.loads() || c.moved() && c.Changes.GetNavigation() != nil) {
		effect.URL = c.path(pathOf(c.URL))
		if at := strings.LastIndex(effect.URL, "/"); c.varies && !wrote && !HasHole(effect.URL) {
			effect.URL = effect.URL[:at+1] + anyText
		}
	}
	if dialog := c.Changes.GetDialog(); dialog != nil {
		effect.Dialog = cmp.Or(c.message(dialog.GetMessage()), anyText)
	}
	if !c.presses() {
		return effect
	}
	effect.NewTab = len(c.Changes.GetOpened()) > len(c.Changes.GetEarlierTabs())
	effect.Download = len(c.Changes.GetDownloads()) > len(c.Changes.GetEarlierDownloads())
	for _, role := range []string{"alertdialog", "dialog", "menuitem", "textbox"} {
		if effect.Opens == "" && slices.ContainsFunc(c.Changes.GetAppeared(), func(node *wire.PageNode) bool { return node.GetRole() == role }) {
			effect.Opens = role
		}
	}
	effect.Shows = c.shows(wrote)
	for _, alert := range c.complaints() {
		if pattern := cmp.Or(c.message(alert), anyText); !slices.Contains(effect.Shows, pattern) {
			effect.Alerts = append(effect.Alerts, pattern)
		}
	}
	return effect
}

func (c *composer) shows(wrote bool) (shows []string) {
	if !wrote && c.Changes.GetNavigation() != nil {
		return nil // what a page says on a visit is its content
	}
	for _, said := range c.said() {
		pattern := c.message(said)
		// Text about the row that a parameter picked is that row's own.
		if pattern != "" && !underWay.MatchString(said) && (wrote || !c.varies || HasHole(pattern)) && len(shows) < maxShows && !slices.Contains(shows, pattern) {
			shows = append(shows, pattern)
		}
	}
	if len(shows) > 0 || wrote {
		return shows
	}
	for _, param := range c.params {
		entered := !param.secret && param.typedAt >= 0 && param.typedAt < c.index && !isShort(param.Value)
		submits := entered && !slices.ContainsFunc(c.earlier[param.typedAt:], Taken.presses)
		if submits && slices.ContainsFunc(c.Witness.GetAdded(), func(added string) bool { return strings.Contains(added, param.Value) }) {
			return []string{anyText + param.hole() + anyText}
		}
	}
	return nil
}
