// Package summary has a language model condense a page or describe a screenshot.
package summary

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"tabwire/bridge/wire"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/fault"
)

const (
	defaultMaxTokens     = 2048
	defaultContextWindow = 32_000
	minContextWindow     = 2000
	promptTokens         = 600 // set aside for our instructions, the title and the URL
	parallelParts        = 4
	// maxParts bounds what one call can cost the user.
	maxParts = 64
)

// Summarizer puts one model to work.
type Summarizer struct {
	Model Model
	// Provider and ModelID pin a model. Left empty, a client uses its current one.
	Provider, ModelID string
	MaxTokens         int
	ReasoningEffort   string
	// Progress, if set, is told what is under way.
	Progress func(message string)
}

// Page is what to summarise. Question, if any, is what the reader most wants to know.
type Page struct {
	URL, Title, Markdown, Question string
}

// Digest is a model's answer.
type Digest struct {
	Text, Model string
	// Parts is how many pieces the page was read in.
	Parts int
	// Truncated says that an answer ran into the token limit.
	Truncated bool
	// SmallWindow is the window that served, if the model's declared one did not.
	SmallWindow int
}

// Page condenses all of a page. One too long for the model is summarised in parts, which are then merged.
func (s Summarizer) Page(ctx context.Context, page Page) (*Digest, error) {
	model, err := s.Model.Complete(ctx, &wire.Complete{Describe: true, Provider: s.Provider, Model: s.ModelID})
	if err != nil {
		return nil, err
	}
	window := cmp.Or(int(model.GetContextWindow()), defaultContextWindow)
	if window < minContextWindow {
		return nil, fault.New(fault.Unsupported, "%s has a context window of only %d tokens. Choose a larger model.", model.GetModel(), window)
	}
	for shrunk := false; ; shrunk = true {
		digest, err := s.pageWithin(ctx, page, model.GetModel(), window)
		if err == nil && shrunk {
			digest.SmallWindow = window
		}
		smaller := smallerWindow(window, err)
		if smaller < minContextWindow {
			return digest, err
		}
		window = smaller
		s.report("Summarising with %s: its window is smaller than was set, so trying %d tokens", model.GetModel(), window)
	}
}

func (s Summarizer) pageWithin(ctx context.Context, page Page, model string, window int) (*Digest, error) {
	// Several answers must fit in one prompt, or merging would never end.
	s.MaxTokens = min(cmp.Or(s.MaxTokens, defaultMaxTokens), window/6)
	room := window - s.MaxTokens - promptTokens

	parts := split(page.Markdown, room)
	if len(parts) > maxParts {
		return nil, fault.New(fault.TooLarge, "The page would take %d calls to %s, and the limit is %d. Use find, or a model with a larger window.",
			len(parts), model, maxParts)
	}
	digest := &Digest{Model: model, Parts: len(parts)}
	s.report("Summarising with %s", digest.Model)
	for merging := false; ; merging = true {
		answers, err := s.condense(ctx, page, parts, merging)
		if err != nil {
			return nil, err
		}
		texts := make([]string, len(answers))
		for i, answer := range answers {
			texts[i], digest.Truncated = answer.Text, digest.Truncated || answer.Truncated
		}
		digest.Text = strings.Join(texts, "\n\n")
		next := split(digest.Text, room)
		// Digests that do not shrink are returned side by side, which still covers the page.
		if len(next) >= len(parts) {
			return digest, nil
		}
		parts = next
		s.report("Summarising with %s: merging %d parts", digest.Model, len(answers))
	}
}

func (s Summarizer) condense(ctx context.Context, page Page, parts []string, merging bool) ([]*Digest, error) {
	answers := make([]*Digest, len(parts))
	var finished atomic.Int32
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelParts)
	for i, part := range parts {
		task := wholeTask
		if merging {
			task = mergeTask
		} else if len(parts) > 1 {
			task = fmt.Sprintf(partTask, i+1, len(parts))
		}
		group.Go(func() (err error) {
			answers[i], err = s.ask(ctx, pageSystem, prompt(task, page, part))
			if err == nil && len(parts) > 1 {
				s.report("Summarising with %s: %d of %d parts done", answers[i].Model, finished.Add(1), len(parts))
			}
			return err
		})
	}
	return answers, group.Wait()
}

// Image answers a question about a screenshot, or describes it if the question is empty.
func (s Summarizer) Image(ctx context.Context, image *wire.Image, question string) (*Digest, error) {
	s.report("Describing the screenshot")
	return s.ask(ctx, imageSystem, cmp.Or(question, imageTask), image)
}

// Scan digests pages that are only pictures.
func (s Summarizer) Scan(ctx context.Context, pages []*wire.Image, question string) (*Digest, error) {
	s.report("Reading the scanned pages")
	return s.ask(ctx, scanSystem, cmp.Or(question, scanTask), pages...)
}

func (s Summarizer) ask(ctx context.Context, system, prompt string, images ...*wire.Image) (*Digest, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	request := &wire.Complete{
		System: system, Prompt: strings.ToValidUTF8(prompt, "\ufffd"), Images: images,
		Provider: s.Provider, Model: s.ModelID, MaxTokens: uint32(cmp.Or(s.MaxTokens, defaultMaxTokens)),
	}
	// Several providers reject "off".
	if s.ReasoningEffort != "off" {
		request.ReasoningEffort = s.ReasoningEffort
	}
	answer, err := s.Model.Complete(ctx, request)
	if err != nil {
		return nil, err
	}
	if read := int(answer.GetPromptTokens()); s.wasCut(ctx, request, read) {
		return nil, cutPrompt{read}
	}
	text := withoutThinking(answer.GetText())
	if text == "" {
		return nil, fault.New(fault.Unsupported, "%s gave an empty answer. If it reasons first, raise summary.maxTokens, and give it a window six times that.", answer.GetModel())
	}
	return &Digest{Text: text, Model: answer.GetModel(), Parts: 1, Truncated: answer.GetTruncated()}, nil
}

// withoutThinking drops the reasoning that some servers leave before the answer. Some templates open the tag themselves.
func withoutThinking(answer string) string {
	answer = strings.TrimSpace(answer)
	for _, tag := range []string{"think>", "thinking>", "thought>"} {
		before, rest, closed := strings.Cut(answer, "</"+tag)
		endsLine := strings.HasSuffix(before, "\n") || strings.HasPrefix(rest, "\n")
		if strings.HasPrefix(answer, "<"+tag) || closed && endsLine && !strings.Contains(before, "<"+tag) {
			return strings.TrimSpace(rest)
		}
	}
	return answer
}

func (s Summarizer) report(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}

// split divides text into parts of at most so many tokens.
func split(text string, tokens int) []string {
	estimate := estimateTokens(text)
	if estimate <= tokens {
		return []string{text}
	}
	var parts []string
	// A part may be denser than the whole, so each is checked again.
	for _, part := range passage.Split(text, max(utf8.RuneCountInString(text)*tokens/estimate*9/10, 1)) {
		parts = append(parts, split(part, tokens)...)
	}
	return parts
}

// estimateTokens errs high for prose, as every model counts differently: three letters make a token, and so do
// one and a half digits or symbols, or one character outside ASCII.
func estimateTokens(text string) int {
	thirds := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			thirds += 3
		case r == ' ' || unicode.IsLetter(r):
			thirds++
		default:
			thirds += 2
		}
	}
	return thirds / 3
}
