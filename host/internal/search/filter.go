package search

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

// Filter keeps or drops results by their address. An exclusion beats an inclusion.
type Filter struct {
	// Each entry is a domain, which covers its subdomains, with or without a path.
	Include, Exclude []string
	// Substring matches an entry anywhere in the URL instead. No engine has an operator for that.
	Substring bool
}

// domainFilter is a Filter whose entries have been checked.
type domainFilter struct {
	include, exclude []string
	substring        bool
}

func (f Filter) compile() (domainFilter, error) {
	include, err := f.normalise(f.Include)
	if err != nil {
		return domainFilter{}, err
	}
	exclude, err := f.normalise(f.Exclude)
	return domainFilter{include, exclude, f.Substring}, err
}

func (f Filter) normalise(entries []string) ([]string, error) {
	var scopes []string
	for _, entry := range entries {
		for typed := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(entry), ",", " ")) {
			scope, ok := typed, true
			if !f.Substring {
				scope, ok = scopeOf(typed)
			}
			if !ok {
				return nil, fault.New(fault.BadInput, "%q is not a domain; write it as example.com or example.com/docs", typed)
			}
			scopes = append(scopes, scope)
		}
	}
	return scopes, nil
}

var scopeDecoration = lazy.Regexp(`^(site:)?(https?://)?\*?\.?`)

// scopeOf reduces a domain as people type it to a host and perhaps a path.
func scopeOf(typed string) (string, bool) {
	link, err := url.Parse("//" + scopeDecoration.ReplaceAllString(typed, ""))
	if err != nil {
		return "", false
	}
	host, err := idna.Lookup.ToASCII(strings.TrimSuffix(link.Hostname(), "."))
	return host + strings.TrimRight(link.EscapedPath(), "/*"), err == nil && host != ""
}

// operators returns the filter in the syntax that engines share, to follow the search terms.
func (s domainFilter) operators() string {
	if s.substring {
		return ""
	}
	var operators string
	switch either := "site:" + strings.Join(s.include, " OR site:"); len(s.include) {
	case 0:
	case 1:
		operators = " " + either
	default:
		operators = " (" + either + ")"
	}
	for _, scope := range s.exclude {
		operators += " -site:" + scope
	}
	return operators
}

// keep enforces the filter, since engines take operators as hints.
func (s domainFilter) keep(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), func(result Result) bool {
		address := result.URL
		if result.Opaque {
			if result.Site == "" {
				return len(s.include)+len(s.exclude) > 0
			}
			address = "https://" + result.Site
		}
		covers := func(scope string) bool { return s.covers(scope, strings.ToLower(address)) }
		return slices.ContainsFunc(s.exclude, covers) || len(s.include) > 0 && !slices.ContainsFunc(s.include, covers)
	})
}

func (s domainFilter) covers(scope, address string) bool {
	if s.substring {
		return strings.Contains(address, scope)
	}
	link, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := link.Hostname()
	if ascii, err := idna.ToASCII(host); err == nil {
		host = ascii
	}
	domain, path, _ := strings.Cut(scope, "/")
	onDomain := host == strings.TrimPrefix(domain, "www.") || strings.HasSuffix("."+host, "."+domain)
	return onDomain && (path == "" || strings.HasPrefix(link.EscapedPath()+"/", "/"+path+"/"))
}
