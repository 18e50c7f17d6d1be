//go:build apps

package apps

import (
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestGiteaTakesAComment(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	r.addIssue("The total is wrong", "It leaves out the tax.")
	a := g.signedIn(t)
	a.OK("open", r.URL+"/issues/1")

	const comment = "To see it:\n\n- add \"tea\" & <milk>\n  - twice\n- pay 5 €"
	a.Says("✓", "fill", "Leave a comment", comment)
	a.OK("find", "role", "button", "click", "--name", "Comment", "--exact")
	var comments []struct{ Body string }
	rig.Eventually(t, "the issue has a comment", func() bool {
		r.call(http.MethodGet, "/issues/1/comments", nil, &comments)
		return len(comments) > 0
	})
	if len(comments) != 1 || withUnixLines(comments[0].Body) != comment {
		t.Errorf("the comments are %q", comments)
	}
}

// A form sends its line ends as CR LF.
func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
