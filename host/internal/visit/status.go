package visit

import (
	"net/http"
	"strconv"
	"strings"

	"tabwire/host/internal/address"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// refusals are the statuses with which servers turn away a request that does not look like a browser's navigation.
var refusals = map[int]bool{
	http.StatusBadRequest: true, http.StatusUnauthorized: true, http.StatusForbidden: true,
	http.StatusNotAcceptable: true, http.StatusPreconditionFailed: true, http.StatusTeapot: true, 999: true,
}

// statusFault returns the failure for an answer that is not a page, or nil.
func statusFault(page *fetch.Page) error {
	var hint string
	switch status := page.Status; {
	case status == http.StatusNoContent || status == http.StatusResetContent:
		hint = "the server has nothing to show at this address"
	case status < http.StatusMultipleChoices:
		return nil
	case status < http.StatusBadRequest:
		hint = "the server redirects without saying where; check the address"
	case status == http.StatusUnauthorized:
		hint = `it needs a sign-in; to let the user sign in, run agent_browser open on it and then handover "sign in"`
	case status == http.StatusForbidden:
		hint = "access is refused; this account may lack the right, or the site keeps out automated readers"
	case status == http.StatusNotFound || status == http.StatusGone:
		hint = "there is no such page; check the address, or search for where it moved"
	case status == http.StatusTooManyRequests:
		hint = "the site limits the rate of requests; wait before you try again"
	case status >= http.StatusInternalServerError:
		hint = "the server failed; try again later, or use another source"
	default:
		hint = "the server rejected the request; check the address"
	}
	if after := page.Header.Get("Retry-After"); isDelayOrDate(after) {
		hint += " (Retry-After: " + after + ")"
	}
	return fault.New(fault.HTTPStatus, "HTTP %d%s at %s: %s", page.Status, strings.TrimRight(" "+http.StatusText(page.Status), " "), address.Short(page.URL), hint)
}

func isDelayOrDate(value string) bool {
	_, notNumber := strconv.ParseUint(value, 10, 32)
	_, notDate := http.ParseTime(value)
	return notNumber == nil || notDate == nil
}
