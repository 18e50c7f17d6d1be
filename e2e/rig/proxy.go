package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"
)

// proxy leads Firefox, which has no rules for its resolver, to a Web. It reaches nothing else.
type proxy struct {
	tunnels, sites *httptest.Server
	// authority signs a certificate for each name that is asked for.
	authority *x509.Certificate
}

func newProxy(web *Web) (*proxy, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	root := &x509.Certificate{
		Subject: pkix.Name{CommonName: "tabwire's tests"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	signed, err := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	if err != nil {
		return nil, err
	}
	p := &proxy{sites: httptest.NewUnstartedServer(web.server.Config.Handler)}
	if p.authority, err = x509.ParseCertificate(signed); err != nil {
		return nil, err
	}
	p.sites.Config.ErrorLog = web.server.Config.ErrorLog
	p.sites.TLS = &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "a site"}, DNSNames: []string{hello.ServerName}, NotBefore: from, NotAfter: until}
		signed, err := x509.CreateCertificate(rand.Reader, leaf, p.authority, key.Public(), key)
		return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
	}}
	p.sites.StartTLS()
	p.tunnels = httptest.NewServer(http.HandlerFunc(p.tunnel))
	return p, nil
}

func (p *proxy) port() int { return p.tunnels.Listener.Addr().(*net.TCPAddr).Port }

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || !strings.HasSuffix(r.Host, ":443") {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	site, err := net.Dial("tcp", p.sites.Listener.Addr().String())
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	browser, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	// Either side may hang up at any time.
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer site.Close()
		_, _ = io.Copy(site, browser)
	}()
	_, _ = io.Copy(browser, site)
}

func (p *proxy) close() {
	p.tunnels.Close()
	p.sites.CloseClientConnections()
	p.sites.Close()
}
