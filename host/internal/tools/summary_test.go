package tools

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/summary"
)

func TestAnEndpointIsReachedThroughTheCallersProxy(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"`+r.Host+`"}}]}`)
	}))
	defer proxy.Close()
	env := map[string]string{"HTTP_PROXY": proxy.URL, "TABWIRE_SUMMARY_BASE_URL": "http://model.test/v1", "TABWIRE_SUMMARY_MODEL": "small"}
	session, err := NewServices(home.Dir(t.TempDir())).NewSession(&wire.ClientHello{Env: env}, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	summarizer, err := session.Summarizer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if digest, err := summarizer.Page(t.Context(), summary.Page{Markdown: "Text."}); err != nil || digest.Text != "model.test" {
		t.Errorf("got %+v, %v", digest, err)
	}
}
