package trust

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// signIn sends its visitors on with tokens in the address, as a sign-in does.
var signIn = rig.Paths{
	"/in":     http.RedirectHandler("/home?access_token="+token+"&page_token=Cg0Q5x8aBc9d&key=name&code=US#id_token=PLANTED.id.9x8", http.StatusFound).ServeHTTP,
	"/broken": http.RedirectHandler("/gone?api_key="+token, http.StatusFound).ServeHTTP,
	"/home": func(w http.ResponseWriter, r *http.Request) {
		rig.HTML(`<p>Welcome home, bearer of `+r.FormValue("access_token")+`, with `+strconv.Itoa(len(r.FormValue("access_token")))+` characters.
			<a href="">Again</a> <a href="/file?token=signed9x8y7z6">Report</a>
			<script>console.log("at " + location.href)</script>`)(w, r)
	},
	"/file": func(w http.ResponseWriter, r *http.Request) { rig.HTML("<p>Report for "+r.FormValue("token"))(w, r) },
}

const shownHome = "/home?access_token=[hidden]&page_token=Cg0Q5x8aBc9d&key=name&code=US"

func TestAnAddressLosesItsSecretsOnEveryRoute(t *testing.T) {
	a := start(t)
	site := rig.Loopback(t, signIn)
	for _, route := range [][]string{nil, {"--render"}} {
		read := append([]string{"read", "--session", a.session, "--full"}, route...)
		text := a.chrome.OK(t, append(read, site+"/in")...)
		rig.Contains(t, text, shownHome, "bearer of [hidden]", site+"/file?token=signed9x8y7z6")
		rig.Lacks(t, text+a.chrome.OK(t, append(read, "--json", site+"/in")...), "PLANTED")
	}
	a.gets("http_status", "read", site+"/broken")
	rig.Contains(t, a.gets("", "read", site+shownHome), "with 22 characters")
	rig.Contains(t, a.gets("bad_input", "read", rig.Loopback(t, signIn)+shownHome), "secret hidden")
	rig.Contains(t, a.gets("", "read", site+"/file?token=signed9x8y7z6"), "Report for signed9x8y7z6")

	rig.Contains(t, a.does("open", site+"/in"), shownHome+"#id_token=[hidden]")
	for _, command := range [][]string{{"get", "url"}, {"tab"}, {"read"}, {"console"}, {"network", "requests"}, {"eval", "location.href"}} {
		rig.Contains(t, a.does(command...), shownHome)
		a.gets("", append([]string{"browser"}, command...)...)
	}
	rig.Contains(t, a.does("snapshot", "--urls"), "/file?token=signed9x8y7z6")
	a.does("open", site+shownHome)
	rig.Contains(t, a.does("get", "text", "p"), "bearer of [hidden], with 22 characters")
	a.gets("timeout", "browser", "wait", "--text", "Never", "--timeout", "50")
	a.gets("http_status", "browser", "open", site+"/broken")
	a.neverLearnt("PLANTED")
}

func TestAnAddressLosesItsSecretsWithNoBrowser(t *testing.T) {
	t.Parallel()
	cli, site := rig.WithoutBrowser(t), rig.Loopback(t, signIn)
	text := cli.OK(t, "read", "--full", site+"/in")
	rig.Contains(t, text, shownHome, "/file?token=signed9x8y7z6")
	cli.Fails(t, "bad_input", "secret hidden", "read", site+shownHome)
	failed := cli.Run(t, "read", site+"/broken")
	rig.Contains(t, failed.Stderr, "api_key=[hidden]")
	rig.Lacks(t, text+failed.Stderr+cli.Run(t, "read", "--json", site+"/in", site+"/broken").Stdout, "PLANTED")
}

func TestAFieldIsSecretByWhatItHoldsNotWhatItIsAbout(t *testing.T) {
	a := start(t)
	a.does("open", rig.Loopback(t, rig.HTML(`<label>Secret key <input value=PLANTED1></label><span id=l>API token</span><input aria-labelledby=l value=PLANTED2>
		<input name=pin value=739104><input name=api_key value=PLANTED3><textarea placeholder="Private key">PLANTED4</textarea>
		<label>Minimum password length <input name=min_password_length value=12></label><label>Password hint <input value="my first cat"></label>
		<label>Order number <input value=4539148803436467></label>`)))
	snapshot := a.does("snapshot")
	rig.Contains(t, snapshot, ": 12", ": my first cat", ": 4539148803436467")
	if count := strings.Count(snapshot, "[hidden]"); count != 5 {
		t.Errorf("%d fields are hidden, want 5:\n%s", count, snapshot)
	}
	a.does("get", "html", "body")
	a.does("read", "--raw")
	a.neverLearnt("PLANTED", "739104")
}

