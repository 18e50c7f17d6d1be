package flow

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/lazy"
)

// Effect is what a step was seen to do, and must do again.
type Effect struct {
	// Sent are the writes, each as a method and a path.
	Sent []string `json:"sent,omitempty"`
	// URL is the path that the tab came to.
	URL string `json:"url,omitempty"`
	// Dialog is the message of a confirm or a prompt.
	Dialog string `json:"dialog,omitempty"`
	// Opens is the role of what appeared.
	Opens string `json:"opens,omitempty"`
	// Shows are messages, of which one must come. Alerts may come, and no other error may.
	Shows    []string `json:"shows,omitempty"`
	Alerts   []string `json:"alerts,omitempty"`
	NewTab   bool     `json:"newTab,omitempty"`
	Download bool     `json:"download,omitempty"`
	// Fails says that one of its requests failed although the step worked, so it may again.
	Fails bool `json:"requestFails,omitempty"`
	// Unconfirmed says that no effect was seen, so none is asked for.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
}

// Outcome is what followed a step.
type Outcome struct {
	// From and URL are the tab's address before and after.
	From, URL string
	Changes   *wire.PageChanges
	Witness   *wire.Witness
	// AlertsBefore are the errors that the page showed already.
	AlertsBefore []string
	Unconfirmed  bool
	// Note says why it is unconfirmed.
	Note string
}

// FailedWrites returns the requests that the step sent, and that a server refused or never got.
func (o Outcome) FailedWrites() []*wire.PageWrite {
	return slices.DeleteFunc(slices.Clone(o.Changes.GetWrites()), func(write *wire.PageWrite) bool {
		return write.GetStatus() < http.StatusBadRequest && write.GetError() == ""
	})
}

func (o Outcome) allFailed() bool {
	own := slices.DeleteFunc(o.FailedWrites(), (*wire.PageWrite).GetEarlier)
	return len(own) > 0 && len(own) >= len(o.Witness.GetSent())
}

// Unanswered reports whether a write still has no answer. One that gets it later is listed a second time.
func (o Outcome) Unanswered() bool {
	open := 0
	for _, write := range o.Changes.GetWrites() {
		if write.GetStatus() == 0 && write.GetError() == "" && !write.GetEarlier() && write.GetUrl() != "" {
			open++
		} else if write.GetEarlier() && open > 0 {
			open--
		}
	}
	return open > 0
}

// said lists the page's new messages.
func (o Outcome) said() []string {
	var said []string
	for _, dialog := range o.Changes.GetAnswered() {
		if dialog.GetType() == "alert" {
			said = append(said, dialog.GetMessage())
		}
	}
	return append(said, o.Witness.GetNotices()...)
}

// complaints lists the errors that came with the step. Those on a page that was only visited are its content.
func (o Outcome) complaints() []string {
	if o.loaded() && len(o.Witness.GetSent()) == 0 {
		return nil
	}
	alerts := slices.DeleteFunc(slices.Clone(o.Witness.GetAlerts()), func(alert string) bool { return slices.Contains(o.AlertsBefore, alert) })
	return append(alerts, Outcome{Changes: o.Changes}.said()...)
}

func (o Outcome) loaded() bool {
	navigation := o.Changes.GetNavigation()
	return navigation != nil && !navigation.GetSameDocument() && !navigation.GetEarlier()
}

func (o Outcome) moved() bool { return o.URL != "" && pathOf(o.URL) != pathOf(o.From) }

var addressParts = lazy.Regexp(`^[^/]*//[^/?#]*([^?#;]*)[^#]*(#!?/[^?&=;]*)?`)

// pathOf is the part of an address that says which page it is: its path, and an app's own path in the fragment.
func pathOf(url string) string {
	match := addressParts.FindStringSubmatch(url)
	if match == nil {
		return ""
	}
	return cmp.Or(strings.TrimSuffix(match[1]+strings.TrimSuffix(strings.TrimSuffix(match[2], "#/"), "#!/"), "/"), "/")
}

// Expected is an Effect with its parameters filled in.
type Expected struct {
	effect        Effect
	presses       bool
	values        Values
	url, dialog   *regexp.Regexp
	shows, alerts []*regexp.Regexp
}

// Expect fills in the effect of a step.
func (v Values) Expect(step Step) (*Expected, error) {
	expected := &Expected{effect: step.Effect, presses: step.presses(), values: v}
	var err error
	compile := func(as func(string) (*regexp.Regexp, error), template string) *regexp.Regexp {
		if template == "" {
			return nil
		}
		pattern, bad := as(template)
		err = cmp.Or(err, bad)
		return pattern
	}
	expected.url, expected.dialog = compile(v.urlPattern, step.Effect.URL), compile(v.textPattern, step.Effect.Dialog)
	if slices.Contains(step.Effect.Shows, "") || slices.Contains(step.Effect.Alerts, "") {
		return nil, mistake(`A text in "shows" or "alerts" is empty.`)
	}
	for _, template := range step.Effect.Shows {
		expected.shows = append(expected.shows, compile(v.textPattern, template))
	}
	for _, template := range step.Effect.Alerts {
		expected.alerts = append(expected.alerts, compile(v.textPattern, template))
	}
	return expected, err
}

