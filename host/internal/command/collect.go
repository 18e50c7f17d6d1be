package command

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/rows"
	"tabwire/host/internal/command/wording"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/lazy"
	"tabwire/host/internal/text"
)

const (
	defaultRows = 1000
	mostRows    = 100_000
	batchRows   = 2000
	// savingTime is kept back from the call's deadline, and granted after it is cancelled, to save the rows so far.
	savingTime = 30 * time.Second
	rowsKind   = "list of rows"
)

var collectCommands = []*Entry{{
	Name: "collect", Usage: "[TARGET]", Parse: parseCollect, SavesIfCancelled: true,
	Summary: "save a table or a list as rows, through all its pages; --timeout bounds the whole",
	Flags: []argv.Flag{
		{Name: "field", Value: "NAME=CSS[@ATTR]", Repeats: true, Help: "a column, selected within each row; repeat it for more"},
		{Name: "next", Value: "TARGET", Help: "the link or button that leads to more rows"},
		{Name: "limit", Value: "N", Help: "the most rows: 1000 by default, up to 100000"},
		{Name: "out", Value: "PATH", Help: "a .csv, .json or .jsonl file"},
	},
}}

var badAnswer = lazy.Regexp(`(?i)JSON|fetch|network|in promise`)

var fieldAttribute = lazy.Regexp(`(?s)^(|.*[^\\])@([a-zA-Z_][\w:.-]*)$`)

type collect struct {
	target, next *wire.Target
	fields       []*wire.CollectField
	limit        int
	path         string
}

func parseCollect(in *argv.Line) (_ Command, err error) {
	command := collect{limit: defaultRows, path: in.Flag("out")}
	if in.Has("out") && strings.TrimSpace(command.path) == "" {
		return nil, in.UsageError("needs a path after --out")
	}
	if in.Has("limit") {
		if command.limit, err = argv.WholeNumber("--limit", in.Flag("limit"), 1, mostRows); err != nil {
			return nil, err
		}
	}
	for _, typed := range in.Flags("field") {
		name, css, found := strings.Cut(typed, "=")
		field := &wire.CollectField{Name: strings.TrimSpace(name), Css: strings.TrimSpace(css)}
		if match := fieldAttribute.FindStringSubmatch(field.GetCss()); match != nil {
			field.Css, field.Attribute = strings.TrimSpace(match[1]), match[2]
		}
		if !found || field.GetName() == "" || strings.Contains(name, "[") && !strings.Contains(name, "]") {
			return nil, in.UsageError("takes each --field as NAME=CSS, such as price=.price or url=a@href")
		}
		if slices.ContainsFunc(command.fields, func(other *wire.CollectField) bool { return other.GetName() == field.GetName() }) {
			return nil, in.UsageError("got two fields named " + wording.Quote(field.GetName()))
		}
		command.fields = append(command.fields, field)
	}
	if len(in.Args) > 0 {
		if command.target, err = in.ParseTarget(in.Arg(0)); err != nil {
			return nil, err
		}
	}
	command.next, err = in.Target("next")
	return command, err
}

// collection is one run of collect.
type collection struct {
	collect
	call  *Call
	key   string
	sheet *rows.Sheet
	// pageErrors are those since the latest rows came.
	pageErrors []string
	collected
}

func (command collect) Run(ctx context.Context, c *Call) (Result, error) {
	saving, cancel := lasting(ctx)
	defer cancel()
	to, err := c.destination(ctx, command.path, files.Output{Kind: rowsKind, Suffixes: rows.Suffixes})
	if err != nil {
		return nil, err
	}
	sheet, err := rows.NewSheet(c.job.dir.Cache())
	if err != nil {
		return nil, err
	}
	defer sheet.Close()
	run := &collection{collect: command, call: c, key: rand.Text(), sheet: sheet}
	if err := run.gather(ctx); err != nil {
		// After Stop nothing more is done, and with no rows there is nothing to keep.
		if sheet.Count() == 0 || fault.Is(context.Cause(ctx), fault.Denied) {
			return nil, err
		}
		run.failure = fault.From(err)
	}
	if sheet.Count() == 0 {
		return nil, fault.New(fault.NotFound, "%s", wording.Lines("The list has no rows, so no file was written.", wording.Lines(run.lists...)))
	}
	if err := run.sumUp(); err != nil {
		return nil, err
	}
	run.file, err = run.save(saving, to)
	return run.collected, err
}

// lasting returns a context that ends savingTime after ctx does.
func lasting(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(savingTime, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}

// gather goes through the list in the time that there is, and words why it could not.
func (r *collection) gather(ctx context.Context) error {
	end := time.Now().Add(cmp.Or(r.call.options.Timeout, time.Hour))
	if latest, ok := ctx.Deadline(); ok && latest.Add(-savingTime).Before(end) {
		end = latest.Add(-min(savingTime, time.Until(latest)/4))
	}
	timed, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	err := r.walk(timed)
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.New(fault.Cancelled, "The call was cancelled.")
	case timed.Err() != nil || fault.Is(err, fault.Timeout) && time.Until(end) < time.Second:
		return fault.New(fault.Timeout, "The time ran out.")
	case r.sheet.Count() > 0 && fault.Is(err, fault.NotFound, fault.HTTPStatus, fault.TabGone):
		return cmp.Or(r.wall(ctx), err)
	}
	return err
}

// wall returns the failure for a challenge or a sign-in page that has taken the list's place.
func (r *collection) wall(ctx context.Context) error {
	if page, err := r.call.shortPage(ctx); err == nil && page.GetHtml() != "" {
		return r.call.Pages.Wall(r.call.tab.GetUrl(), page)
	}
	return nil
}

