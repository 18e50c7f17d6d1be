package command

import (
	"context"
	"slices"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// wordless matches a value in which a page can say nothing, so that it needs no mark.
var wordless = lazy.Regexp(`^(true|false|null|undefined|-?[\d.]+)$`)

// rendered is an Output within its budget, with the untrusted mark and what the steps changed.
type rendered struct {
	text    string
	images  []*wire.Image
	files   []artifact.File
	data    object
	entries any
	failure *wire.Fault
	// report is set where the whole text is one mark around what an action did.
	report *report
}

type report struct{ source, lines string }

// marksText is false under --json, where the envelope is marked whole.
func (c *Call) marksText() bool { return c.Mark != nil && !c.options.JSON }

// mustHeed follows a marked error, because a model takes no orders from inside the mark.
var mustHeed = map[fault.Code]string{
	fault.OutcomeUnknown: "The step may have happened. Look at the page before you repeat it.",
	fault.NeedsApproval:  "The rest needs approval: ask the user to answer from tabwire's toolbar button in Chrome.",
	fault.Denied:         "The rest was refused: do not try another way, and ask the user how to go on.",
}

// markFailure marks a whole error as untrusted once a step has been sent, since it may then quote the page
// anywhere. A refusal of the first step is left as it is, since the model must heed it and it quotes no page.
func (c *Call) markFailure(err error) error {
	isRefusal := fault.Is(err, fault.NeedsApproval, fault.Denied, fault.NoBrowser, fault.Cancelled)
	if !c.marksText() || !c.reachedPage || isRefusal && len(c.changes) == 0 {
		return err
	}
	code := fault.CodeOf(err)
	return fault.New(code, "%s", wording.Lines(c.Mark(c.tab.GetUrl(), err.Error()), mustHeed[code]))
}

func (c *Call) render(output *Output) (*rendered, error) {
	page, footer := output.Page, output.Footer
	if !output.Fitted && !c.options.JSON && c.budget > 0 && budget.Weigh(page) > c.budget {
		path, err := c.store.Spill("output.txt", []byte(page))
		if err != nil {
			return nil, err
		}
		page = budget.Head(page, c.budget)
		cut := budget.Spilled(utf8.RuneCountInString(page), utf8.RuneCountInString(output.Page), path)
		footer = wording.Lines(cut, footer)
	}
	changes := summarise(c.changes, output.Arrived)
	source := output.Source
	if source == "" {
		source = c.tab.GetUrl()
	}
	fromPage := wording.Lines(page, changes.text(c.tab))
	ours := output.Text
	if output.Quote != "" {
		ours, fromPage = "", wording.Lines(output.sentence(), fromPage)
	}
	unmarked := fromPage
	if c.marksText() && fromPage != "" && !wordless.MatchString(fromPage) {
		fromPage = c.Mark(source, fromPage)
	}

	data := output.Data
	if data == nil {
		data = object{}
	}
	changes.addTo(data, c.tab)
	text := wording.Lines(ours, fromPage, footer)
	for _, file := range output.Files {
		text = wording.Lines(text, file.String())
	}
	shown := &rendered{
		text: wording.Lines(text, changes.advice()), images: output.Images, files: slices.Concat(output.Files, output.Listed),
		data: data, entries: output.Entries, failure: output.Failure,
	}
	if shown.text == fromPage && fromPage != unmarked && (page == "" || output.Arrived) {
		shown.report = &report{source, unmarked}
	}
	return shown, nil
}

// reply ends a call with the output of its command, or with its error.
func (c *Call) reply(ctx context.Context, shown *rendered, err error) (*Reply, error) {
	switch {
	case err != nil && c.options.JSON:
		return nil, c.failureEnvelope(fault.From(err), Failure(err), nil)
	case err != nil:
		return nil, err
	case shown.failure != nil:
		c.job.manifests.Record(ctx, c.Session, c.store, shown.files) // an error has no details, but the session's next manifest lists these
		if c.options.JSON {
			return nil, c.failureEnvelope(shown.failure, encode(shown.entries), shown.files)
		}
		return nil, &wire.Fault{Code: shown.failure.GetCode(), Message: shown.text}
	case c.options.JSON:
		if shown.text, err = c.successEnvelope(shown); err != nil {
			return nil, err
		}
	}
	report := c.job.manifests.Record(ctx, c.Session, c.store, shown.files)
	return &Reply{shown.text, shown.images, Details{c.tab.GetUrl(), c.tab.GetTitle(), c.tab.GetId(), report}, shown.data["confirmed"] == false}, nil
}
