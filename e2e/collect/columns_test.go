package collect

import (
	"path/filepath"
	"testing"

	"tabwire/e2e/rig"
)

func TestTableWithSpansLinksAndFormulas(t *testing.T) {
	a := onSite(t, page(`<table><thead><tr><th rowspan=2><input type=checkbox><th rowspan=2>Name<th colspan=2>Sales<tr><th>Q1<th>Q2</thead>
		<tr><td colspan=4>North
		<tr><td><input type=checkbox><td rowspan=2><a href="/ada?access_token=abcdef123456789">Ada</a><td>-1,200.50<td>=1+1
		<tr><td><input type=checkbox><td colspan=2>say "no", <span hidden>unseen</span>twice
		<tr hidden><td><td>Nobody<td>0<td>0
		<tr><td><td>@Bo<td>-2+3<td><input type=password value=hunter2hunter2>
		<tfoot><tr><td><td>Total<td>9<td>9</table>`))
	got := a.collect().isComplete().has("Name", "Ada", "Ada", "'@Bo").has("Sales Q1", "-1,200.50", `say "no", twice`, "'-2+3")
	got.has("Sales Q2", "'=1+1", "", "[hidden]")
	rig.Contains(t, readFile(t, got.Path), "Name,Sales Q1,Sales Q2,Name URL\n", a.origin+"/ada?access_token=[hidden]")
	rig.Contains(t, got.Note, "1 line between")

	path := filepath.Join(t.TempDir(), "rows.jsonl")
	a.Says("✓ Collected 3 rows", "collect", "--out", path, "--field", "last=td:last-child", "--field", "value=[type=password]@value")
	if got, want := readFile(t, path), `{"last":"=1+1","value":""}`+"\n"+`{"last":"say \"no\", twice","value":""}`+"\n"+`{"last":"[hidden]","value":"[hidden]"}`+"\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestACellKeepsAllItsLinksAndTimes(t *testing.T) {
	a := onSite(t, page(`<table><tr><th>Paper<th>By<th>Open<tr><td>Tides<td>`+repeat(`<a href=/u/#>Author #</a> `, 1, 5)+
		`<td><time datetime=2020-05-01>May</time> to <time datetime=2020-06-01>June</time><tr><td>Ice<td>Nobody<td>Never</table>`))
	a.collect("table").isComplete().has("By URL_3", a.origin+"/u/3", "").has("By other URLs", a.origin+"/u/4 "+a.origin+"/u/5", "").
		has("Open time", "2020-05-01, 2020-06-01", "")
}

func TestCardsInRowsOfAGrid(t *testing.T) {
	card := `<div class=col><div class="card p-2"><h3><a href=/p/#>Lamp #</a></h3><span class=card__price>$#</span> <button>Buy</button></div></div>`
	sale := `<div class=col><div class="card sale"><em class=badge>Sale</em><h3><a href=/p/7>Lamp 7</a></h3><span class=card__price>$7</span>
		<p><a class=tag href=/t/a>red</a> <a class=tag href=/t/b>tall</a></div></div>`
	a := onSite(t, page(`<style>.row{display:flex}</style><main><div class=row>`+repeat(card, 1, 3)+`</div><div class=row>`+repeat(card, 4, 6)+`</div><div class=row>`+sale+`</div></main>`))
	a.collect().isComplete().has("title", series("Lamp #", 1, 7)...).has("price", series("$#", 1, 7)...).
		has("url", series(a.origin+"/p/#", 1, 7)...).has("tag", "", "", "", "", "", "", "red, tall")
	a.collect(".card", "--field", "to=h3 a@href").has("to", series(a.origin+"/p/#", 1, 7)...)
	a.Fails("bad_input", "not a valid CSS", "collect", "--field", "a=h3[")
	a.Fails("bad_input", "NAME=CSS", "collect", "--field", "h3")
	a.Fails("bad_input", "100000", "collect", "--limit", "100001")
	a.Fails("bad_input", ".csv", "collect", "--out", "rows.xlsx")
}

