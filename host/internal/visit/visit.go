// Package visit reads a URL or a saved file as Markdown, by the cheapest route that gives the right answer.
package visit

import (
	"context"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/hashicorp/golang-lru/v2/expirable"

	"tabwire/bridge/home"
	"tabwire/host/internal/deadline"
	"tabwire/host/internal/document/passage"
	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/document/reader"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// Request says what to read.
type Request struct {
	// Target is a URL or a file's path, as typed.
	Target string
	// BaseURL is where a saved file came from, for its links.
	BaseURL string
	Part
	// Render goes straight to a tab.
	Render bool
	// MaxItems is the most posts, comments or results that a site extractor collects. Zero leaves it to the extractor.
	MaxItems int
	// Timeout is the deadline. Zero leaves it to the context.
	Timeout time.Duration
	// MayUseTab, if set, is asked before a fetched page is tried again in a tab.
	MayUseTab func(fetched wall.Page) bool
}

// Part says how much of a page becomes the document.
type Part struct {
	// Whole keeps the navigation and all else around the content.
	Whole bool
	// Selector keeps only the elements that this CSS matches.
	Selector string
	// NoLinks reduces links to their text.
	NoLinks bool
	// searched also converts the whole page, for find to fall back on.
	searched bool
	// enough is how many characters will be looked at, which spares a long PDF its later pages. Zero is all.
	enough int
}

// isContent reports whether the page's main content is wanted, which a site extractor may give.
func (p Part) isContent() bool { return !p.Whole && p.Selector == "" }

// Document is a page, read.
type Document struct {
	URL    string // after redirects
	Route  fetch.Route
	Status int

	Title, Author, Published, Site string
	Markdown                       string
	// wholePage is the Markdown with all that reader mode dropped. It is set only for find.
	wholePage string
	// Extracted means that a site extractor read the page.
	Extracted bool
	// Start is the offset, in characters, that the URL's fragment points at.
	Start int
	// Image is set in place of Markdown when the URL is an image.
	Image *Image
	// pdf is set for a PDF.
	pdf *pdfFile
	// Age is how long ago a kept copy was read, and zero for a fresh read.
	Age time.Duration
	// Notes say what a reader would otherwise get wrong, such as that the page was still loading.
	Notes []string
	// gaps are those of the notes which say that something is missing.
	gaps []string
}

// Image is a picture in a format that models take.
type Image struct {
	MediaType string
	Data      []byte
}

// Job reads pages, and remembers what makes the next read cheaper.
type Job struct {
	// needsTab holds the hosts whose fetched pages were lately not the real ones.
	needsTab *expirable.LRU[string, struct{}]
	cache    *cache
	pdfs     *pdf.Reader
}

// NewJob returns a Job that keeps the PDF reader's compiled code in dir.
func NewJob(dir home.Dir) *Job {
	return &Job{needsTab: expirable.NewLRU[string, struct{}](256, nil, 10*time.Minute), cache: newCache(), pdfs: pdf.NewReader(dir.Cache())}
}

// Load reads a page afresh.
func (j *Job) Load(ctx context.Context, client *fetch.Client, request Request) (*Document, error) {
	return request.finish(j.load(ctx, client, request))
}

// finish does what the caller asked of a document, whichever way it came.
func (p Part) finish(document *Document, err error) (*Document, error) {
	if err == nil && p.NoLinks {
		document.dropLinks()
	}
	return document, err
}

func (d *Document) dropLinks() {
	before := passage.WithoutLinks(string([]rune(d.Markdown)[:d.Start]))
	d.Markdown, d.Start = passage.WithoutLinks(d.Markdown), utf8.RuneCountInString(before)
	d.wholePage = passage.WithoutLinks(d.wholePage)
}

func (j *Job) load(ctx context.Context, client *fetch.Client, request Request) (*Document, error) {
	if _, err := reader.ParseSelector(request.Selector); err != nil {
		return nil, err
	}
	target, err := resolve(ctx, client.Files, request.Target)
	if err != nil {
		return nil, err
	}
	outer := ctx
	if request.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, request.Timeout)
		defer cancel()
	}
	if target.address == nil {
		return j.loadFile(ctx, client, target, request)
	}
	load := &load{job: j, client: client, request: request, address: target.address}
	document, err := load.run(ctx)
	_, converting := errors.AsType[slowConversion](err)
	if fault.Is(err, fault.Timeout) && !converting && outer.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || deadline.IsNear(ctx)) {
		err = fault.New(fault.Timeout, "%s did not load in %v; the server may be overloaded, so try again later", target.address, request.Timeout)
	}
	return conceal(request.Target, document, markRedirects(err, target.address))
}
