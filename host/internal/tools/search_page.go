package tools

import (
	"context"
	"net/http"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/search"
	"tabwire/host/internal/visit"
)

// Read takes the view of a page. An engine's page of results becomes the list that search_web gives.
func (s *Session) Read(ctx context.Context, request visit.Request, view visit.View) (*visit.Excerpt, error) {
	asPage := func() (*visit.Excerpt, error) {
		return s.Visits.Read(ctx, s.Fetch, s.Hello.GetSession(), request, view)
	}
	searcher := s.Searcher()
	target, err := address.Parse(request.Target)
	if err != nil || request.Whole || request.Selector != "" || !searcher.Claims(target.String()) {
		return asPage()
	}

	searcher.Settings.TabFirst = searcher.Settings.TabFirst || request.Render
	answer, err := searcher.Open(ctx, target.String())
	if fault.Is(err, fault.ChangedLayout) {
		excerpt, err := asPage()
		if err == nil {
			excerpt.Advice = joinPresent(" ", "The engine's layout has changed, so this is the page as it reads, adverts and all.", excerpt.Advice)
		}
		return excerpt, err
	}
	if err != nil {
		return nil, err
	}
	list := listText(listWithin(answer.Results, search.FullSnippet, 0))
	if list == "" {
		list = "No results."
	}
	return view.Of(&visit.Document{
		URL: answer.URL, Route: answer.Route, Status: http.StatusOK,
		Title: answer.Query + " - " + answer.Engine + " results", Markdown: list, Notes: answer.Notes,
	})
}
