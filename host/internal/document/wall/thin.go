package wall

import (
	"net/url"
	"strings"
)

// emptyProse is room for a heading and "Loading…".
const emptyProse = 120

// IsThin reports whether so many bytes of text are too few to be a page's content.
func IsThin(length int) bool { return length <= signs.Thin }

// IsShell reports whether the page's real content may be yet to come from its scripts or frames.
func (s Shape) IsShell() bool {
	return s.scripted && (s.prose < signs.Thin || s.hasMain && s.content < signs.Thin || s.placeholder && s.prose < signs.Ample)
}

// IsContents reports whether a page that is short of prose is full of links instead, as a table of contents is.
func (s Shape) IsContents() bool {
	return !s.placeholder && s.links >= signs.Thin && (!s.hasMain || s.content >= signs.Thin)
}

// NeedsScript reports whether the page is a shell beyond doubt.
func (s Shape) NeedsScript() bool {
	return s.scripted && (s.prose+s.links == 0 || s.placeholder && s.prose < emptyProse && s.content < emptyProse && s.asksToWait())
}

func (s Shape) asksToWait() bool {
	return s.hasMain && s.content == 0 || strings.Contains(s.opening, "loading") || strings.Contains(s.opening, "javascript")
}

// SaysMoreThan reports whether the page has clearly more text than another load of it.
func (s Shape) SaysMoreThan(other Shape) bool { return s.prose > other.prose+signs.Thin/2 }

// Redirect returns where a page that is nothing but a <meta refresh> leads, or nil.
func (s Shape) Redirect(from string) *url.URL {
	base, err := url.Parse(from)
	if err != nil || s.refresh == "" || s.prose >= signs.Thin {
		return nil
	}
	to, err := base.Parse(s.refresh)
	if err != nil || (to.Scheme != "http" && to.Scheme != "https") || to.String() == from {
		return nil
	}
	return to
}
