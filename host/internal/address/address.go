// Package address turns what people type into URLs.
package address

import (
	"net"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"tabwire/host/internal/fault"
	"tabwire/host/internal/lazy"
)

var (
	// A colon before digits is a port, as in localhost:3000, and not the end of a scheme.
	schemePattern = lazy.Regexp(`^([a-zA-Z][a-zA-Z0-9+-]*):(\D|$|\d+[^\d/?#])`)
	markdownLink  = lazy.Regexp(`^\[[^\]]*\]\((\S+)\)$`)
	wrappers      = []string{"<>", `""`, "''", "``", "“”", "‘’", "()"}
	// Browsers drop line breaks and tabs from a pasted URL, and so do we.
	breaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")
)

// Unwrap removes what surrounds a pasted URL or path: space, quotes, angle brackets, a Markdown link.
func Unwrap(typed string) string {
	for {
		before := typed
		typed = strings.TrimFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		typed = markdownLink.ReplaceAllString(typed, "$1")
		for _, wrapper := range wrappers {
			pair := []rune(wrapper)
			if inner, ok := strings.CutPrefix(typed, string(pair[0])); ok && strings.HasSuffix(inner, string(pair[1])) {
				typed = strings.TrimSuffix(inner, string(pair[1]))
			}
		}
		if typed == before {
			return typed
		}
	}
}

// Parse reads an http or https address as an address bar would. With no scheme, a local one gets http and others https.
func Parse(typed string) (*url.URL, error) {
	text := breaks.Replace(Unwrap(typed))
	if text == "" {
		return nil, fault.New(fault.BadInput, "the URL is empty; give one such as https://example.com")
	}
	scheme := ""
	if match := schemePattern.FindStringSubmatch(text); match != nil {
		scheme, text = strings.ToLower(match[1]), text[len(match[1])+1:]
		if scheme != "http" && scheme != "https" {
			return nil, fault.New(fault.BadInput, "%s: URLs are refused; give an http or https address", scheme)
		}
	}
	address, err := url.Parse("//" + escapeStrayPercents(strings.TrimLeft(text, "/")))
	if err == nil {
		err = normaliseHost(address)
	}
	if err != nil || address.Hostname() == "" {
		return nil, fault.New(fault.BadInput, "%q is not a web address; to look for words, use search_web", Unwrap(typed))
	}
	if address.User != nil {
		return nil, fault.New(fault.BadInput, "the URL of %s holds a user name or password; leave it out, and sign in with the browser", address.Host)
	}
	if address.Scheme = scheme; scheme == "" {
		address.Scheme = likelyScheme(address)
	}
	if address.Path == "" {
		address.Path = "/"
	}
	address.RawQuery = escapeQuery(address.RawQuery)
	return address, nil
}

func normaliseHost(address *url.URL) error {
	name := address.Hostname()
	if net.ParseIP(name) != nil {
		return nil
	}
	ascii, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
	address.Host = strings.Replace(address.Host, name, ascii, 1)
	return err
}

func likelyScheme(address *url.URL) string {
	name, port := address.Hostname(), address.Port()
	local := net.ParseIP(name) != nil || !strings.Contains(name, ".") ||
		strings.HasSuffix(name, ".localhost") || strings.HasSuffix(name, ".local")
	if strings.HasSuffix(port, "443") || (port == "" && !local) {
		return "https"
	}
	return "http"
}

var percents = lazy.Regexp(`%([0-9a-fA-F]{2})?`)

func escapeStrayPercents(text string) string {
	return percents.ReplaceAllStringFunc(text, func(match string) string {
		if match == "%" {
			return "%25"
		}
		return match
	})
}

var unsafeInQuery = lazy.Regexp(`[^!-~]|["<>]`)

// escapeQuery escapes what net/url would send as it is, and leaves the order and existing escapes alone.
func escapeQuery(query string) string {
	return unsafeInQuery.ReplaceAllStringFunc(query, url.PathEscape)
}
