package engine

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	addresses "tabwire/host/internal/address"
	"tabwire/host/internal/text"
)

// Longer links are refused by many servers, and one would take a whole answer's budget.
const maxLinkLength = 2048

// Destination returns a link without its tracking, or "" if it is no result: an advert, another
// page of an engine, or not a web address.
func Destination(link *url.URL) string {
	if !isWeb(link) || isEngineLink(link) {
		return ""
	}
	clean := *link
	clean.User = nil
	clean.RawQuery = addresses.WithoutTracking(clean.RawQuery)
	whole, _, _ := strings.Cut(clean.String(), ":~:text=")
	if len(whole) > maxLinkLength {
		return ""
	}
	return text.PrintableLine(strings.TrimSuffix(whole, "#"))
}

// isEngineLink asks every engine, because one may pass on the links of another.
func isEngineLink(link *url.URL) bool {
	lower := *link
	lower.Host = strings.ToLower(link.Host)
	return slices.ContainsFunc(roster, func(entry Entry) bool { return entry.ownLink != nil && entry.ownLink(&lower) })
}

// inSection reports whether a link's path starts with one of the sections.
func inSection(link *url.URL, sections ...string) bool {
	section, _, _ := strings.Cut(strings.TrimPrefix(link.Path, "/"), "/")
	return slices.Contains(sections, section)
}

// isSearchIn tells a search in one of the sections from the articles and tools that an engine also keeps there.
func isSearchIn(link *url.URL, sections ...string) bool {
	return inSection(link, sections...) && (path.Base(link.Path) == "search" || link.Query().Has("q"))
}

// Merge keeps the first of the results that address one page, with the first snippet among them.
func Merge(results []Result) []Result {
	var merged []Result
	position := map[string]int{}
	for _, result := range results {
		key := identity(result.URL)
		if i, seen := position[key]; !seen {
			position[key] = len(merged)
			merged = append(merged, result)
		} else if merged[i].Snippet == "" {
			merged[i].Snippet = result.Snippet
		}
	}
	return merged
}

func identity(address string) string {
	link, err := url.Parse(address)
	if err != nil {
		return address
	}
	key := strings.TrimPrefix(strings.ToLower(link.Host), "www.") + strings.TrimSuffix(link.Path, "/") + "?" + link.RawQuery
	// In a single-page application such a fragment names the page, not a place in it.
	if strings.HasPrefix(link.Fragment, "/") || strings.HasPrefix(link.Fragment, "!") {
		key += "#" + link.Fragment
	}
	return key
}

func isWeb(link *url.URL) bool {
	return (link.Scheme == "http" || link.Scheme == "https") && link.Hostname() != ""
}

func under(host, domain string) bool {
	return host == domain || strings.HasSuffix(host, "."+domain)
}

func siteOf(host string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}