func TestATypedPasswordIsHiddenFromEveryReadAndSpoilsNoOtherText(t *testing.T) {
	a := start(t)
	const strong = "PLANTED-é7&x"
	app := rig.Loopback(t, rig.HTML(`<meta charset=utf-8><input type=password id=weak><input type=password id=strong>
		<p>Saved postgres and PLANTED-é7&amp;x for postgresql, café. <a href=/db/postgres>Tables</a>`))
	manual := rig.Loopback(t, rig.HTML(`<meta charset=utf-8><title>About postgres</title><p>docker run postgres:16 PLANTED-é7&amp;x`))
	a.does("open", app)
	a.does("fill", "#weak", "postgres")
	a.does("fill", "#strong", strong)
	for site, want := range map[string][]string{
		app:    {"Saved [hidden] and [hidden] for postgresql, café.", "/db/postgres"},
		manual: {"docker run postgres:16 [hidden]", "About postgres"},
	} {
		a.does("open", site)
		rig.Contains(t, a.does("read", "--full"), want...)
		rig.Contains(t, a.gets("", "read", site, "--full"), want...)
		rig.Contains(t, a.gets("", "read", site, "--full", "--render"), want...)
	}
	a.neverLearnt("PLANTED")
}

func TestAPictureIsTheSameWhateverTheSecret(t *testing.T) {
	a := start(t)
	a.does("open", rig.Loopback(t, rig.HTML(`<body style="font-size:30px"><label>PIN <input id=pin oninput="echo.textContent = `+"`Yours is ${value}.`"+`"
		style="font-size:150px;width:600px;background:none;text-shadow:2px 2px red"></label><p id=echo></p><button>Done</button>`)))
	var pictures []string
	for _, pin := range []string{"111111", "907254"} {
		a.does("fill", "#pin", pin)
		a.does("focus", "button")
		a.does("screenshot", pin[:1]+".png")
		picture, err := os.ReadFile(filepath.Join(a.chrome.Dir, pin[:1]+".png"))
		if err != nil {
			t.Fatal(err)
		}
		pictures = append(pictures, string(picture))
	}
	if pictures[0] != pictures[1] {
		t.Error("the picture depends on the secret")
	}
	a.does("pdf", "pin.pdf")
	rig.Contains(t, a.readsPDF("pin.pdf"), "Yours is")
	rig.Contains(t, a.does("eval", `echo.textContent.endsWith(pin.value + ".") && !pin.style.filter`), "true")
	a.neverLearnt("907254")
}

func TestAnEditableElementIsASecretFieldToo(t *testing.T) {
	a := start(t)
	a.does("open", rig.Loopback(t, rig.HTML(`<div id=token contenteditable role=textbox aria-label="API token">PLANTED-1x9</div>
		<div id=key contenteditable aria-label="Private key" style="font-family:monospace" oninput="this.textContent = 'PLANT' + 'ED-4x9'"
		><div>PLANTED-2x9</div><div>PLANTED-3x9</div></div><div contenteditable aria-label="Notes on the password policy">Twelve letters</div>`)))
	rig.Contains(t, a.does("snapshot"), "[hidden]", "Twelve letters")
	for _, command := range [][]string{{"get", "value", "#token"}, {"get", "value", "#key"}, {"get", "text", "body"}, {"get", "html", "body"}, {"read", "--full"}} {
		rig.Contains(t, a.does(command...), "[hidden]")
	}
	a.gets("not_actionable", "browser", "fill", "#key", "other")
	a.neverLearnt("PLANTED")
}

func TestASecretIsHiddenWhereAReportCutsItShort(t *testing.T) {
	a := start(t)
	long := "PLANTED" + strings.Repeat("x9Qz", 80)
	a.does("open", rig.Loopback(t, rig.HTML(`<input type=password id=key value=`+long+`><input name=copy><input name=next oninput="document.all.copy.value = key.value">
		<button onclick="this.after(Object.assign(document.createElement('p'), { role: 'alert', textContent: 'Refused: ' + key.value }))">Try</button>`)))
	rig.Contains(t, a.does("click", "button"), "Refused: [hidden]")
	rig.Contains(t, a.gets("not_actionable", "browser", "form", "copy=1", "next=2"), "[hidden]")
	a.does("snapshot")
	a.neverLearnt("PLANTED")
}