func TestShapesOfLists(t *testing.T) {
	for name, c := range map[string]struct{ html, column string }{
		"ARIA table": {`<div role=table><div role=row><span role=columnheader>Who</span><span role=columnheader>Age</span></div>` +
			repeat(`<div role=row><span role=cell>Row #</span><span role=cell>3#</span></div>`, 1, 4) + `</div>`, "Who"},
		"headings apart": {`<div><div><table><tr><th>Who<th>Age</table></div><div><table>` + repeat(`<tr><td>Row #<td>3#`, 1, 4) + `</table></div></div>`, "Who"},
		"table of divs": {`<div><div class="line head"><div class=c>Who</div><div class=c>Age</div></div>` +
			repeat(`<div class=line><div class=c>Row #</div><div class=c>3#</div></div>`, 1, 4) + `</div>`, "Who"},
		"plain items":    {`<ul>` + repeat(`<li>Row #`, 1, 4) + `</ul>`, "text"},
		"two lines each": {`<table>` + repeat(`<tr class=story><td>#.<td><a class=headline href=/s/#>Story #</a><tr><td colspan=2><span class=score>Row #</span><tr style="height:5px">`, 1, 4) + `</table>`, "score"},
		"shadow roots":   {`<div>` + repeat(`<x-card><template shadowrootmode=open><h2>Row #</h2><p>About #</p></template></x-card>`, 1, 4) + `</div>`, "title"},
	} {
		t.Run(name, func(t *testing.T) {
			onSite(t, page(c.html)).collect().isComplete().has(c.column, series("Row #", 1, 4)...)
		})
	}
}

func TestAPartThatEachItemHasIsNotTheList(t *testing.T) {
	result := func(extra, authors string) string {
		return `<div class=result>` + extra + `<div class=about><h3><a href=/p/#>Paper #</a></h3><div class=by>` + authors + `</div>
			<div class=gist>What paper # found about <b>tides</b>, in a sentence that runs on for a while.</div>
			<div class=tools><a href=/cited/#>Cited by #</a> <i class=save>Save</i> <i class=cite>Cite</i> <i class=share>Share</i> <i class=flag>Flag</i></div></div></div>`
	}
	const file = `<div class=file><div class=frame><div class=links><p class=first><i class=kind><u>PDF</u></i><s class=size>1 MB</s></div></div></div>`
	a := onSite(t, page(`<main>`+repeat(result("", `<a href=/u/#>Author #</a>, 2020`), 1, 3)+
		repeat(result(file, `<a href=/u/#>Author #</a>, 2021`), 4, 9)+repeat(result("", `Nobody, 2022`), 10, 10)+
		repeat(result("", `<a href=/u/#>Author #</a>, 2023`), 11, 13)+`</main>`))
	a.collect().isComplete().has("title", series("Paper #", 1, 13)...)
}

func TestTwoListsAreBothNamedAndKeepTheirOwnPagers(t *testing.T) {
	a := onSite(t, paged(func(number int) string {
		return `<h2>Staff</h2><table id=staff><tr><th>Name<th>Desk` + repeat("<tr><td>Person #<td>Desk #", 1, 6) + `</table><h2>Orders</h2>` + orders(number) + nextLink(number, 2)
	}))
	rig.Contains(t, a.OK("collect"), "6 rows from 1 page", `table "Staff"`, "css=#staff", `also has the table "Orders"`)
	a.collect("Orders").isComplete().has("Order", series("Order #", 1, 10)...)
}

func TestAnAttributeIsMaskedHoweverItsNameIsTyped(t *testing.T) {
	a := onSite(t, page(`<table><tr><th>Name<th>Form`+repeat(`<tr><td><a href="/#?access_token=abcdef12345678#">Ada #</a>
		<td>Edit<input type=hidden name=password value=k7Qx2Lm9Zt4Vb8R#>`, 1, 2)+"</table>"))
	got := a.collect("--field", "secret=input@VALUE", "--field", "link=a@Href")
	got.has("secret", "[hidden]", "[hidden]").has("link", series(a.origin+"/#?access_token=[hidden]", 1, 2)...)
}
