package develop

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/websocket"

	"tabwire/e2e/rig"
)

// echo answers each text with itself, and "binary" with four bytes.
var echo = websocket.Handler(func(socket *websocket.Conn) {
	for text := ""; websocket.Message.Receive(socket, &text) == nil; {
		var answer any = text
		if text == "binary" {
			answer = []byte{1, 2, 3, 4}
		}
		_ = websocket.Message.Send(socket, answer) // the page may have gone
	}
}).ServeHTTP

// events sends each piece by itself, and then keeps the stream open unless the query says "end".
func events(pieces ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, piece := range pieces {
			_, _ = io.WriteString(w, piece)
			w.(http.Flusher).Flush()
		}
		if !r.URL.Query().Has("end") {
			<-r.Context().Done()
		}
	}
}

// stream waits until the listing of the one request with that address ends so, and returns its id.
func (a *agent) stream(address, ending string) (id string) {
	a.Helper()
	rig.Eventually(a.T, address+" has "+ending, func() bool {
		line := a.OK("network", "requests", "--filter", address)
		id, _, _ = strings.Cut(line, " ")
		return strings.HasSuffix(line, ending)
	})
	return id
}

func TestWebSocketMessagesAreListedMaskedAndBounded(t *testing.T) {
	t.Parallel()
	a := onSite(t, rig.Paths{"/live": echo, "/": page(`<script>
		var socket = new WebSocket("/live?token=x7Kq9Vb2mZp41", "aB3dE5gH7jK9mN1p")
		socket.onopen = () => ['42["login",{"password":"hunter2","room":"tea"}]', JSON.stringify([JSON.stringify({ token: "hunter3" })]),
			"CONNECT\npasscode:hunter4\nhost:shop", "binary", "x".repeat(9000)].forEach((text) => socket.send(text))
		new WebSocket("/missing")</script>`)})
	id := a.stream("/live", "(WebSocket) 101, 10 messages, open")
	out := a.OK("network", "request", id)
	rig.Contains(t, out, `sent: 42["login",{"password":"[hidden]","room":"tea"}]`, `received: 42["login"`, "host:shop",
		"received 4 bytes of binary data", "… [9000 characters]")
	rig.Lacks(t, out+a.OK("--json", "network", "request", id), "hunter", "x7Kq9", "aB3dE5")
	rig.Eventually(t, "the refused socket is listed", func() bool {
		return strings.Contains(a.OK("network", "requests", "--status", "failed", "--type", "websocket"), "/missing")
	})

	a.OK("network", "requests", "--clear")
	a.OK("eval", `for (let i = 1; i <= 150; i++) socket.send("number " + i)`)
	a.stream("/live", "300 messages, open")
	rig.Contains(t, a.OK("network", "request", id), "received: number 150", "Older messages that were dropped: 100.")
	a.OK("eval", "socket.close()")
	a.stream("/live", "closed")
}

func TestEventStreamsAreListedWhileTheyRun(t *testing.T) {
	t.Parallel()
	feed := events(": hello\n\nevent: price\nid: 7\ndata: {\"secret\":\"hunter2\",", "\"n\":1}\n\ndata: caf\xc3", "\xa9\r\ndata: two\r\n\r\n")
	a := onSite(t, rig.Paths{"/source": feed, "/fetched": feed, "/short": feed, "/": page(`<script>
		new EventSource("/source")
		for (const path of ["/fetched", "/short?end"]) fetch(path, { method: "POST" }).then(({ body }) => body.pipeTo(new WritableStream()))</script>`)})
	for address, state := range map[string]string{"/source": "open", "/fetched": "open", "/short": "closed"} {
		id := a.stream(address, "200, 2 messages, "+state)
		rig.Contains(t, a.OK("network", "request", id), `received event=price id=7: {"secret":"[hidden]","n":1}`, ": café\n    two")
		rig.Lacks(t, a.OK("--json", "network", "request", id), "hunter2")
	}
}

func TestMessagesNeedTheGrantForBodies(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.chrome.Site(t, "feed.test", rig.Paths{"/live": echo})
	a.OK("open", a.chrome.Site(t, "ticker.test", page(`<p>Prices<script>
		const socket = new WebSocket("wss://feed.test/live"); socket.onopen = () => socket.send("quote")</script>`)))
	id := a.stream("/live", "2 messages, open")
	rig.Lacks(t, a.OK("--json", "network", "requests"), "quote")
	for _, site := range []string{"ticker.test", "feed.test"} {
		a.Fails("needs_approval", site, "network", "request", id)
		a.chrome.Grant(t, "script", site)
	}
	a.Says("received: quote", "network", "request", id)
}
