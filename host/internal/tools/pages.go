package tools

import (
	"context"
	"net/url"
	"slices"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command"
	"tabwire/host/internal/fetch"
	"tabwire/host/internal/visit"
)

// pages lends the reading pipeline to the browser commands.
type pages struct{ *Session }

func (p pages) ReadURL(ctx context.Context, url string, reading command.Reading) (*command.Article, error) {
	request := visit.Request{Target: url, Part: partOf(reading), Timeout: p.Config.Read.TimeoutMs.Duration()}
	return articleOf(chrome.RetryAfterApproval(ctx, p.Browser, func(ctx context.Context) (*visit.Excerpt, error) {
		return p.Read(ctx, request, viewOf(reading))
	}))
}

func (p pages) ReadTab(ctx context.Context, page *wire.TabPage, reading command.Reading) (*command.Article, error) {
	return articleOf(p.Visits.ReadTab(ctx, fetch.FromTab(page), partOf(reading), viewOf(reading)))
}

func (p pages) Download(ctx context.Context, link *url.URL, timeout time.Duration) (*fetch.Page, error) {
	return chrome.RetryAfterApproval(ctx, p.Browser, func(ctx context.Context) (*fetch.Page, error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return p.Fetch.Download(ctx, link)
	})
}

func (pages) Challenge(page *wire.TabPage) error { return visit.ChallengeInTab(fetch.FromTab(page)) }

func (pages) Wall(asked string, page *wire.TabPage) error {
	return visit.WallInTab(asked, fetch.FromTab(page))
}

func partOf(reading command.Reading) visit.Part {
	return visit.Part{Whole: reading.Whole, Selector: reading.Selector, NoLinks: reading.NoLinks}
}

func viewOf(reading command.Reading) visit.View {
	return visit.View{Offset: reading.Offset, MaxChars: reading.Budget, Find: reading.Filter, Outline: reading.Outline, ForCommand: true}
}

func articleOf(excerpt *visit.Excerpt, err error) (*command.Article, error) {
	if err != nil {
		return nil, err
	}
	return &command.Article{
		URL: excerpt.URL, Title: excerpt.Title, Markdown: excerpt.Markdown, Shown: excerpt.Shown, Text: pageWords(excerpt),
		Notes:  joinPresent(" ", slices.Concat(excerpt.Notes, []string{excerpt.Advice})...),
		Next:   excerpt.Next,
		Images: ImagesOf(excerpt),
	}, nil
}
