package site

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestPagesAreFoundByEveryMeansAndReadOnce(t *testing.T) {
	onBothRoutes(t, func(t *testing.T, cli *rig.CLI) {
		site := &logged{Handler: rig.Paths{
			"/docs": redirect("/docs/"),
			"/docs/": page("Handbook", "Welcome.", "fees/ Fees", "fees/index.html#day Day", "fees/?utm_source=menu Prices", "old Old fees", "copy Copy",
				"/blog/ Blog", "/docs-old/ Before", "away Away", "gone Gone", "chart.png Chart", "private/a Private"),
			"/docs/fees/":    page("Fees", "A night costs twelve crowns.", "../deep Deeper"),
			"/docs/deep":     page("Depths", "The basin is four fathoms."),
			"/docs/copy":     page("Depths", "The basin is four fathoms."),
			"/docs/old":      redirect("/docs/moved"),
			"/docs/moved":    page("Moved", "Cranes lift nine tons."),
			"/docs/away":     redirect("/blog/"),
			"/docs/tides.md": rig.Reply(200, "text/markdown", "# Tides\n\nSprings reach five metres. See [ice](ice.md)."),
			"/docs/ice.md":   rig.Reply(200, "text/markdown", "# Ice\n\nIt forms in January."),
			"/docs/orphan":   page("Fuel", "Diesel is sold at the north pontoon."),
			"/llms.txt":      rig.Reply(200, "text/plain", "# Harbour\n\n- [Tides](/docs/tides.md): heights\n- [News](/blog/)"),
			"/docs/llms.txt": page("Not found", "A page in place of a 404.", "/docs/decoy Decoy"),
			"/robots.txt":    rig.Reply(200, "text/plain", "User-agent: *\nDisallow: /docs/private/\nSitemap: /maps/all.xml"),
			"/maps/all.xml":  rig.Reply(200, "text/xml", "<sitemapindex><sitemap><loc>/maps/all.xml</loc></sitemap><sitemap><loc>/maps/1.xml.gz</loc></sitemap></sitemapindex>"),
			"/maps/1.xml.gz": func(w http.ResponseWriter, r *http.Request) {
				var packed bytes.Buffer
				packer := gzip.NewWriter(&packed)
				fmt.Fprintf(packer, "\ufeff<?xml version='1.0'?><urlset><url><loc>\n http://%s/docs/orphan </loc></url><url><loc>http://%[1]s/blog/</loc></url></urlset>", r.Host)
				packer.Close()
				rig.Reply(200, "application/gzip", packed.String())(w, r)
			},
		}}
		origin := rig.Loopback(t, site)
		got := search(t, cli, origin+"/docs", "--outline")
		rig.Contains(t, got.Text, "- Fees "+origin+"/docs/fees/\n", "- Depths ", "- Moved ", "- Tides ", "- Ice ", "- Fuel ", "Read 7 of the 9 pages",
			"2 pages failed (HTTP 404: 1; redirects out of the address: 1)", "/docs/gone (HTTP 404)", "1 page was left alone, as robots.txt asks")
		for part, want := range map[string]int{"/fees": 1, "/blog": 0, "/docs-old": 0, "chart": 0, "private": 0, "decoy": 0, "all.xml": 1} {
			if site.count(part) != want {
				t.Errorf("%s was requested %d times, want %d", part, site.count(part), want)
			}
		}

		best := search(t, cli, origin+"/docs", "--find", "where can I buy diesel?").Passages[0]
		rig.Contains(t, cli.Read(t, best.URL, "--offset", strconv.Itoa(best.Offset)).Markdown, best.Text, "north pontoon")
		missed := search(t, cli, origin+"/docs", "--find", "zeppelin").Text
		rig.Contains(t, missed, "read only in part")
		rig.Lacks(t, missed, "Nothing")
	})
}

func TestAPartialPageLeavesTheSearchIncomplete(t *testing.T) {
	site := rig.Loopback(t, rig.Paths{
		"/range/":  page("Harbour", "Welcome.", "a Fees"),
		"/range/a": rig.Reply(http.StatusPartialContent, "text/html", "<title>Fees</title><p>A night costs twelve crowns.</p>"),
		"/packed/": page("Harbour", "Welcome.", "a Fees"),
		"/packed/a": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			fmt.Fprint(packer, "<title>Fees</title><div><p>"+strings.Repeat("A night costs twelve crowns. ", 80)+"A week costs")
			packer.Flush()
		},
	})
	for _, args := range [][]string{{"/range/"}, {"/range/", "--selector", "h1"}, {"/packed/"}} {
		got := search(t, rig.Shared(t).CLI, site+args[0], append(args[1:], "--find", "zeppelin")...)
		if rig.Contains(t, got.Text, "1 page was read only in part"); got.Complete {
			t.Errorf("%s is complete", args)
		}
	}
}

