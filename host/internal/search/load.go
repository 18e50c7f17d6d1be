package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"

	"tabwire/host/internal/address"
	"tabwire/host/internal/config"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/search/engine"
	"tabwire/host/internal/text"
)

// maxReason bounds what an engine may say in one of our messages.
const maxReason = 200

// load requests one page of results when the engine's turn has come, and logs the attempt.
func (r *engineRun) load(ctx context.Context, route fetch.Route, address string) (engine.Page, error) {
	attempt := Attempt{Engine: r.engine.Name, Route: route, URL: withoutSecrets(address)}
	var page engine.Page
	err := r.Health.awaitTurn(ctx, r.engine.Name, max(r.Settings.PaceMs.Duration(), r.engine.MinPace))
	if err == nil {
		started := time.Now()
		var response *fetch.Page
		if response, err = r.request(ctx, route, address); err == nil {
			page, err = r.interpret(response)
		}
		r.elapsed += time.Since(started)
		attempt.Millis = time.Since(started).Milliseconds()
	}
	switch {
	case err == nil:
		attempt.Detail = fmt.Sprintf("%d results", len(page.Results))
	case errors.Is(ctx.Err(), context.Canceled):
		err = fault.New(fault.Cancelled, "given up before it answered")
	case fault.Is(err, fault.Timeout):
		err = fault.New(fault.Timeout, "no answer in %.1f s", float64(attempt.Millis)/1000)
	}
	if err != nil {
		attempt.Code, attempt.Detail = fault.CodeOf(err), err.Error()
	}
	r.attempts = append(r.attempts, attempt)
	return page, err
}

func (r *engineRun) request(ctx context.Context, route fetch.Route, address string) (*fetch.Page, error) {
	if route == fetch.Tab {
		ctx, cancel := within(ctx, r.Settings.TabTimeoutMs)
		defer cancel()
		return r.Fetcher.Render(ctx, fetch.TabRequest{URL: address, ReadySelector: r.engine.Ready})
	}
	ctx, cancel := within(ctx, r.Settings.FetchTimeoutMs)
	defer cancel()
	// A redirect would carry the key's header to wherever it leads.
	request := fetch.Request{URL: address, Header: r.engine.HeaderFor(address), NoRedirect: r.engine.Access == engine.Keyed}
	if route == fetch.HTTP {
		if r.engine.NeedsLanguage {
			header := map[string]string{"Accept-Language": cmp.Or(r.plan.query.Language, "en")}
			maps.Copy(header, request.Header)
			request.Header = header
		}
		return r.Fetcher.Direct(ctx, request)
	}
	return r.Fetcher.Get(ctx, request)
}

// within takes zero for no limit.
func within(ctx context.Context, limit config.Milliseconds) (context.Context, context.CancelFunc) {
	if limit == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit.Duration())
}

// interpret returns a page that has results or says that there are none, and an error for any other.
func (r *engineRun) interpret(response *fetch.Page) (engine.Page, error) {
	final, err := url.Parse(response.URL)
	if err != nil {
		return engine.Page{}, fault.New(fault.Network, "a redirect to a malformed URL")
	}
	page := r.engine.Parse(engine.Response{URL: final, Body: []byte(response.Text()), Terms: r.plan.Query})
	status := fmt.Sprintf("HTTP %d", response.Status)
	if page.Reason != "" {
		status += " (" + text.UntrustedInline(response.URL, text.ClipWords(page.Reason, maxReason)) + ")"
	}
	switch {
	case page.Outcome == engine.Consent:
		err = fault.New(fault.Blocked, "a consent page")
	case response.Status == http.StatusTooManyRequests, response.Status == http.StatusForbidden:
		err = fault.New(fault.Blocked, "refused with %s", status)
	// The body of another error may be blank, which is all that some challenges show too.
	case response.Status >= http.StatusMultipleChoices && (page.Outcome != engine.Challenge || len(response.Body) == 0):
		err = fault.New(fault.HTTPStatus, "%s", status)
	case page.Outcome == engine.Challenge:
		err = fault.New(fault.Blocked, "a challenge to prove that you are human")
	case page.Outcome == engine.Refused:
		err = fault.New(fault.Blocked, "%s", text.UntrustedInline(response.URL, text.ClipWords(page.Reason, maxReason)))
	case response.Broken:
		err = fault.New(fault.Network, "the transfer broke off before the end")
	case page.Outcome == engine.Changed && response.Unfinished:
		err = context.DeadlineExceeded
	case page.Outcome == engine.Changed:
		err = fault.New(fault.ChangedLayout, "a page in a layout that tabwire does not know")
	}
	if err != nil {
		return engine.Page{}, err
	}
	return page, nil
}

// withoutSecrets hides the credentials in a results page's address that a caller gave.
func withoutSecrets(page string) string {
	if link, err := url.Parse(page); err == nil && link.User != nil {
		link.User = nil
		page = link.String()
	}
	return address.Conceal(page)
}
