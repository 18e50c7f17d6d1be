package command

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fetch"
)

// Pages is the pipeline behind visit_page, so that `read` and `open` see a page as it does.
type Pages interface {
	// ReadURL reads a URL without a tab of the session.
	ReadURL(ctx context.Context, url string, reading Reading) (*Article, error)
	ReadTab(ctx context.Context, page *wire.TabPage, reading Reading) (*Article, error)
	// Download gets a whole file, through the same gate as ReadURL. A wait for the user does not count towards the timeout.
	Download(ctx context.Context, link *url.URL, timeout time.Duration) (*fetch.Page, error)
	// Challenge returns the failure for a page that is a challenge, and nil for any other.
	Challenge(page *wire.TabPage) error
	// Wall is Challenge, and also knows a sign-in page that stands in place of an address.
	Wall(asked string, page *wire.TabPage) error
}

// Reading says which part of a page to show.
type Reading struct {
	Whole, Outline, NoLinks bool
	Filter, Selector        string
	// Offset is nil to start at the top.
	Offset *int
	Budget int
}

// Article is a page, read.
type Article struct {
	URL, Title string
	// Markdown is all of the page, and Shown the part that was asked for. Text is Shown under its header.
	Markdown, Shown, Text string
	// Notes are our own words, such as how to get what was left out.
	Notes string
	// Next is the offset to go on from, or 0 when there is no more.
	Next   int
	Images []*wire.Image
}

// capturedPage returns the page that a CaptureStep gave, with its URL.
func capturedPage(acted *wire.Acted) *wire.TabPage {
	page := cmp.Or(acted.GetPage(), &wire.TabPage{})
	page.Url = acted.GetTab().GetUrl()
	return page
}
