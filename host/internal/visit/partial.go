package visit

import (
	"fmt"
	"net/http"
	"slices"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// cutOf says how a body falls short of the whole, and is empty for one that is whole.
func cutOf(page *fetch.Page) string {
	var first, last, size int64
	if page.Status == http.StatusPartialContent {
		if _, err := fmt.Sscanf(page.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size); err != nil {
			return "the server sent only a part (HTTP 206)"
		}
	}
	switch {
	case last-first+1 < size:
		return fmt.Sprintf("the server sent only bytes %d to %d of %d (HTTP 206)", first, last, size)
	case page.Broken:
		return "the transfer broke off before the end"
	default:
		return ""
	}
}

// cutFault refuses a part that is empty, or of a file that makes sense only whole.
func cutFault(page *fetch.Page) error {
	if cut := cutOf(page); cut != "" && (len(page.Body) == 0 || kindOf(page) != kindHTML && kindOf(page) != kindText) {
		return fault.New(fault.Network, "could not load %s: %s; try again", address.Short(page.URL), cut)
	}
	return nil
}

// Gaps returns a sentence for each part of the page that the Markdown lacks, or may lack.
func (d *Document) Gaps() []string {
	if d.pdf != nil {
		if unread := pdf.PicturesIn(d.Markdown); len(unread) > 0 {
			return append(slices.Clip(d.gaps), fmt.Sprintf("Partial: %d of the %d pages are pictures, whose text cannot be searched; #page=%d shows the first.", len(unread), d.pdf.pages, unread[0]))
		}
	}
	return d.gaps
}

// noteGap adds notes which say that something is missing.
func (d *Document) noteGap(notes ...string) {
	d.Notes, d.gaps = append(d.Notes, notes...), append(d.gaps, notes...)
}

// notePartial says what the page has, or may have, beyond what was read. canRaise means that the caller has maxItems.
func (d *Document) notePartial(page *fetch.Page, canRaise bool) {
	d.noteGap(partialNotes(page, canRaise)...)
	if page.LacksCookies {
		d.Notes = append(d.Notes, "Requested without the site's partitioned cookies, so this may be what a signed-out visitor gets.")
	}
}

// IsPartial judges a page as it arrived, for a caller that has no document made of its body.
func IsPartial(page *fetch.Page) bool {
	return page.Unfinished || len(partialNotes(page, false)) > 0 || page.Route == fetch.HTTP && kindOf(page) == kindHTML && isUnbuilt(wall.ShapeOf(page.Body))
}

// isUnbuilt reports whether a page that was read with no browser lacks what its scripts would add.
func isUnbuilt(shape wall.Shape) bool {
	return shape.IsUnfilled() || shape.IsShell() && !shape.IsContents()
}

func partialNotes(page *fetch.Page, canRaise bool) []string {
	var notes []string
	if cut := cutOf(page); cut != "" {
		notes = append(notes, "Partial: "+cut+", so the rest is missing.")
	} else if page.MayLackEnd() {
		notes = append(notes, "This may be partial: it came compressed, and stops abruptly.")
	}
	for _, gap := range page.Gaps {
		if note := gapNote(gap, canRaise); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}

func gapNote(gap *wire.Gap, canRaise bool) string {
	taken := fmt.Sprint(gap.GetTaken())
	if gap.GetTotal() > 0 {
		taken += fmt.Sprint(" of ", gap.GetTotal())
	}
	more := "For the rest, filter or sort the list, or read its address with maxItems."
	if canRaise {
		more = "Raise maxItems for more."
	}
	switch gap.GetKind() {
	case wire.Gap_KIND_ROW_LIMIT:
		return "Partial: a list was read to the limit, its first " + taken + " rows. " + more
	case wire.Gap_KIND_TIME_LIMIT:
		return "Partial: a list was still giving rows when time ran out, after the first " + taken + ". " + more
	case wire.Gap_KIND_ROWS_UNDRAWN:
		return "Partial: a list has more rows than the " + taken + " here. Page or scroll through it with agent_browser."
	case wire.Gap_KIND_COLUMNS_UNDRAWN:
		return "Partial: a grid draws only the " + taken + " columns in view. Scroll it sideways with agent_browser, and read again."
	case wire.Gap_KIND_STILL_GROWING:
		return "Partial: the page was still growing at its end when scrolling stopped."
	case wire.Gap_KIND_MORE_BUTTON:
		return "The page has a button that shows more, which was not pressed."
	case wire.Gap_KIND_PLACEHOLDER:
		return "This may be partial: a part of the page still shows that it is loading."
	case wire.Gap_KIND_DATA_PENDING:
		return "This may be partial: the page is still waiting for data that it asked for."
	case wire.Gap_KIND_DATA_FAILED:
		return "This may be partial: a request of the page for its data failed."
	default:
		return ""
	}
}