func TestTheLikeliestPagesComeFirst(t *testing.T) {
	paths := chapters(60)
	paths["/docs/"] = page("Harbour", "Welcome.", "list Chapters", "services Services and repairs")
	paths["/docs/list"] = chapters(60)["/docs/"]
	paths["/docs/services"] = page("Services", "We offer much.", "p1 One", "s2 Sail repairs")
	paths["/docs/s2"] = page("Sails", "The loft repairs a torn sail in two days.")
	site := &logged{Handler: paths}
	cli, url := rig.Shared(t).CLI, rig.Loopback(t, site)+"/docs/"

	got := search(t, cli, url, "--find", "who repairs a sail?", "--max-pages", "6")
	rig.Contains(t, got.Text, "in two days", "raise maxPages")
	if got.PagesRead != 6 || got.PagesUnread != 58 || got.Complete || site.count("/docs/p") > 2 {
		t.Errorf("after %d chapters: %+v", site.count("/docs/p"), got)
	}
	rig.Contains(t, search(t, cli, url, "--max-pages", "6", "--max-chars", "700").Text, "(not read)", "Cut: the list has ")
	if whole := search(t, cli, url, "--find", "zeppelin"); !whole.Complete || site.count("/docs/p") != 60 {
		t.Errorf("after %d chapters: %+v", site.count("/docs/p"), whole)
	} else {
		rig.Contains(t, whole.Text, "Nothing in the main content of the 64 pages matches")
	}
}

func TestPagesThatScriptsBuild(t *testing.T) {
	shell := func(body string) http.HandlerFunc {
		return rig.HTML(fmt.Sprintf(`<nav hidden><a href="menu">Menu</a></nav><div id="root"></div><script>root.innerHTML = %q</script>`, body))
	}
	site := &logged{Handler: rig.Paths{
		"/docs/": shell(markup("Handbook", "Welcome.", "locks Locks", "stale Stale") +
			`<a href="trap1" data-method="post">One</a> <a href="trap2" rel="nofollow">Two</a> <a href="trap3" data-confirm="Sure?">Three</a>`),
		"/docs/menu":  page("Menu", "The canteen serves soup."),
		"/docs/locks": shell(markup("Locks", "The lock opens at seven.")),
		"/docs/stale": rig.HTML(`<div id="root"></div><script>location.replace("/logout")</script>`),
	}}
	got := search(t, rig.Shared(t).CLI, rig.Loopback(t, site)+"/docs/", "--find", "when does the lock open")
	rig.Contains(t, got.Text, "opens at seven", "Read 3 pages", "4 links were not followed")
	if site.count("logout")+site.count("trap") > 0 {
		t.Errorf("requested: %q", site.asked)
	}
}

func TestAnAddressThatHasMoved(t *testing.T) {
	chrome := rig.Shared(t)
	chrome.Site(t, "new.test", chapters(1))
	got := search(t, chrome.CLI, chrome.Site(t, "old.test", redirect("https://new.test/docs/"))+"/manual", "--find", "b1")
	rig.Contains(t, got.Text, "URL: https://new.test/docs/p1", "The address redirects")
}

func TestBadRequests(t *testing.T) {
	cli, url := rig.WithoutBrowser(t), rig.Loopback(t, chapters(1))+"/docs/"
	cli.Fails(t, "bad_input", "add site", "read", url, "--max-pages", "3")
	cli.Fails(t, "bad_input", "from 1 to 5000", "read", url, "--site", "--max-pages", "0")
	cli.Fails(t, "bad_input", "one address", "read", url, url, "--site")
	cli.Fails(t, "bad_input", "one at a time", "read", url, "--site", "--find", "a", "--outline")
	cli.Fails(t, "bad_input", "without site", "read", url, "--site", "--offset", "9")
	cli.Fails(t, "bad_input", "not a file", "read", rig.Root("README.md"), "--site")
	cli.Fails(t, "http_status", "404", "read", url+"nowhere/", "--site")
}
