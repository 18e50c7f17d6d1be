package tools

import (
	"cmp"
	"context"
	"fmt"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/summary"
	"tabwire/host/internal/visit"
)

// Summarizer returns the model that the caller's settings choose: a configured endpoint, else the caller's own.
func (s *Session) Summarizer(ctx context.Context) (*summary.Summarizer, error) {
	settings := s.Config.Summary
	summarizer := &summary.Summarizer{
		Provider:        settings.Provider,
		ModelID:         settings.Model,
		MaxTokens:       settings.MaxTokens,
		ReasoningEffort: settings.ReasoningEffort,
		Progress:        func(message string) { wire.Report(ctx, "%s", message) },
	}
	switch {
	case !settings.Enabled:
		return nil, fault.New(fault.Unsupported, "summaries are switched off; call without one, or have the user run "+
			"`/browse on` or `tabwire config set summary.enabled true`")
	case settings.BaseURL != "" && settings.Model == "":
		return nil, fault.New(fault.BadInput, "summary.baseUrl is set but no model is; run `tabwire config set summary.model NAME`")
	case settings.BaseURL != "":
		summarizer.Model = summary.Endpoint{
			BaseURL: settings.BaseURL, APIKey: settings.APIKey, ContextWindow: settings.ContextWindow,
			Timeout: settings.TimeoutMs.Duration(), Transport: s.Fetch,
		}
	case s.Hello.GetCompletes():
		summarizer.Model = summary.ClientModel{Client: s.Client}
	default:
		return nil, fault.New(fault.Unsupported, "outside Pi a summary needs an OpenAI-compatible endpoint; "+
			"set summary.baseUrl and summary.model with `tabwire config set`")
	}
	return summarizer, nil
}

// readSummary returns a digest in place of the page, with details for display. The words of view.Find steer it.
// If the model fails, it returns the start of the page and says so.
func readSummary(ctx context.Context, session *Session, request visit.Request, view visit.View) (*visit.Excerpt, map[string]any, error) {
	summarizer, err := session.Summarizer(ctx)
	if err != nil {
		return nil, nil, err
	}
	whole, err := session.Read(ctx, request, visit.View{Offset: view.Offset})
	if err != nil {
		return nil, nil, err
	}
	digest, err := digestOf(ctx, summarizer, whole, view.Find)
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	if err != nil {
		start, viewErr := visit.View{Offset: view.Offset, MaxChars: min(cmp.Or(view.MaxChars, budget.FailedSummary), budget.FailedSummary)}.Of(whole.Document)
		if viewErr != nil {
			return nil, nil, viewErr
		}
		start.Advice = joinPresent(" ", fmt.Sprintf("The summary failed (%v), so this is the start of the page itself.", err), start.Advice)
		return start, map[string]any{"summarized": false, "summaryError": err.Error()}, nil
	}

	document := *whole.Document
	document.Image = nil
	shown := passage.Cut(digest.Text, 0, view.MaxChars)
	excerpt := &visit.Excerpt{Document: &document, Shown: shown.Text, Total: whole.Total, Pictures: whole.Pictures}
	excerpt.Advice = fmt.Sprintf("Summary by %s, not the page's own words.", digest.Model)
	if whole.IsScan() {
		excerpt.Advice += " It covers only the attached pages."
	} else if len(whole.Pictures) > 0 {
		excerpt.Advice += " It covers the text, and not what is only in pictures."
	}
	if digest.Truncated {
		excerpt.Advice += " It stopped at summary.maxTokens, so it may leave things out."
	}
	if digest.SmallWindow > 0 {
		excerpt.Advice += fmt.Sprintf(" The model's window is smaller than its settings say, so it read the page in parts of under %d tokens.", digest.SmallWindow)
	}
	if shown.End < shown.Total {
		excerpt.Advice += " " + budget.CutSummary(shown.End, shown.Total)
	}
	return excerpt, map[string]any{"summarized": true, "model": digest.Model, "parts": digest.Parts}, nil
}

func digestOf(ctx context.Context, summarizer *summary.Summarizer, whole *visit.Excerpt, question string) (*summary.Digest, error) {
	// Many slow parts must still leave the call time to return the start of the page.
	ctx, cancel := context.WithTimeout(ctx, longestCall*2/3)
	defer cancel()
	if image := whole.Image; image != nil {
		return summarizer.Image(ctx, &wire.Image{MediaType: image.MediaType, Data: image.Data}, question)
	}
	if whole.IsScan() {
		return summarizer.Scan(ctx, ImagesOf(whole), question)
	}
	return summarizer.Page(ctx, summary.Page{URL: whole.URL, Title: whole.Title, Markdown: whole.Shown, Question: question})
}
