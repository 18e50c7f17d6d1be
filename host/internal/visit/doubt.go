package visit

import (
	"strings"

	"tabwire/host/internal/document/wall"
	"tabwire/host/internal/fetch"
)

// doubtAbout says why a page as served may not be the page that a person sees. It is empty when nothing suggests so.
func (l *load) doubtAbout(got *attempt) string {
	switch shape := got.shape; {
	case got.Route == fetch.Tab:
		return ""
	case shape.IsScripted() && l.isUnknownFragment(got):
		return "its scripts may show something else for the part of the address after #"
	case shape.IsShell():
		return "its scripts may add more"
	case shape.IsUnfilled():
		return "a part of it is a placeholder that its scripts may fill"
	case got.SignedIn && shape.MayHideText():
		return "its styles may hide some of this text"
	default:
		return ""
	}
}

// isUnknownFragment reports whether the address has a fragment that only a script could make sense of.
func (l *load) isUnknownFragment(got *attempt) bool {
	fragment, _, _ := strings.Cut(l.address.Fragment, ":~:") // the rest is text for the browser to highlight
	return fragment != "" && fragment != "top" && !wall.HasAnchor(got.Body, fragment)
}

// section returns the fragment at which to start, which an app's route is not.
func (l *load) section(got *attempt) string {
	fragment := l.address.Fragment
	if got.Route == fetch.Tab && strings.ContainsAny(fragment, "/!=?") && l.isUnknownFragment(got) {
		return ""
	}
	return fragment
}
