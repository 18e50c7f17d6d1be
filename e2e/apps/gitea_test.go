//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestGiteaFilesAnIssueWithALabelAndAnAssignee(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"README.md": "A shop.\n"})
	r.addLabels("bug", "bug in the docs", "feature")
	a := g.signedIn(t)
	a.OK("open", r.URL+"/issues/new")

	a.OK("form", "Title=The total is wrong", "Leave a comment=It leaves out the tax.")
	// These lists show their choices outside themselves, so only the API can confirm them.
	a.OK("select", "Labels", "bug")
	a.OK("select", "Assignees", colleague)
	a.OK("click", "Create Issue")
	a.OK("wait", "--url", "/issues/1")

	var issues []issue
	r.call(http.MethodGet, "/issues", nil, &issues)
	if len(issues) != 1 {
		t.Fatalf("the issues are %+v", issues)
	}
	filed := issues[0]
	got := fmt.Sprintf("%s|%s|%s|%s", filed.Title, filed.Body, filed.Labels, filed.Assignees)
	if want := "The total is wrong|It leaves out the tax.|[{bug}]|[{colleague}]"; got != want {
		t.Errorf("the issue is %s, want %s", got, want)
	}
}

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

func TestGiteaCommitsPythonWithItsIndentation(t *testing.T) {
	g := sharedGitea(t)
	before := strings.Repeat("def old():\n    return 1\n\n\n", 100) + "old()\n"
	r := g.newRepo(t, map[string]string{"cart.py": before})
	a := g.signedIn(t)
	a.OK("open", r.URL+"/_edit/main/cart.py")
	a.OK("wait", "Editor content")
	sameText(t, "the editor", a.OK("get", "value", "Editor content")+"\n", before)
	a.Says("draws only the lines in view", "read")

	const program = `class Cart:
    def total(self, prices):
        if not prices:
            return {
                "sum": (0, "€"),
            }

        return sum(prices)
`
	const added = "\n\nif __name__ == '__main__':\n    print(Cart().total([1]))\n"
	a.Says("✓", "fill", "Editor content", program)
	a.Says("✓", "type", "Editor content", added)
	a.OK("fill", "Update cart.py", "Add up the cart")
	a.OK("find", "role", "button", "click", "--name", "Commit Changes")
	a.OK("wait", "--url", "/src/branch/main/cart.py")

	sameText(t, "the committed file", r.file("cart.py"), program+added)
	var commits []struct{ Commit struct{ Message string } }
	r.call(http.MethodGet, "/commits", nil, &commits)
	if len(commits) != 2 || commits[0].Commit.Message != "Add up the cart\n" {
		t.Errorf("the commits are %q", commits)
	}
}

// A form sends its line ends as CR LF.
func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
