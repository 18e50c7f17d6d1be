package snapshot

import (
	"maps"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"tabwire/bridge/wire"
)

// Shape says which lines a snapshot has.
type Shape struct {
	Interactive, Compact, URLs bool
	// Depth is nil for any.
	Depth *int
	// Scope is the element to look inside, or nil for the page.
	Scope *wire.Target
	// Filter keeps the lines and rows that hold this text, and Only the elements that match this CSS.
	Filter, Only string
}

// Equal reports whether snapshots of the two shapes can be compared.
func (s Shape) Equal(other Shape) bool {
	sameDepth := s.Depth == other.Depth || s.Depth != nil && other.Depth != nil && *s.Depth == *other.Depth
	sameScope := proto.Equal(s.Scope, other.Scope)
	s.Depth, s.Scope = other.Depth, other.Scope
	return sameDepth && sameScope && s == other
}

// Step asks the browser for the nodes.
func (s Shape) Step() *wire.SnapshotStep {
	return &wire.SnapshotStep{Interactive: s.Interactive, Urls: s.URLs, Scope: s.Scope, Only: s.Only}
}

// Apply does the part of the shaping that Step leaves to the host.
func (s Shape) Apply(nodes Tree) Tree {
	if s.Filter != "" {
		nodes = nodes.Matching(s.Filter)
	}
	if s.Compact {
		nodes = nodes.Compact()
	}
	if s.Depth != nil {
		nodes = nodes.ToDepth(*s.Depth)
	}
	return nodes
}

// Baseline is a session's last snapshot, whole. Its revision is 0 if there has been none.
type Baseline struct {
	Text     string
	Shape    Shape
	Revision int
}

// Baselines keeps one for each session, and for each session named within it. The zero value is ready to use.
type Baselines struct {
	mu   sync.Mutex
	last map[string]Baseline // by "session/name"
}

// Last returns a session's baseline.
func (b *Baselines) Last(session, name string) Baseline {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.last[session+"/"+name]
}

// Set replaces a session's baseline. The revision rises only when the text differs.
func (b *Baselines) Set(session, name, text string, shape Shape) Baseline {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.last == nil {
		b.last = map[string]Baseline{}
	}
	key := session + "/" + name
	last := b.last[key]
	if last.Text != text || last.Revision == 0 {
		last.Revision++
	}
	b.last[key] = Baseline{text, shape, last.Revision}
	return b.last[key]
}

// Forget removes the baselines of a session and of those named within it.
func (b *Baselines) Forget(session string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.last, func(key string, _ Baseline) bool { return strings.HasPrefix(key, session+"/") })
}
