package rows

import (
	"hash/maphash"
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/lazy"
)

const (
	// maxPinned is how many rows at each end of a page may be pinned there.
	maxPinned = 20
	// leastKeys is how many values a column must have shown to count as a key.
	leastKeys = 3
	maxKeys   = 4
	// identityKey stands for the id in a row's markup, among the places of columns.
	identityKey = -1
)

var keyName = lazy.Regexp(`(?i)^(#|no\.?|nr\.?|(.*[ _-])?(id|uuid|key|sku|ref|reference|number|sha1?|hash|isbn|e-?mail))$`)

type digest = uint64

// sighting is what is remembered of each distinct row.
type sighting struct {
	delivery, times uint32
	// hasTwin says that the page got two of it at once, so that more of it are no repeats.
	hasTwin bool
}

type page struct {
	number     int
	sum        digest
	kept       int
	isVaried   bool
	head, tail []digest
}

// repeats tells a row that is shown again from one that is merely equal. A row is the same as an earlier one if it is equal and
// either has a key (an id or a link that no other row has), or is pinned to the same end of every page.
type repeats struct {
	seed maphash.Seed
	seen map[digest]sighting
	// keys has, for each column that may be a key, the row of each value. It is nil for a column that proved not to be.
	keys           map[int]map[digest]digest
	pages          []*page
	dropped, equal int
	twins          int
}

func newRepeats() *repeats {
	return &repeats{seed: maphash.MakeSeed(), seen: map[digest]sighting{}, keys: map[int]map[digest]digest{}}
}

// meet returns a row's digest, and whether to keep the row.
func (r *repeats) meet(pageNumber int, row *wire.CollectedRow, cells []string, columns []*column) (digest, bool) {
	var hash maphash.Hash
	hash.SetSeed(r.seed)
	for at, cell := range cells {
		if cell != "" {
			maphash.WriteComparable(&hash, at)
			maphash.WriteComparable(&hash, cell)
		}
	}
	maphash.WriteComparable(&hash, row.GetIdentity())
	sum := hash.Sum64()
	on := r.enter(pageNumber, sum)

	hasKey := r.isKey(identityKey, row.GetIdentity(), sum)
	for at, cell := range cells {
		if columns[at].GetIsLink() || keyName.MatchString(columns[at].GetName()) {
			hasKey = r.isKey(at, cell, sum) || hasKey
		}
	}
	known, isKnown := r.seen[sum]
	switch {
	case !isKnown:
	case known.delivery == row.GetDelivery():
		known.hasTwin = true
		r.twins++
	case hasKey && (!known.hasTwin || r.beginsAsFirst(on)):
		r.dropped++
		return sum, false
	default:
		r.equal++
	}
	r.seen[sum] = sighting{row.GetDelivery(), known.times + 1, known.hasTwin}
	on.kept++
	return sum, true
}

func (r *repeats) enter(number int, sum digest) *page {
	if len(r.pages) == 0 || r.pages[len(r.pages)-1].number != number {
		r.pages = append(r.pages, &page{number: number})
	}
	on := r.pages[len(r.pages)-1]
	on.sum = maphash.Comparable(r.seed, [2]digest{on.sum, sum})
	on.isVaried = on.isVaried || len(on.head) > 0 && on.head[0] != sum
	if len(on.head) < maxPinned {
		on.head = append(on.head, sum)
	}
	on.tail = slices.Insert(on.tail[:min(len(on.tail), maxPinned-1)], 0, sum)
	return on
}

// beginsAsFirst reports whether a later page has so far begun as the first did, as it does with pinned rows.
func (r *repeats) beginsAsFirst(on *page) bool {
	first := r.pages[0]
	return on != first && len(on.head) < len(first.head) && slices.Equal(on.head, first.head[:len(on.head)])
}

func (r *repeats) isKey(place int, value string, row digest) bool {
	values, isTried := r.keys[place]
	if value == "" || isTried && values == nil {
		return false
	}
	if !isTried {
		alive := 0
		for _, other := range r.keys {
			alive += min(len(other), 1)
		}
		if alive >= maxKeys {
			return false
		}
		values = map[digest]digest{}
		r.keys[place] = values
	}
	key := maphash.String(r.seed, value)
	if owner, isTaken := values[key]; isTaken && owner != row {
		r.keys[place] = nil
		return false
	}
	values[key] = row
	return len(values) >= leastKeys
}

// pinned returns the rows with no key that begin or end every page, and are nowhere else.
func (r *repeats) pinned() (found []digest) {
	if len(r.pages) < 2 {
		return nil
	}
	for _, end := range []func(*page) []digest{func(p *page) []digest { return p.head }, func(p *page) []digest { return p.tail }} {
		for at, sum := range end(r.pages[0]) {
			if slices.ContainsFunc(r.pages, func(p *page) bool { return at >= len(end(p)) || end(p)[at] != sum || !p.isVaried }) {
				break
			}
			if int(r.seen[sum].times) == len(r.pages) && !slices.Contains(found, sum) {
				found = append(found, sum)
			}
		}
	}
	// On two pages it may be chance, in a list that has other equal rows.
	if len(r.pages) == 2 && r.equal+r.twins > len(found) {
		return nil
	}
	return found
}

// dropRepeatedPage returns the number of the page that the latest one repeats, or 0, and how many rows of it were kept.
func (r *repeats) dropRepeatedPage() (earlier, kept int) {
	if len(r.pages) < 2 {
		return 0, 0
	}
	before, latest := r.pages[:len(r.pages)-1], r.pages[len(r.pages)-1]
	at := slices.IndexFunc(before, func(p *page) bool { return p.sum == latest.sum })
	if at < 0 || !latest.isVaried && latest.kept > 0 {
		return 0, 0
	}
	if latest.kept > 0 {
		for _, sum := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(latest.head, latest.tail)))) {
			known := r.seen[sum]
			known.times = max(1, known.times-1)
			r.seen[sum] = known
		}
	}
	r.pages, r.equal = before, max(0, r.equal-latest.kept)
	return before[at].number, latest.kept
}
