package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

const (
	// defaultBudget is about 4,000 tokens, as weigh counts.
	defaultBudget = 12500
)

// wordless matches a value in which a page can say nothing, so that it needs no mark.
var wordless = regexp.MustCompile(`^(true|false|null|undefined|-?[\d.]+)$`)

// Output is what a command has to say. It is shown in the order of its fields, with what changed after Page.
type Output struct {
	// Text is our own words.
	Text string
	// Quote ends the sentence of Text in words that may be the page's, such as an element's name. The sentence is then marked whole.
	Quote string
	// Page is text that came from the page. It is held to the budget, and marked as untrusted.
	Page string
	// Fitted says that Page is within the budget already.
	Fitted bool
	// Source is where Page came from, if not from the current tab.
	Source string
	Footer string
	// Files each get a line. Listed are files that the text tells of already.
	Files, Listed []File
	Images        []*wire.Image
	// Data is the payload under --json.
	Data map[string]any
	// Arrived says that the output itself tells of the navigation, so the changes need not.
	Arrived bool
}

func (o *Output) sentence() string {
	if o.Quote == "" {
		return o.Text
	}
	return strings.TrimSpace(o.Text + " " + o.Quote)
}

// markFailure marks an error whole once the page has had a say in it: its names, options and thrown messages are
// quoted in too many ways to pick out. A refusal is left as it is, since the model must heed it and it quotes no page.
func (c *Call) markFailure(err error) error {
	_, isBatch := errors.AsType[batchFailure](err)
	if c.Mark == nil || !c.reachedPage || isBatch ||
		fault.Is(err, fault.NeedsApproval, fault.Denied, fault.NoBrowser, fault.Cancelled) {
		return err
	}
	message := c.Mark(c.tab.GetUrl(), err.Error())
	if fault.Is(err, fault.OutcomeUnknown) {
		message += "\nThe step may have happened. Look at the page before you repeat it."
	}
	return fault.New(fault.CodeOf(err), "%s", message)
}

// weigh stands in for a count of tokens, at about three to one. Text that is not ASCII takes more for its length.
func weigh(text string) int {
	return len(text) + 4*strings.Count(text, "\n")
}

func (c *Call) render(output *Output) (*Result, error) {
	page, footer := output.Page, output.Footer
	if !output.Fitted && !c.On("json") && c.budget > 0 && weigh(page) > c.budget {
		path, err := c.Spill("output.txt", []byte(page))
		if err != nil {
			return nil, err
		}
		page = head(page, c.budget)
		cut := fmt.Sprintf("[truncated: %d of %d characters. Full output path: %s]", utf8.RuneCountInString(page), utf8.RuneCountInString(output.Page), path)
		footer = lines(cut, footer)
	}
	changes := summarise(c.changes, output.Arrived)
	source := output.Source
	if source == "" {
		source = c.tab.GetUrl()
	}
	fromPage := lines(page, changes.text(c.tab))
	ours := output.Text
	if output.Quote != "" {
		ours, fromPage = "", lines(output.sentence(), fromPage)
	}
	if c.Mark != nil && fromPage != "" && !wordless.MatchString(fromPage) {
		fromPage = c.Mark(source, fromPage)
	}

	data := output.Data
	if data == nil {
		data = map[string]any{}
	}
	changes.addTo(data, c.tab)
	text := lines(ours, fromPage, footer)
	for _, file := range output.Files {
		text = lines(text, file.String())
	}
	return &Result{Text: lines(text, changes.advice()), Images: output.Images, Files: slices.Concat(output.Files, output.Listed), Data: data, Tab: c.tab}, nil
}

// head returns as much of the text as weighs no more than the budget, to the end of a line if there is one near.
func head(text string, budget int) string {
	end := 0
	for spent := 0; end < len(text) && spent < budget; end++ {
		spent += weigh(text[end : end+1])
	}
	if line := strings.LastIndexByte(text[:end], '\n'); end < len(text) && line > end*3/4 {
		end = line
	}
	for end < len(text) && end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// encode writes JSON with its <, > and & as they are.
func encode(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return Failure(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

type envelope struct {
	Success bool       `json:"success"`
	Data    any        `json:"data"`
	Error   *string    `json:"error"`
	Code    fault.Code `json:"code,omitempty"`
	Warning string     `json:"warning,omitempty"`
}

// Failure returns the --json envelope of an error.
func Failure(err error) string {
	message := err.Error()
	if json.Valid([]byte(message)) {
		return message
	}
	return encode(envelope{Error: &message, Code: fault.CodeOf(err)})
}

func (c *Call) inEnvelope(result *Result, err error) (*Result, error) {
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "%s", c.markJSON(c.failureWithinBudget(err)))
	}
	if c.Command.Name != "batch" {
		result.Text = encode(envelope{Success: true, Data: result.Data, Warning: summarise(c.changes, false).advice()})
	}
	if c.overflows(result.Text) {
		path, err := c.Spill("output.json", []byte(result.Text))
		if err != nil {
			return nil, err
		}
		result.Text = encode(envelope{Success: true, Data: map[string]any{"truncated": true, "path": path, "preview": head(result.Text, c.budget)}})
	}
	result.Text = c.markJSON(result.Text)
	return result, nil
}

// markJSON marks an envelope whole, since any of its strings may be the page's.
func (c *Call) markJSON(envelope string) string {
	if c.envelopeMark == nil || c.Command.Offline {
		return envelope
	}
	return c.envelopeMark(c.tab.GetUrl(), envelope)
}

// overflows allows JSON three budgets: a snapshot has been fitted already, and its table of refs about doubles it.
func (c *Call) overflows(text string) bool { return c.budget > 0 && len(text) > 3*c.budget }

func (c *Call) failureWithinBudget(err error) string {
	whole := Failure(err)
	if !c.overflows(whole) {
		return whole
	}
	message := head(err.Error(), c.budget)
	if batch, ok := errors.AsType[batchFailure](err); ok {
		message = head(batch.first, c.budget)
		for _, file := range batch.saved {
			message = lines(message, file.String())
		}
	}
	data := map[string]any{"truncated": true}
	// A full disk must not hide the failure itself, least of all an unknown outcome.
	if path, err := c.Spill("output.json", []byte(whole)); err == nil {
		data["path"] = path
	}
	return encode(envelope{Data: data, Error: &message, Code: fault.CodeOf(err)})
}
