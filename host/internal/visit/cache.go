package visit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"

	"tabwire/host/internal/budget"
	"tabwire/host/internal/fetch"
)

const (
	cachedPages = 32
	cachedBytes = 16 << 20
	cachedFor   = 5 * time.Minute
)

// cache keeps pages that were shown only in part, so that the rest comes from the same load.
type cache = expirable.LRU[cacheKey, kept]

type kept struct {
	*Document
	at time.Time
}

type cacheKey struct {
	session, target, base string
	part                  Part
	maxItems              int
}

func newCache() *cache { return expirable.NewLRU[cacheKey, kept](cachedPages, nil, cachedFor) }

// Read loads a page and takes the view of it. Only a view that goes on from an offset is served from the cache,
// because offsets count in the load that gave them.
func (j *Job) Read(ctx context.Context, client *fetch.Client, session string, request Request, view View) (*Excerpt, error) {
	key := cacheKey{session, request.Target, request.BaseURL, request.Part, request.MaxItems}
	copied, cached := j.cache.Get(key)
	if cached && view.continues() && (!request.Render || copied.Route == fetch.Tab) {
		if copied.pdf.isPartial() {
			whole, err := j.withAllPages(ctx, copied.Document, request)
			if err != nil {
				return nil, err
			}
			copied.Document = whole
			j.cache.Remove(key)
			j.remember(key, copied)
		}
		return j.show(ctx, copied.withAge(), view)
	}
	j.cache.Remove(key)
	request.searched = view.Find != ""
	if !request.NoLinks {
		request.enough = view.reach()
	}
	document, err := j.Load(ctx, client, request)
	if err != nil {
		return nil, err
	}
	if view.MaxChars > 0 && budget.Weigh(document.Markdown) > view.MaxChars && document.Route != fetch.File {
		j.remember(key, kept{document, time.Now()})
	}
	return j.show(ctx, document, view)
}

// show takes the view of a document, with the pictures that go with it.
func (j *Job) show(ctx context.Context, document *Document, view View) (*Excerpt, error) {
	excerpt, err := view.Of(document)
	if err != nil || document.pdf == nil {
		return excerpt, err
	}
	return excerpt, j.addPictures(ctx, excerpt, view)
}

func (j *Job) remember(key cacheKey, page kept) {
	page.Document = new(*page.Document)
	page.wholePage = ""
	size := page.size()
	for _, other := range j.cache.Values() {
		size += other.size()
	}
	for size > cachedBytes && j.cache.Len() > 0 {
		if _, oldest, ok := j.cache.RemoveOldest(); ok {
			size -= oldest.size()
		}
	}
	j.cache.Add(key, page)
}

func (k kept) size() int { return len(k.Markdown) + k.pdf.size() }

func (k kept) withAge() *Document {
	aged := *k.Document
	aged.Age = max(time.Since(k.at).Round(time.Second), time.Second)
	note := fmt.Sprintf("From a copy read %v ago; leave out offset to read the page afresh.", aged.Age)
	aged.Notes = append(slices.Clone(aged.Notes), note)
	return &aged
}

// Forget drops an agent session's cached pages.
func (j *Job) Forget(session string) {
	for _, key := range j.cache.Keys() {
		if key.session == session {
			j.cache.Remove(key)
		}
	}
}

// ForgetAll drops every cached page.
func (j *Job) ForgetAll() { j.cache.Purge() }