func (r *collection) walk(ctx context.Context) error {
	begun, err := r.step(ctx, &wire.CollectStep{Action: "begin", Target: r.target, Next: r.next, Fields: r.fields})
	if err != nil {
		return err
	}
	r.lists = begun.GetLists()
	for {
		// One row past the limit shows that the list goes on.
		batch, err := r.step(ctx, &wire.CollectStep{Action: "take", MaxRows: uint32(min(batchRows, max(1, r.limit+1-r.sheet.Count())))})
		if err == nil {
			err = r.take(batch)
		}
		if err != nil {
			return err
		}
		wire.Report(ctx, "%s, page %d", text.Plural(min(r.sheet.Count(), r.limit), "row"), r.pages)
		rest := batch.GetRest()
		if rest != wire.Collected_REST_ON_THIS_PAGE && r.isCircling(batch) {
			return nil
		}
		count := r.sheet.Count()
		r.isAtLimit = count > r.limit || count == r.limit && rest == wire.Collected_REST_AFTER_TURN && r.total != r.limit
		switch {
		case r.isAtLimit || rest == wire.Collected_REST_UNSPECIFIED:
			return nil
		case r.path == "" && r.sheet.Bytes > files.MaxSpillBytes/2:
			return fault.New(fault.TooLarge, "No more rows fit a temporary file. Give --out PATH.")
		case rest == wire.Collected_REST_AFTER_TURN:
			if _, err := r.step(ctx, &wire.CollectStep{Action: "turn"}); err != nil {
				return err
			}
		}
	}
}

func (r *collection) take(batch *wire.Collected) error {
	if len(batch.GetRows()) > 0 {
		r.pages = int(batch.GetPage())
	}
	r.total, r.dividers = cmp.Or(int(batch.GetTotal()), r.total), r.dividers+int(batch.GetDividers())
	r.assumption = batch.GetAssumption()
	for _, doubt := range batch.GetDoubts() {
		if !slices.Contains(r.doubts, doubt) {
			r.doubts = append(r.doubts, doubt)
		}
	}
	return r.sheet.Add(batch)
}

// isCircling reports whether the page only repeats an earlier one. Many sites answer so past their last page.
func (r *collection) isCircling(batch *wire.Collected) bool {
	earlier := r.sheet.DropRepeatedPage()
	if earlier == 0 {
		return false
	}
	isPastEnd := batch.GetMayBeLast() && earlier > 1 && earlier == r.pages-1 || r.total > 0 && r.total <= r.sheet.Count()
	if !isPastEnd {
		r.doubts = append(r.doubts, fmt.Sprintf("Page %d only repeats page %d.", r.pages, earlier))
	}
	r.pages--
	return true
}

// step keeps only the changes that outlast the turning of pages.
func (r *collection) step(ctx context.Context, step *wire.CollectStep) (*wire.Collected, error) {
	c, send := r.call, r.call.Look
	if step.Key = r.key; step.GetAction() == "turn" {
		send = c.Act
	}
	acted, err := send(ctx, &wire.Act{Step: &wire.Act_Collect{Collect: step}})
	if err != nil {
		return nil, err
	}
	last, batch := acted.GetChanges(), acted.GetCollected()
	// A script that fails on what it was sent, such as a sign-in page, ends a feed with no other sign.
	if len(batch.GetRows()) > 0 || step.GetAction() == "begin" {
		r.pageErrors = nil
	}
	if step.GetAction() != "begin" {
		r.pageErrors = append(r.pageErrors, slices.DeleteFunc(last.GetErrors(), func(message string) bool { return !badAnswer.MatchString(message) })...)
	}
	if batch.GetRest() == wire.Collected_REST_UNSPECIFIED && !batch.GetIsCounted() && len(r.pageErrors) > 0 {
		r.doubts = append(r.doubts, "The page's script failed as the list stopped: "+wording.Title(r.pageErrors[0]))
	}
	c.changes = c.changes[:len(c.changes)-1]
	if step.GetAction() == "begin" || last.GetDialog() != nil || len(last.GetOpened())+len(last.GetDownloads())+len(last.GetAnswered()) > 0 {
		c.changes = append(c.changes, &wire.PageChanges{Dialog: last.GetDialog(), Opened: last.GetOpened(), Downloads: last.GetDownloads(), Answered: last.GetAnswered()})
	}
	return batch, nil
}

func (r *collection) sumUp() error {
	r.count, r.columns = min(r.sheet.Count(), r.limit), r.sheet.Columns()
	r.dropped, r.equal = r.sheet.Dropped()
	if len(r.fields) > 0 {
		r.unfilled = r.sheet.Empty()
	}
	if r.failure == nil && !r.isAtLimit && r.total > r.count {
		r.doubts = append(r.doubts, fmt.Sprintf("The list says that it has %d rows.", r.total))
	}
	return r.sheet.Each(min(previewRows, r.limit), func(cells []string) error {
		r.preview = append(r.preview, cells)
		return nil
	})
}

func (r *collection) save(ctx context.Context, to *files.Destination) (artifact.File, error) {
	const name = "rows.csv"
	if to == nil {
		var content bytes.Buffer
		if err := r.sheet.Write(&content, name, r.limit); err != nil {
			return artifact.File{}, err
		}
		return r.call.store.Keep("Rows", name, content.Bytes())
	}
	writer, err := to.Create(ctx, name)
	if err != nil {
		return artifact.File{}, err
	}
	defer writer.Discard()
	format := to.Path
	if to.IsFolder {
		format = name
	}
	if err := r.sheet.Write(writer, format, r.limit); err != nil {
		return artifact.File{}, err
	}
	saved, err := writer.Commit()
	return artifact.File{Kind: "Rows", Path: saved.Path, Size: saved.Size, Replaced: saved.Replaced}, err
}
