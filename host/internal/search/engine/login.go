package engine

import (
	"encoding/base64"
	"net/url"
	"strings"

	"tabwire/host/internal/lazy"
)

// login is the user and password in a configured address. They travel in a header: a worker's fetch rejects them in a URL,
// and URLs appear in errors.
type login struct{ scheme, host, authorization string }

// loginPattern stands in for url.Parse, which rejects the %s of a template.
var loginPattern = lazy.Regexp(`^(\w+)://([^/?#]*)@([^/?#]*)`)

// splitLogin returns an address without its login, and that login or nil.
func splitLogin(address string) (string, *login) {
	match := loginPattern.FindStringSubmatch(address)
	if match == nil {
		return address, nil
	}
	user, password, _ := strings.Cut(match[2], ":")
	pair, _ := url.PathUnescape(user + ":" + password) // the roster has parsed the address
	return match[1] + "://" + match[3] + address[len(match[0]):],
		&login{match[1], match[3], "Basic " + base64.StdEncoding.EncodeToString([]byte(pair))}
}

// HasLogin reports whether the engine's address came with a user and password, which a tab cannot send.
func (e *Engine) HasLogin() bool { return e.login != nil }

// HeaderFor returns the header of a request. A login goes only to its own origin, wherever a next page is said to be.
func (e *Engine) HeaderFor(address string) map[string]string {
	link, err := url.Parse(address)
	if e.login == nil || err != nil || originOf(link.Scheme, link.Host) != originOf(e.login.scheme, e.login.host) {
		return e.Header
	}
	return map[string]string{"Authorization": e.login.authorization}
}

// originOf spells an origin as a browser does.
func originOf(scheme, host string) string {
	scheme = strings.ToLower(scheme)
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(host), map[string]string{"http": ":80", "https": ":443"}[scheme])
}