func anyFits(patterns []*regexp.Regexp, texts ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(texts, pattern.MatchString) })
}

// Refuted says how the outcome goes against the effect in a way that no waiting mends, or returns "".
func (e *Expected) Refuted(o Outcome) string {
	dialog, navigation := o.Changes.GetDialog(), o.Changes.GetNavigation()
	switch {
	case len(o.Changes.GetInvalid()) > 0:
		return "The form was not sent, because a field is invalid."
	case len(o.FailedWrites()) > 0 && (!e.effect.Fails || e.presses && o.allFailed()):
		return "A request that it sent failed."
	case o.loaded() && (navigation.GetStatus() >= http.StatusBadRequest || navigation.GetError() != ""):
		return "It led to an error page."
	case dialog != nil && e.dialog == nil:
		return "It raised a dialog, which it did not when it was recorded."
	case dialog != nil && !e.dialog.MatchString(dialog.GetMessage()):
		return "Its dialog should say " + e.values.quote(e.effect.Dialog) + "."
	case e.presses && e.url == nil && o.loaded() && o.moved() && len(o.Changes.GetClosed()) == 0:
		return "It led to another page, which it did not when it was recorded."
	}
	for _, alert := range o.complaints() {
		if e.presses && !anyFits(e.alerts, alert) && !anyFits(e.shows, alert) {
			return "The page says " + wording.Quote(alert) + ", which it did not when the step was recorded."
		}
	}
	return ""
}

// IsShown reports whether one of the effect's messages came with the step.
func (e *Expected) IsShown(o Outcome) bool {
	return anyFits(e.shows, slices.Concat(o.said(), o.complaints(), o.Witness.GetAdded())...)
}

// Awaited is a part of the effect that has yet to come.
type Awaited struct {
	Wait *wire.WaitStep
	// Otherwise says what is wrong if it does not.
	Otherwise string
}

// Pending lists what the outcome lacks so far, and a slow page may still bring.
func (e *Expected) Pending(o Outcome) (pending []Awaited) {
	shown := func(target *wire.Target) *wire.WaitStep {
		return &wire.WaitStep{Until: &wire.WaitStep_Target{Target: target}, State: "visible"}
	}
	if e.url != nil && !e.url.MatchString(o.URL) {
		wait := &wire.WaitStep{Until: &wire.WaitStep_Url{Url: e.url.String()}}
		pending = append(pending, Awaited{wait, "It should have led to " + e.values.quote(e.effect.URL) + "."})
	}
	hasRole := func(node *wire.PageNode) bool { return node.GetRole() == e.effect.Opens }
	if role := e.effect.Opens; role != "" && !slices.ContainsFunc(o.Changes.GetAppeared(), hasRole) {
		pending = append(pending, Awaited{shown(&wire.Target{By: &wire.Target_Role{Role: role}}), fmt.Sprintf("A %s should have appeared.", role)})
	}
	if len(e.shows) > 0 && !e.IsShown(o) {
		pattern, _ := e.values.glob(e.effect.Shows[0]) // Expect has checked it
		target := &wire.Target{By: &wire.Target_Described{Described: &wire.Description{Text: pattern}}}
		pending = append(pending, Awaited{shown(target), "The page should have said " + e.values.quote(e.effect.Shows[0]) + "."})
	}
	return pending
}

// Missing says what the outcome lacks once the waiting is over, or returns "".
func (e *Expected) Missing(o Outcome) string {
	wrote, shownOtherwise := len(e.effect.Sent) > 0, e.url != nil || len(e.shows) > 0
	switch {
	case e.dialog != nil && o.Changes.GetDialog() == nil:
		return "It should have raised the dialog " + e.values.quote(e.effect.Dialog) + "."
	case e.effect.NewTab && len(o.Changes.GetOpened()) == 0:
		return "It should have opened a tab."
	case e.effect.Download && len(o.Changes.GetDownloads()) == 0:
		return "It should have begun a download."
	case e.presses && wrote && !shownOtherwise && len(o.Witness.GetSent()) == 0:
		return "It should have sent " + e.values.quote(e.effect.Sent[0]) + ", and sent nothing."
	case e.presses && wrote && e.url != nil && !o.moved():
		// The form's own address may fit a pattern such as /items/{{*}}.
		return "It should have led to another page."
	case o.Unconfirmed && !e.effect.Unconfirmed && !e.effect.Fails && !shownOtherwise:
		return cmp.Or(o.Note, "Its effect was not seen.")
	}
	return ""
}

// Confirms reports whether the effect shows by itself that the step worked.
func (e *Expected) Confirms() bool { return e.url != nil || len(e.shows) > 0 }
