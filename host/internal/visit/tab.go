package visit

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/fetch"
)

// ReadTab takes the view of the page that an agent's own tab shows. The agent can act there, so only a challenge is a
// failure: a sign-in form or an error page is what it wants to see.
func (j *Job) ReadTab(ctx context.Context, page *fetch.Page, part Part, view View) (*Excerpt, error) {
	if err := ChallengeInTab(page); err != nil {
		return nil, err
	}
	part.searched = view.Find != ""
	document, err := part.finish(j.fromTab(ctx, page, part))
	if err != nil {
		return nil, err
	}
	if page.Status >= http.StatusBadRequest {
		document.Notes = append(document.Notes, fmt.Sprintf("This is an error page: the site answered HTTP %d.", page.Status))
	}
	document.notePartial(page, false)
	return j.show(ctx, document, view)
}

func (j *Job) fromTab(ctx context.Context, page *fetch.Page, part Part) (*Document, error) {
	if page.Extraction.GetRecord() == nil {
		return j.convert(ctx, page, part, "")
	}
	return fromRecord(page, "")
}

// ChallengeInTab returns the failure for a challenge in an agent's own tab, and nil for any other page.
func ChallengeInTab(page *fetch.Page) error {
	if page.Extraction.GetRecord() != nil {
		return nil
	}
	judged := examine(page).judged()
	if page.Extraction.GetOutcome() != wire.Outcome_OUTCOME_CHALLENGE && !judged.IsChallenge() {
		return nil
	}
	return challengeFault(judged.URL, `the tab stays open, so to let the user pass the check, run handover "pass the check"`)
}

// WallInTab returns the failure for a page that stands in front of the address that a tab was at, or nil.
func WallInTab(asked string, page *fetch.Page) error {
	before, err := url.Parse(asked)
	if err != nil {
		return ChallengeInTab(page)
	}
	return wallFault(before, examine(page))
}

func challengeFault(at *url.URL, advice string) error {
	return fault.New(fault.Blocked, "%s answered with a challenge to prove that you are human; %s", at.Host, advice)
}
