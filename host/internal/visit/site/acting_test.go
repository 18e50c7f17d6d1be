package site

import (
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"tabwire/host/internal/fetch"
)

// follows reports whether a search under /docs/ would request the first address that the markup links to.
func follows(t *testing.T, markup string) bool {
	t.Helper()
	const start = "https://app.test/docs/"
	x := newIndex(scopeOf(parse(t, start)))
	links, _ := x.scope.sift(linksOf(&fetch.Page{URL: start, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(markup)}))
	if x.add(links, 1); len(x.entries) == 0 {
		t.Fatalf("%s has no link under the address", markup)
	}
	return x.mayRead(x.entries[0])
}

func parse(t *testing.T, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// markupOf reads a line that is markup, or else an address and the text of its link.
func markupOf(line string) string {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "<") {
		return line
	}
	address, label, _ := strings.Cut(line, " ")
	return `<a href="` + address + `">` + label + "</a>"
}

func TestLinksThatActAreNotFollowed(t *testing.T) {
	for line := range strings.Lines(`logout Bye
		logout.html Bye
		log_out/ Bye
		users/sign_out Bye
		Account/LogOff Bye
		signout.php Bye
		%6Cogout Bye
		logout <code>exit</code>
		logout How to leave
		#/logout Bye
		u/7 Sign out
		u/7 Log out (ada)
		u/7 Sign out of Acme Docs
		u/7 Sign out ada@example.com
		bye.html Log out
		bye.html LOGOUT
		bye.html Sign out of Acme
		u/7 Abmelden
		u/7 Se déconnecter
		u/7 Cerrar sesión
		u/7 Выйти
		u/7 ログアウト
		u/7 退出登录
		u/7 로그아웃
		d%C3%A9connexion Au revoir
		items/7/delete Tidy
		items/7/delete.html Tidy
		items/delete/7 Tidy
		items/delete-7 Tidy
		items/7/delete 1. Meeting notes
		items/anchor/delete Tidy
		items/anchor/delete Meeting notes
		items/anchor/delete DELETE
		items/anchor/delete <code>x</code>
		items/anchor/delete Delete notes.txt
		items/7/archive Tidy
		items/7/close Done
		delete.php?id=3 Tidy
		delete.html?id=3 Tidy
		deleteuser.php Tidy
		deleteAccount Tidy
		delete-account Danger
		delete-account.html Delete account
		close-account Danger
		account/delete Danger
		account/delete.html Danger
		account/close Danger
		cache/clear Speed up
		notifications/mark-all-read Tidy
		unsubscribe Fewer mails
		unsubscribe.html Unsubscribe
		unsubscribe.html Fewer mails
		repo/star 12
		eintrag/7/l%C3%B6schen Weg
		page?action=purge Refresh
		page?do=anything Go
		tides?do=anything Reading tides
		page?delete=3 Tidy
		page?logout Bye
		page?add-to-cart=3 Get it
		index.php?title=Special:UserLogout Bye
		index.php?r=site/logout Bye
		page?_wpnonce=1a2b3c4d5e Go
		page?csrf_token=x Go
		page?sesskey=abc Go
		page?k=Zx81kLq0Pw7Ty6Bn3Vc9aa Go
		x/7 Delete
		x/7 Delete this page
		x/7 Delete report.pdf
		x/7 Delete this command
		x/7 Seite löschen
		x/7 Supprimer
		x/7 削除
		x/7 Approve
		x/7 Mark as read
		x/7#top Delete
		x.html Delete my account
		x.html Click here to unsubscribe
		<a href="x/7" data-method="delete">Tidy</a>
		<a href="x/7" data-turbo-method="post">Tidy</a>
		<a href="x/7" hx-delete="x/7">Tidy</a>
		<a href="x/7" rel="noopener nofollow">Tidy</a>
		<a href="x/7" onclick="return confirm('Sure?')">Tidy</a>
		<a href="x/7" data-confirm="Sure?">Tidy</a> <a href="x/7">Seven</a>
		<a href="x/7" aria-label="Delete"><svg></svg></a>
		<a href="x/7"><img alt="Sign out"></a>
		<a href="x/7"><i class="fa fa-trash"></i></a>
		<a href="x/7"><img src="i.png"></a> <a href="x/7">Remove</a>
		<a href="x/7">Ada</a> <a href="x/7">Sign out</a>
		<iframe src="logout"></iframe>`) {
		if follows(t, markupOf(line)) {
			t.Errorf("followed %s", strings.TrimSpace(line))
		}
	}
}

