package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/publicsuffix"

	"tabwire/bridge/wire"
	"tabwire/host/internal/address"
	"tabwire/host/internal/document/archive"
	"tabwire/host/internal/document/pdf"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/text"
)

const (
	userAgent    = "Mozilla/5.0 (compatible; tabwire/" + wire.Version + ")"
	maxRedirects = 20
	dialTimeout  = 10 * time.Second
	// textTimeout is how long a text body may keep coming before we take what there is.
	textTimeout = 8 * time.Second
)

var (
	errRedirectLoop = errors.New("redirect loop")
	errStalled      = errors.New("the body stalled")
)

type proxyKey struct{}

// transport is shared for its idle connections. The proxy is the client's own, since the host's environment is Chrome's.
var transport = &http.Transport{
	Proxy: func(request *http.Request) (*url.URL, error) {
		return request.Context().Value(proxyKey{}).(*httpproxy.Config).ProxyFunc()(request.URL)
	},
	DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
	TLSHandshakeTimeout: 10 * time.Second,
	IdleConnTimeout:     30 * time.Second,
	ForceAttemptHTTP2:   true,
}

// RoundTrip makes the Client an http.RoundTripper that goes through the caller's proxy.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	return transport.RoundTrip(request.WithContext(context.WithValue(request.Context(), proxyKey{}, c.proxy())))
}

// Direct requests a URL with Go's own client, and none of the browser's cookies.
func (c *Client) Direct(ctx context.Context, request Request) (*Page, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	method := http.MethodGet
	if request.Body != nil {
		method = http.MethodPost
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, fault.New(fault.BadInput, "cannot request that URL: %v", errors.Unwrap(err))
	}
	if address.HasHiddenPart(outgoing.URL) {
		return nil, fault.New(fault.BadInput, "this URL was shown with a secret hidden, and would not work; use the URL that led to it")
	}
	outgoing.Header = http.Header{"Accept": {acceptPages}, "User-Agent": {userAgent}}
	for name, value := range request.Header {
		outgoing.Header.Set(name, value)
	}
	// Some sites set a cookie and redirect to themselves. The jar lasts for this one request.
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	client := http.Client{Transport: &fence{c, request.From}, Jar: jar, CheckRedirect: request.checkRedirect}
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, explain(ctx, outgoing.URL, err)
	}
	defer response.Body.Close()

	page := &Page{URL: response.Request.URL.String(), Status: response.StatusCode, Header: response.Header, Route: HTTP}
	switch family, subtype, _ := strings.Cut(page.MediaType(), "/"); {
	case request.AsFile:
	case family == "audio" || family == "video" || family == "font":
		if subtype != "mp2t" { // which many servers take a TypeScript file for
			return page, nil
		}
	case family == "text":
		defer time.AfterFunc(textTimeout, func() { cancel(errStalled) }).Stop()
	}
	err = page.readBody(response.Body, response.ContentLength, withoutQuery(response.Request.URL), request.AsFile)
	page.Unfinished = errors.Is(context.Cause(ctx), errStalled)
	page.Broken = request.TakeBroken && err != nil && len(page.Body) > 0 && ctx.Err() == nil && !fault.Is(err, fault.TooLarge)
	if err != nil && !page.Unfinished && !page.Broken {
		return nil, explain(ctx, outgoing.URL, err)
	}
	return page, nil
}

func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case r.NoRedirect:
		return http.ErrUseLastResponse
	case len(via) >= maxRedirects:
		return errRedirectLoop
	case r.mayFollow != nil:
		return r.mayFollow(next)
	default:
		return nil
	}
}

func (c *Client) proxy() *httpproxy.Config {
	value := func(name string) string { return cmp.Or(c.Env[name], c.Env[strings.ToLower(name)]) }
	return &httpproxy.Config{HTTPProxy: value("HTTP_PROXY"), HTTPSProxy: value("HTTPS_PROXY"), NoProxy: value("NO_PROXY")}
}

// readBody fills in the body, and refuses one past its limit before reading it where the size is declared.
func (p *Page) readBody(body io.Reader, declared int64, name string, asFile bool) error {
	buffered := bufio.NewReader(body)
	limit, advice := int64(MaxBytes), "download it and read a part"
	if asFile {
		limit, advice = MaxFileBytes, "use curl, or `download` on a link to it"
	} else if start, _ := buffered.Peek(5); string(start) == "%PDF-" || archive.Is(start) || p.MediaType() == "application/pdf" {
		limit = pdf.MaxBytes
	}
	var err error
	if declared <= limit {
		p.Body, err = io.ReadAll(io.LimitReader(buffered, limit+1))
	}
	if max(declared, int64(len(p.Body))) > limit {
		return fault.New(fault.TooLarge, "%s (%s) is over the limit of %d MB; %s",
			name, text.UntrustedInline(name, text.Clip(cmp.Or(p.MediaType(), "no type"), 100)), limit>>20, advice)
	}
	return err
}

// withoutQuery names a URL in a message. A query may hold an API key.
func withoutQuery(link *url.URL) string {
	return address.Short(link.Scheme + "://" + link.Host + link.EscapedPath())
}

func explain(ctx context.Context, link *url.URL, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if fault.Is(err, fault.TooLarge) || fault.Is(err, fault.Denied) {
		return err
	}
	code, words := fault.Network, "the connection failed; check the address, or try again"
	dial, _ := errors.AsType[*net.OpError](err)
	switch {
	case dial != nil && dial.Op == "proxyconnect":
		words = "the proxy did not connect; check HTTPS_PROXY and HTTP_PROXY"
	case isA[*net.DNSError](err):
		words = "the host name was not found; check its spelling"
	case errors.Is(err, syscall.ECONNREFUSED):
		words = "the connection was refused; check that the server is running on that port"
	case isA[*tls.CertificateVerificationError](err):
		words = "its TLS certificate is not trusted"
	case errors.Is(err, http.ErrSchemeMismatch) || isA[tls.RecordHeaderError](err):
		words = "the TLS handshake failed; if the server speaks plain HTTP, use http://"
	case errors.Is(err, errRedirectLoop):
		words = "it redirects in a loop; the site may need a browser and a sign-in"
	case dial != nil && dial.Timeout():
		code, words = fault.Timeout, "the server did not answer in time; try again later"
	}
	cause := text.Clip(err.Error(), 300)
	// Errors that do not come from the socket quote the server: its status line, a header or a certificate's names.
	if dial == nil && !errors.Is(err, errRedirectLoop) {
		cause = text.UntrustedInline(link.String(), cause)
	}
	return fault.New(code, "could not load %s: %s (%s)", withoutQuery(link), words, cause)
}

func isA[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
