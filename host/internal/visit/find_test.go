package visit

import (
	"strings"
	"testing"

	"tabwire/host/internal/document/reader"
)

func TestFindSearchesWhatReaderModeDropped(t *testing.T) {
	page := "<main><h1>Ferry</h1><p>" + strings.Repeat("The ferry leaves from the north quay on every day of the week. ", 10) + "</p></main>" +
		"<aside><p>" + strings.Repeat("Bicycles go on the ferry for nothing, when there is room on deck. ", 10) + "</p></aside>"
	document := &Document{}
	if err := document.fromHTML(t.Context(), page, reader.Options{}, true); err != nil {
		t.Fatal(err)
	}
	if notes := strings.Join(document.Notes, " "); strings.Contains(document.Markdown, "Bicycles") || !strings.Contains(notes, "130 words") || !strings.Contains(notes, wholeOption) {
		t.Errorf("got %q with the notes %q", document.Markdown, notes)
	}
	for query, want := range map[string][2]string{
		"bicycle":        {"Bicycles", "outside the main content"},
		"ferry bicycles": {"Bicycles", "outside the main content"},
		"ferry quays":    {"north quay", "Read around one"},
		"zeppelin":       {"", "Nothing in the page's"},
	} {
		got, err := View{Find: query}.Of(document)
		if err != nil || !strings.Contains(got.Shown, want[0]) || !strings.Contains(got.Advice, want[1]) {
			t.Errorf("%s: got %+v, %v", query, got, err)
		}
	}
}