func TestPagesAboutActionsAreFollowed(t *testing.T) {
	for line := range strings.Lines(`sql-delete.html DELETE
		sql-delete.html Delete
		sql-delete.html Next
		sql-delete DELETE
		dml-delete.html 6.3. Deleting Data
		sql-droptable.html DROP TABLE
		sql-reset.html RESET
		lang_delete.html DELETE
		delete.html DELETE
		delete.html 15.2.2 DELETE Statement
		delete.md Delete
		git-reset.html git-reset(1)
		git-reset git-reset[1]
		os.html#os.remove remove() (in module os)
		function.unlink.php unlink
		Operators/delete <code>delete</code>
		commands/unsubscribe/ <code>UNSUBSCRIBE</code>
		guides/delete-a-branch Delete a branch
		guides/deleting-files Deleting files
		guides/remove-users How to remove users
		guides/logout-flow.html The logout flow
		branches#delete Delete a branch
		install Install
		start Get started
		deploy/ Deploy
		archive/2024 2024
		archive?page=2 Older
		15/release-notes Release notes
		presets Presets
		dnd Drag and drop
		17.html Delete a branch
		removed-features Removed features
		cancellation-policy Cancellation policy
		tokens Access tokens
		index.php?title=Tides&action=view Tides
		view?id=7 Tides
		wiki?action=_pages Pages
		list?pageToken=abc Next
		page?utm_source=unsubscribe Tides
		hc/articles/360001234567-Tides Tides
		<a href="x/7" data-method="delete">Delete</a> <a href="x/7">Seven</a>
		<a href="x/7" data-method="get">Seven</a>`) {
		if !follows(t, markupOf(line)) {
			t.Errorf("did not follow %s", strings.TrimSpace(line))
		}
	}
}

func TestASitemapVouchesOnlyForWhatIsInDoubt(t *testing.T) {
	s := scopeOf(parse(t, "https://app.test/docs/"))
	for path, want := range map[string]verdict{
		"api/delete": safe, "cli/restart/": safe, "logout": acts, "items/7/delete": acts, "mail?token=a1b2": acts,
		"delete-account": doubtful, "account/delete": doubtful, "unsubscribe": doubtful,
	} {
		if got := s.judge(link{url: resolve(s.root, path), isListed: true}); got != want {
			t.Errorf("%s is judged %d, want %d", path, got, want)
		}
	}
}

func TestScope(t *testing.T) {
	for _, start := range []string{"/docs", "/docs/", "/docs/index.html", "/docs/intro.html", "/docs/llms.txt"} {
		s := scopeOf(parse(t, "https://app.test"+start))
		for address, want := range map[string]bool{
			"/docs": true, "/docs/a/b": true, "http://www.APP.test:80/docs/a": true,
			"/": false, "/docs-old/a": false, "/docs/../admin": false, "/docs/%2e%2e/admin": false, "/docs/..%2fadmin": false, `/docs/..\admin`: false,
			"/docs/..;/admin": false, "//app.test:8443/docs/a": false, "//app.test.evil.test/docs/a": false, "//ada@app.test/docs/a": false, "ftp://app.test/docs/a": false,
		} {
			if s.holds(resolve(s.root, address)) != want {
				t.Errorf("under %s, holding %s should be %t", start, address, want)
			}
		}
	}
}

func TestSpellingsOfOnePageShareAKey(t *testing.T) {
	s := scopeOf(parse(t, "https://app.test/"))
	key := func(address string) string { return keyOf(s.clean(resolve(s.root, address))) }
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		address := pick("", "http://app.test", "//www.app.test:443") + pick("/a", "/%61", "/b/../a") + pick("", "/", "/index.html", ".md") +
			pick("?x=1&y=2", "?y=2&x=1", "?utm_medium=m&x=1&y=2&sort=asc") + pick("", "#part", "#:~:text=a")
		if key(address) != key("/a?x=1&y=2") {
			t.Errorf("%s has the key %s", address, key(address))
		}
	}
	for _, other := range []string{"/A?x=1&y=2", "/a?x=2&y=2", "/a", "/a?x=1&y=2&order=17", "/a?x=1&y=2#/route"} {
		if key(other) == key("/a?x=1&y=2") {
			t.Errorf("%s is taken for the same page", other)
		}
	}
}

func TestAnIndexStopsGrowing(t *testing.T) {
	x := newIndex(scopeOf(parse(t, "https://app.test/")))
	x.keep(x.entryFor(x.scope.root, 0), &content{markdown: strings.Repeat("a", maxIndexBytes)})
	if x.entryFor(resolve(x.scope.root, "more"), 1) != nil || !x.isListCut {
		t.Error("a full index took another address, or did not note its loss")
	}
}
