package visit

import (
	"context"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"

	"tabwire/host/internal/fetch"
)

const (
	cachedPages = 32
	cachedBytes = 16 << 20
	cachedFor   = 5 * time.Minute
)

// cache keeps pages that were shown only in part, so that the rest comes from the same load.
type cache = expirable.LRU[cacheKey, *Document]

type cacheKey struct {
	session, target, cwd, base string
	whole                      bool
	maxItems                   int
}

func newCache() *cache { return expirable.NewLRU[cacheKey, *Document](cachedPages, nil, cachedFor) }

// Read loads a page and takes the view of it. Only a follow-up, which asks for another part, is served from the cache.
func (j *Job) Read(ctx context.Context, client *fetch.Client, session string, request Request, view View) (*Excerpt, error) {
	key := cacheKey{session, request.Target, request.Cwd, request.BaseURL, request.Whole, request.MaxItems}
	document, cached := j.cache.Get(key)
	if cached && view.isFollowUp() && (!request.Render || document.Route == fetch.Tab) {
		return view.Of(document)
	}
	document, err := j.Load(ctx, client, request)
	if err != nil {
		return nil, err
	}
	j.cache.Remove(key)
	if view.MaxChars > 0 && len(document.Markdown) > view.MaxChars && document.Route != fetch.File {
		j.remember(key, document)
	}
	return view.Of(document)
}

func (j *Job) remember(key cacheKey, document *Document) {
	size := len(document.Markdown)
	for _, other := range j.cache.Values() {
		size += len(other.Markdown)
	}
	for size > cachedBytes && j.cache.Len() > 0 {
		if _, oldest, ok := j.cache.RemoveOldest(); ok {
			size -= len(oldest.Markdown)
		}
	}
	j.cache.Add(key, document)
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
