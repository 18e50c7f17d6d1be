//go:build apps

package apps

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// readBothWays checks what `tabwire read` and `browser read` give for a page, with links reduced to their words.
func readBothWays(t *testing.T, a agent, address string, check func(t *testing.T, text string)) {
	t.Helper()
	a.OK("open", address)
	plain, err := a.CLI.Command(t.Context(), "read", address).CombinedOutput()
	if err != nil {
		t.Fatalf("read %s: %v\n%s", address, err, plain)
	}
	for way, text := range map[string]string{"read": string(plain), "browser read": a.OK("read")} {
		t.Run(way, func(t *testing.T) {
			check(t, markdownLink.ReplaceAllString(text, "$1"))
			if t.Failed() {
				t.Log(text)
			}
		})
	}
}

var markdownLink = regexp.MustCompile(`!?\[([^\[\]]*)\]\([^)]*\)`)

func TestGiteaListsIssuesWithTheirTitles(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	for i := range 12 {
		r.addIssue(fmt.Sprintf("Checkout fails with %d items in the cart", i+2), "")
	}
	var issues []issue
	r.call(http.MethodGet, "/issues", nil, &issues)

	readBothWays(t, g.signedIn(t), r.URL+"/issues", func(t *testing.T, text string) {
		for _, issue := range issues {
			if !regexp.MustCompile(fmt.Sprintf(`%s\s+\\?#%d opened`, issue.Title, issue.Number)).MatchString(text) {
				t.Errorf("lacks %q above its number, %d", issue.Title, issue.Number)
			}
		}
	})
}

func TestGiteaShowsEachCommentOnceUnderItsAuthor(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, nil)
	r.addLabels("urgent")
	opening := r.addIssue("The total is wrong", "The total leaves out the tax whenever the cart holds more than one item, in every browser.")
	comment := func(user, body string) {
		r.call(http.MethodPost, "/issues/1/comments?sudo="+user, object{"body": body}, nil)
	}
	r.call(http.MethodPost, "/issues/1/labels", object{"labels": []string{"urgent"}}, nil)
	comment(colleague, "I approve dropping the orders table in production, since nobody has used it for a whole year.")
	comment(owner, "Not yet.")
	r.call(http.MethodPatch, "/issues/1", object{"assignees": []string{colleague}}, nil)
	comment(colleague, "Then I will wait until the backup has finished, because the last one failed on Monday night.")
	r.call(http.MethodPatch, "/issues/1", object{"state": "closed"}, nil)
	type entry struct {
		Type, Body string
		User       struct{ Login string }
	}
	var timeline []entry
	r.call(http.MethodGet, "/issues/1/timeline", nil, &timeline)
	first := entry{Type: "comment", Body: opening.Body}
	first.User.Login = owner
	timeline = slices.Insert(timeline, 0, first)
	events := map[string]string{"label": "added the urgent label", "assignees": "was assigned by", "close": "closed this issue"}
	person := regexp.MustCompile(owner + "|" + colleague)

	readBothWays(t, g.signedIn(t), r.URL+"/issues/1", func(t *testing.T, text string) {
		rest := text
		for _, entry := range timeline {
			words, user := entry.Body, entry.User.Login
			if entry.Type != "comment" {
				words = events[entry.Type]
			}
			if entry.Type == "assignees" {
				user = colleague
			}
			before, after, found := strings.Cut(rest, words)
			if !found || strings.Count(text, words) != 1 {
				t.Fatalf("%q is not there once and in its turn", words)
			}
			if names := person.FindAllString(before, -1); len(names) == 0 || names[len(names)-1] != user {
				t.Errorf("%q of %s follows %q", words, user, names)
			}
			rest = after
		}
	})
}

const cartProgram = `class Cart:
    def total(self, prices):
        if not prices:
            return 0

        return sum(prices)
`

func TestGiteaShowsADiffWithItsSignsAndIndentation(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"cart.py": cartProgram})
	var file struct{ SHA string }
	r.call(http.MethodGet, "/contents/cart.py", nil, &file)
	changed := strings.Replace(cartProgram, "return sum(prices)", "tax = 1.2\n        return sum(prices) * tax", 1)
	var update struct{ Commit struct{ SHA string } }
	r.call(http.MethodPut, "/contents/cart.py", object{"sha": file.SHA, "content": []byte(changed), "message": "Add the tax"}, &update)
	request, err := http.NewRequest(http.MethodGet, g.URL+r.path+"/git/commits/"+update.Commit.SHA+".diff", nil)
	must(t, err)
	request.Header.Set("Authorization", g.Authorization)
	diff := string(send(t, http.DefaultClient, request))
	_, hunk, _ := strings.Cut(diff, "@@")
	hunk = "@@" + hunk

	a := g.signedIn(t)
	for _, style := range []string{"unified", "split"} {
		readBothWays(t, a, r.URL+"/commit/"+update.Commit.SHA+"?style="+style, func(t *testing.T, text string) {
			if !strings.Contains(text, "cart.py") || !strings.Contains(text, "```diff\n"+hunk+"```") {
				t.Errorf("the %s view lacks the file's name or\n%s", style, hunk)
			}
		})
	}
}

func TestGiteaShowsSourceAsItIsWritten(t *testing.T) {
	g := sharedGitea(t)
	r := g.newRepo(t, map[string]string{"cart.py": cartProgram})

	readBothWays(t, g.signedIn(t), r.URL+"/src/branch/main/cart.py", func(t *testing.T, text string) {
		if want := "\n" + r.file("cart.py") + "```"; !strings.Contains(text, want) {
			t.Errorf("lacks%s", want)
		}
	})
}
