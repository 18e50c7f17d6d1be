package site

import (
	"crypto/sha256"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/temoto/robotstxt"

	"tabwire/host/internal/fetch"
)

const (
	// maxIndexBytes bounds one index: its pages' text, and the addresses and labels of its links.
	maxIndexBytes = 48 << 20
	maxKnown      = 50_000
	maxLabels     = 200
	// entryBytes and labelBytes are roughly what these cost beside their text.
	entryBytes, labelBytes = 400, 60
)

type state int

const (
	unread state = iota
	read
	failed
	// spare is an address that turned out to be no page of its own: a copy, a picture, or a redirect to elsewhere.
	spare
)

// entry is one page that is known to exist.
type entry struct {
	url *url.URL
	// other is a second spelling of the address, to try if the first is missing.
	other  *url.URL
	order  int
	depth  int
	labels []label
	// verdicts has a bit for each verdict on a link to the page.
	verdicts uint8
	// name is the text of the first link that had one.
	name string

	state   state
	content *content
	// failure says in our own words why the page is missing. isLasting means that trying again would not help.
	failure   string
	isLasting bool
}

// label is something that a link says of a page. A context says it less surely than the link's own text.
type label struct {
	text      string
	isContext bool
}

// content is a page as it was read.
type content struct {
	url, title, markdown string
	route                fetch.Route
	// isPartial means that some of the page had not arrived, or is not text.
	isPartial bool
	// isDraft is for a signed-in page whose styles may hide some of its text. It must be seen in a tab before it is quoted.
	isDraft bool
	// mayVary means that a read of the page alone may get the site's own Markdown, in which offsets differ.
	mayVary bool
}

func (e *entry) has(found verdict) bool { return e.verdicts&(1<<found) != 0 }

func (e *entry) mayAct() bool { return e.has(acts) || e.has(doubtful) && !e.has(safe) }

// index is what one agent session has learnt of the pages under an address.
type index struct {
	// turn is held by the search that is using the index. Only size and acting may be touched without it.
	turn chan struct{}
	size atomic.Int64

	began   time.Time
	scope   scope
	entries []*entry
	byKey   map[string]*entry
	texts   map[[sha256.Size]byte]bool
	labeled map[labelOf]bool
	// acting holds the keys of the addresses that a link has shown to act, for the guards of other pages' redirects.
	acting sync.Map
	robots *robotstxt.Group
	// needsTab means that the site turns away all but a tab.
	needsTab  bool
	hasGuides bool
	// isListCut means that the site lists or links more pages than are known here.
	isListCut bool
	// leadsOut tells whether a link led elsewhere on the site.
	leadsOut bool
	// settled holds the most pages for which each question has been searched to the end.
	settled map[string]int
}

type labelOf struct {
	entry *entry
	text  string
}

func newIndex(scope scope) *index {
	return &index{
		turn: make(chan struct{}, 1), began: time.Now(), scope: scope,
		byKey: map[string]*entry{}, texts: map[[sha256.Size]byte]bool{}, labeled: map[labelOf]bool{}, settled: map[string]int{},
	}
}

func (x *index) isFull() bool { return x.size.Load() >= maxIndexBytes }

// entryFor returns the entry for a clean address, or nil if there is no room for a new one.
func (x *index) entryFor(clean *url.URL, depth int) *entry {
	key := keyOf(clean)
	if known := x.byKey[key]; known != nil {
		known.depth = min(known.depth, depth)
		if known.other == nil && known.url.Path != clean.Path {
			known.other = clean
		}
		return known
	}
	if len(x.entries) >= maxKnown || x.isFull() {
		x.isListCut = true
		return nil
	}
	added := &entry{url: clean, order: len(x.entries), depth: depth}
	x.entries, x.byKey[key] = append(x.entries, added), added
	x.size.Add(int64(entryBytes + 2*len(key)))
	return added
}

// judged is a link under the address, with the verdict on it.
type judged struct {
	link
	verdict verdict
}

// sift keeps the links to pages under the address, cleans their addresses and judges them.
func (s scope) sift(links []link) (kept []judged, leadsOut bool) {
	for _, l := range links {
		switch {
		case assetSuffixes[suffixOf(l.url.Path)]:
		case s.holds(l.url):
			found := s.judge(l)
			l.url = s.clean(l.url)
			kept = append(kept, judged{l, found})
		case s.isSameSite(l.url):
			leadsOut = true
		}
	}
	return kept, leadsOut
}

// add records links, and returns the entries that they lead to.
func (x *index) add(links []judged, depth int) []*entry {
	var targets []*entry
	for _, l := range links {
		target := x.entryFor(l.url, depth)
		if target == nil {
			continue
		}
		if target.verdicts |= 1 << l.verdict; l.verdict == acts {
			x.acting.Store(keyOf(l.url), true)
		}
		if target.name == "" {
			target.name = l.text
		}
		x.addLabel(target, label{text: l.text})
		x.addLabel(target, label{text: l.hint})
		x.addLabel(target, label{text: l.context, isContext: true})
		targets = append(targets, target)
	}
	slices.SortFunc(targets, func(a, b *entry) int { return a.order - b.order })
	return slices.Compact(targets)
}

func (x *index) addLabel(target *entry, said label) {
	key := labelOf{target, said.text}
	if said.text == "" || len(target.labels) >= maxLabels || x.labeled[key] || x.isFull() {
		return
	}
	x.labeled[key], target.labels = true, append(target.labels, said)
	x.size.Add(int64(labelBytes + len(said.text)))
}

// keep stores a page, unless another address has given the same.
func (x *index) keep(e *entry, page *content) {
	sum := sha256.Sum256([]byte(page.title + "\n" + page.markdown))
	if x.texts[sum] && page.markdown != "" && e.state != read {
		e.state = spare
		return
	}
	x.texts[sum], e.state, e.content = true, read, page
	x.size.Add(int64(len(page.markdown) + len(page.title)))
}

func (x *index) isForbidden(e *entry) bool {
	return x.robots != nil && !x.robots.Test(e.url.RequestURI())
}

// mayRead reports whether a page is still to be read, and may be.
func (x *index) mayRead(e *entry) bool {
	return (e.state == unread || e.state == failed && !e.isLasting) && !e.mayAct() && !x.isForbidden(e)
}
