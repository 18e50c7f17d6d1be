package visit

import (
	"fmt"
	"net/url"
	"testing"
)

func TestOnlyGooglesEditorsAreExported(t *testing.T) {
	const google = "https://docs.google.com"
	for typed, want := range map[string]string{
		google + "/document/d/1aB_c-3456789/edit?usp=sharing#heading=h.1": google + "/document/d/1aB_c-3456789/export?format=docx",
		google + "/spreadsheets/u/1/d/1aB_c-3456789/?resourcekey=k":       google + "/spreadsheets/u/1/d/1aB_c-3456789/export?format=xlsx&resourcekey=k",
		google + "/presentation/d/1aB_c-3456789":                          google + "/presentation/d/1aB_c-3456789/export?format=pptx",
		google + "/document/d/e/2PACX-3456789/pub":                        "<nil>",
		google + "/spreadsheets/d/1aB_c-3456789/export?format=csv":        "<nil>",
		"https://docs.test/document/d/1aB_c-3456789/edit":                 "<nil>",
	} {
		editor, _ := url.Parse(typed)
		if got := fmt.Sprint(exportOf(editor)); got != want {
			t.Errorf("%s gives %s, want %s", typed, got, want)
		}
	}
}
