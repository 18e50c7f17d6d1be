//go:build apps

package apps

import (
	"encoding/json"
	"fmt"
	"testing"

	"tabwire/e2e/pgdocs"
	"tabwire/e2e/rig"
)

func TestQuestionsAboutPostgreSQLsManual(t *testing.T) {
	site, err := pgdocs.Site()
	if err != nil {
		t.Fatal(err)
	}
	chrome, front := rig.Shared(t), rig.Loopback(t, site)+"/docs/index.html"
	answered := 0
	for i, question := range pgdocs.Questions {
		// A session for each, so that none gains from the pages read for another.
		printed := chrome.OK(t, "read", front, "--site", "--find", question.Text, "--json", "--session", fmt.Sprint("manual-", i))
		var answer struct {
			Passages                  []pgdocs.Passage
			PagesRead, PagesUnread    int
			PagesFailed, LinksSkipped int
		}
		if err := json.Unmarshal([]byte(printed), &answer); err != nil {
			t.Fatal(err)
		}
		// Dozens of its pages are named after DELETE, DROP and RESET.
		if answer.PagesRead+answer.PagesUnread < 1000 || answer.PagesFailed+answer.LinksSkipped > 0 {
			t.Errorf("%s\n%d pages were read, %d were not, %d failed and %d were held back", question.Text, answer.PagesRead, answer.PagesUnread, answer.PagesFailed, answer.LinksSkipped)
		}
		if question.IsAnswered(answer.Passages) {
			answered++
		} else {
			t.Logf("not answered: %s", question.Text)
		}
	}
	if answered < 8 {
		t.Errorf("%d of %d questions were answered, want 8", answered, len(pgdocs.Questions))
	}
}
