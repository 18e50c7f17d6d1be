package visit

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"tabwire/bridge/home"
	"tabwire/host/internal/fetch"
)

func TestAHostThatNeededATabIsStillReadWithoutABrowser(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Words.") }))
	defer site.Close()
	job := NewJob(home.Dir(t.TempDir()))
	job.needsTab.Add(site.Listener.Addr().String(), struct{}{})
	if document, err := job.Load(t.Context(), &fetch.Client{}, Request{Target: site.URL}); err != nil || document.Markdown != "Words." {
		t.Errorf("got %+v, %v", document, err)
	}
}
