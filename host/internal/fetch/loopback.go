package fetch

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

var errLoopback = errors.New("the name leads to loopback")

// Named remembers the places, such as localhost:3000, that each agent session has asked for by name.
// The extension keeps the same record, in webext/policy/named-places.ts, for the routes that it serves.
type Named struct {
	places *expirable.LRU[namedPlace, struct{}]
}

type namedPlace struct{ session, place string }

// NewNamed returns an empty record. It forgets after a day, since the command line's session never ends.
func NewNamed() *Named {
	return &Named{expirable.NewLRU[namedPlace, struct{}](2000, nil, 24*time.Hour)}
}

// Forget drops what an agent session has named.
func (n *Named) Forget(session string) {
	for _, key := range n.places.Keys() {
		if key.session == session {
			n.places.Remove(key)
		}
	}
}

// ForFound returns a client for addresses that the web supplied, such as search results.
func (c *Client) ForFound() *Client {
	found := *c
	found.found = true
	return &found
}

// isNamed reports whether an address counts as the agent's own choice, and remembers it if so.
// from is the page that led there, if any. A link from a local app counts too, since an app may use a second port.
func (c *Client) isNamed(address, from string) bool {
	link, err := url.Parse(address)
	if err != nil {
		return false
	}
	key := namedPlace{c.Session, placeOf(link)}
	source, err := url.Parse(from)
	chosen := from == "" && !c.found || err == nil && IsLoopback(source) && IsLoopback(link)
	if c.Named == nil {
		return chosen
	}
	if chosen {
		c.Named.places.Add(key, struct{}{})
	}
	_, named := c.Named.places.Get(key)
	return named
}

// fence carries one request and its redirects. It lets them reach loopback only at places that the agent named.
type fence struct {
	client *Client
	from   string
}

// webTransport has connections of its own, so that none to loopback is ever reused for the web.
var webTransport = func() *http.Transport {
	web := transport.Clone()
	web.Proxy = nil
	web.DialContext = (&net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		if target, err := netip.ParseAddrPort(address); err != nil || isLocalIP(target.Addr()) {
			return errLoopback
		}
		return nil
	}}).DialContext
	return web
}()

func (f *fence) RoundTrip(request *http.Request) (*http.Response, error) {
	link := request.URL
	named := f.client.isNamed(link.String(), f.from)
	f.from = link.String()
	// A far agent's own choice of server stands, but no name opens this machine's loopback to it.
	if wire.IsFar(f.client.Session) {
		if named = false; IsLoopback(link) {
			return nil, fault.New(fault.Denied, "%s is on the browser's machine, not on yours, and is closed to an agent on another machine", placeOf(link))
		}
	}
	if IsLoopback(link) && !named {
		return nil, fault.New(fault.Denied, "the web led to %s, on this computer, which you did not name; "+
			"if the user wants it read, give that address yourself", placeOf(link))
	}
	// A proxy resolves names itself.
	proxy, err := f.client.proxy().ProxyFunc()(link)
	if proxy != nil || err != nil || named && (IsLoopback(link) || provesServer(link)) {
		return f.client.RoundTrip(request)
	}
	response, err := webTransport.RoundTrip(request)
	if errors.Is(err, errLoopback) {
		return nil, fault.New(fault.Denied, "%.100s is a name for this computer; if the user wants it read, give the address as localhost:%s",
			link.Hostname(), portOf(link))
	}
	return response, err
}

// provesServer reports whether a URL proves which server the agent meant. Anyone can point a public name at
// loopback, but only the name's owner has its certificate.
func provesServer(link *url.URL) bool {
	host := hostOf(link)
	_, isPublic := publicsuffix.PublicSuffix(host[strings.LastIndex(host, ".")+1:])
	return link.Scheme == "https" || !isPublic
}

func hostOf(link *url.URL) string {
	host, _ := idna.Lookup.ToASCII(link.Hostname()) // it maps what it can of a name that it faults
	return strings.TrimRight(strings.ToLower(cmp.Or(host, link.Hostname())), ".")
}

func portOf(link *url.URL) string {
	if link.Port() == "" && link.Scheme == "https" {
		return "443"
	}
	return cmp.Or(link.Port(), "80")
}

// placeOf gives the usual spellings of this computer one name, since a dev app often mixes them.
func placeOf(link *url.URL) string {
	host := hostOf(link)
	if slices.Contains([]string{"127.0.0.1", "::1", "0.0.0.0"}, host) {
		host = "localhost"
	}
	return net.JoinHostPort(host, portOf(link))
}

func isLocalIP(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return ip.IsLoopback() || ip.IsUnspecified()
}

// IsLoopback reports whether an address is spelt as one on this computer.
func IsLoopback(link *url.URL) bool {
	host := hostOf(link)
	if ip, err := netip.ParseAddr(host); err == nil {
		return isLocalIP(ip)
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	// Browsers and proxies also take 127.1, 0x7f.1, 0177.0.0.1 and 2130706433.
	parts := strings.Split(host, ".")
	var ip uint64
	for i, part := range parts {
		number, err := strconv.ParseUint(part, 0, 32)
		if err != nil || i > 3 {
			return false
		}
		if i < len(parts)-1 {
			number <<= 24 - 8*i
		}
		ip |= number
	}
	return ip>>24 == 127 || ip == 0
}
