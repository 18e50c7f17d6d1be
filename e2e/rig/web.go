package rig

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// UnknownHost is a name that the browser cannot resolve.
const UnknownHost = "nowhere.invalid"

// Web stands in for the internet: the browser finds every host name at its loopback port.
type Web struct {
	server *httptest.Server
	sites  sync.Map // host name to http.Handler
}

func newWeb() *Web {
	web := &Web{}
	web.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if site, ok := web.sites.Load(r.Host); ok {
			site.(http.Handler).ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	web.server.Config.ErrorLog = log.New(io.Discard, "", 0) // browsers drop connections all the time
	web.server.StartTLS()
	return web
}

// Serve answers https://host until the next Serve of that host, and returns that origin.
func (w *Web) Serve(host string, site http.Handler) string {
	w.sites.Store(host, site)
	return "https://" + host
}

// Site answers https://host for the length of a test, and returns that origin.
func (w *Web) Site(t testing.TB, host string, site http.Handler) string {
	t.Cleanup(func() { w.sites.Delete(host) })
	return w.Serve(host, site)
}

// Flags make a Chromium find this web, trust it, and reach nothing else but loopback.
func (w *Web) Flags() []string {
	pin := sha256.Sum256(w.server.Certificate().RawSubjectPublicKeyInfo)
	return []string{
		fmt.Sprintf("--host-resolver-rules=MAP %s ~NOTFOUND, MAP *:443 %s, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
			UnknownHost, w.server.Listener.Addr()),
		"--ignore-certificate-errors-spki-list=" + base64.StdEncoding.EncodeToString(pin[:]),
		"--no-proxy-server", "--disable-quic",
	}
}

// Loopback serves a site on 127.0.0.1 for the length of a test, and returns its origin.
func Loopback(t testing.TB, site http.Handler) string {
	server := httptest.NewUnstartedServer(site)
	// Chrome sends a request again when its connection is cut, and Close would wait for a handler that stalls it.
	serving, end := context.WithCancel(context.Background())
	server.Config.BaseContext = func(net.Listener) context.Context { return serving }
	server.Start()
	t.Cleanup(func() {
		end()
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// HTML answers with a page.
func HTML(page string) http.HandlerFunc {
	return Reply(http.StatusOK, "text/html; charset=utf-8", page)
}

// Reply answers with a status, a type and a body.
func Reply(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // the browser may have gone
	}
}

// Paths is a site that has a handler for each path.
type Paths map[string]http.HandlerFunc

func (p Paths) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler, ok := p[r.URL.Path]; ok {
		handler(w, r)
	} else {
		http.NotFound(w, r)
	}
}
