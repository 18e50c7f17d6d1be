package search

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"tabwire/host/internal/config"
	"tabwire/host/internal/fetch"
)

// web is a Fetcher with scripted sites. The tests that use it run on synctest's clock.
type web struct {
	noBrowser bool
	// sites are keyed by a part of the host's name. Any other host answers 404.
	sites map[string]site

	mu       sync.Mutex
	requests []request
}

type request struct {
	route  fetch.Route
	url    *url.URL
	header map[string]string
	at     time.Time
}

type site func(context.Context, request) (*fetch.Page, error)

func (w *web) HasBrowser() bool { return !w.noBrowser }

func (w *web) Get(ctx context.Context, r fetch.Request) (*fetch.Page, error) {
	return w.serve(ctx, fetch.Worker, r)
}

func (w *web) Direct(ctx context.Context, r fetch.Request) (*fetch.Page, error) {
	return w.serve(ctx, fetch.HTTP, r)
}

func (w *web) Render(ctx context.Context, r fetch.TabRequest) (*fetch.Page, error) {
	return w.serve(ctx, fetch.Tab, fetch.Request{URL: r.URL})
}

func (w *web) serve(ctx context.Context, route fetch.Route, r fetch.Request) (*fetch.Page, error) {
	address, err := url.Parse(r.URL)
	if err != nil {
		return nil, err
	}
	got := request{route, address, r.Header, time.Now()}
	w.mu.Lock()
	w.requests = append(w.requests, got)
	w.mu.Unlock()
	for name, answer := range w.sites {
		if strings.Contains(address.Host, name) {
			return answer(ctx, got)
		}
	}
	return says(http.StatusNotFound, "")(ctx, got)
}

// asked lists the requests so far as "host route", and forgets them.
func (w *web) asked() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var list []string
	for _, r := range w.requests {
		labels := strings.Split(r.url.Host, ".")
		list = append(list, labels[len(labels)-2]+" "+string(r.route))
	}
	w.requests = nil
	return strings.Join(list, ", ")
}

func searcherOf(sites map[string]site) (*Searcher, *web) {
	w := &web{sites: sites}
	settings := config.Default().Search
	settings.ShortBelow = 0 // the fixtures have three results
	return &Searcher{Fetcher: w, Health: &Health{}, Settings: settings}, w
}

func says(status int, body string) site {
	return func(_ context.Context, r request) (*fetch.Page, error) {
		header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
		return &fetch.Page{URL: r.url.String(), Status: status, Header: header, Body: []byte(body), Route: r.route}, nil
	}
}

func shows(t *testing.T, fixture string) site {
	t.Helper()
	body, err := os.ReadFile(filepath.Join("../../../testdata/search", fixture))
	if err != nil {
		t.Fatal(err)
	}
	return says(http.StatusOK, string(body))
}

func after(delay time.Duration, then site) site {
	return func(ctx context.Context, r request) (*fetch.Page, error) {
		select {
		case <-time.After(delay):
			return then(ctx, r)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

var hangs = after(time.Hour, nil)

func byRoute(fetched, inTab site) site {
	return func(ctx context.Context, r request) (*fetch.Page, error) {
		if r.route == fetch.Tab {
			return inTab(ctx, r)
		}
		return fetched(ctx, r)
	}
}

// endless is a SearXNG instance whose every page has ten new results, on two sites by turns.
func endless(ctx context.Context, r request) (*fetch.Page, error) {
	var results []map[string]string
	for i := range 10 {
		link := fmt.Sprintf("https://%s.test/%s/%d", []string{"even", "odd"}[i%2], r.url.Query().Get("pageno"), i)
		results = append(results, map[string]string{"title": "Tide tables", "url": link})
	}
	body, err := json.Marshal(map[string]any{"results": results})
	if err != nil {
		return nil, err
	}
	return says(http.StatusOK, string(body))(ctx, r)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func mustSearch(t *testing.T, s *Searcher, r Request) Answer {
	t.Helper()
	if r.Query == "" {
		r.Query = "tide tables"
	}
	answer, err := s.Search(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}
