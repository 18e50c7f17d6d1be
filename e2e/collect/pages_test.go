package collect

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

func TestLinksToTheNextPage(t *testing.T) {
	for name, pager := range map[string]func(number int) string{
		"numbers": func(number int) string {
			links := repeat(`<li><a href="?page=#">#</a>`, 1, 3)
			return "<ul>" + strings.Replace(links, fmt.Sprintf(`<a href="?page=%d">%[1]d</a>`, number), fmt.Sprintf("<b>%d</b>", number), 1) + `<li><a href="?page=3">»</a></ul>`
		},
		"rel": func(number int) string {
			return strings.Replace(nextLink(number, 3), ">Next ›", " rel=next>Onward", 1)
		},
		"never its end": func(number int) string { return nextLink(number, 99) },
	} {
		t.Run(name, func(t *testing.T) {
			a := onSite(t, paged(func(number int) string { return orders(min(number, 3)) + pager(number) }))
			a.collect().isComplete().has("Order", series("Order #", 1, 15)...)
		})
	}
}

func TestLimitAndLateStart(t *testing.T) {
	a := onSite(t, paged(func(number int) string {
		return orders(number) + fmt.Sprintf("<p>Page %d of 2</p>", number) + nextLink(number, 2)
	}))
	a.collect("--limit", "5").stoppedBy("", "limit").has("Order", series("Order #", 1, 5)...)
	a.collect("--limit", "10").isComplete()
	a.collect().stoppedBy("", "past the list's first page")
}

func TestRepeatedRowsGoAndEqualRowsStay(t *testing.T) {
	for name, c := range map[string]struct {
		pages [][]string
		want  string
	}{
		"pinned":  {[][]string{{"Rules", "a", "b"}, {"Rules", "c", "d"}, {"Rules", "e"}}, "Rules a b c d e"},
		"equal":   {[][]string{{"a", "tea", "tea"}, {"tea", "b", "a"}, {"c"}}, "a tea tea tea b a c"},
		"shifted": {[][]string{{"/a", "/b", "/c"}, {"/c", "/d", "/e"}}, "/a /b /c /d /e"},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, paged(func(number int) string {
				html := "<table><tr><th>What<th>Sum"
				for _, cell := range c.pages[number-1] {
					if strings.HasPrefix(cell, "/") {
						cell = fmt.Sprintf(`<a href="%s">%[1]s</a>`, cell)
					}
					html += "<tr><td>" + cell + "<td>2.00"
				}
				return html + "</table>" + nextLink(number, len(c.pages))
			})).collect().isComplete().has("What", strings.Fields(c.want)...)
		})
	}
}

func TestAPageThatFailsKeepsTheRowsSoFar(t *testing.T) {
	for name, c := range map[string]struct {
		third       http.HandlerFunc
		code, words string
	}{
		"429":     {rig.Reply(http.StatusTooManyRequests, "text/html", "Slow down"), "http_status", "429"},
		"sign-in": {http.RedirectHandler("/login", http.StatusFound).ServeHTTP, "login_required", "sign-in"},
		"circle":  {rig.HTML(menu + orders(1) + nextLink(3, 9)), "", "repeats page 1"},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, rig.Paths{"/login": rig.HTML("<form><input name=user><input type=password></form>"), "/": func(w http.ResponseWriter, r *http.Request) {
				if pageOf(r) == 3 {
					c.third(w, r)
					return
				}
				paged(func(number int) string { return orders(number) + nextLink(number, 9) })(w, r)
			}}).collect().stoppedBy(c.code, c.words).has("Order", series("Order #", 1, 10)...)
		})
	}
}

func TestAStatedTotalIsChecked(t *testing.T) {
	a := onSite(t, page(orders(1)+`<p>Showing 1 to 5 of 1,057 entries</p>`))
	a.collect().stoppedBy("", "1057 rows")
	rig.Lacks(t, a.Says("⚠ Incomplete", "collect"), "✓")
}

func TestAFormIsNotSentForItsNextButton(t *testing.T) {
	a := onSite(t, page(`<form method=post action=/order>`+orders(1)+`<button>Next</button></form>`))
	a.collect().stoppedBy("", "not pressed")
	a.Is(a.origin+"/", "get", "url")
}

func TestALinkIsAReadAndAButtonNeedsTheGrant(t *testing.T) {
	chrome := rig.Shared(t)
	origin := chrome.Web.Site(t, "shop.example", rig.Paths{
		"/links":  paged(func(number int) string { return orders(number) + nextLink(number, 2) }),
		"/button": rig.HTML(orders(1) + `<button onclick="document.title = 'pressed'">Next</button>`),
	})
	a := agent{rig.NewOperator(t, chrome.CLI, "--session", t.Name()), origin}
	a.OK("open", origin+"/links")
	a.collect().isComplete().has("Order", series("Order #", 1, 10)...)
	a.OK("open", origin+"/button")
	a.collect().stoppedBy("needs_approval", "").has("Order", series("Order #", 1, 5)...)
	if slices.Contains(strings.Fields(a.OK("get", "title")), "pressed") {
		t.Error("the button was pressed")
	}
}
