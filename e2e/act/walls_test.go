package act

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

const challenge = `<title>Just a moment...</title><p>Verify you are human.</p><button>I am</button>`

func TestAChallengeIsBlockedAndItsTabStaysOpen(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, rig.Paths{"/plain": rig.HTML(challenge), "/refused": rig.Reply(http.StatusForbidden, "text/html", challenge)})
	a := newAgent(t, rig.Shared(t), t.Name())
	for _, url := range []string{site + "/plain", site + "/refused"} {
		a.Fails("blocked", `handover "pass the check"`, "open", url, "--timeout", "1500")
		a.Is(url, "get", "url")
		a.Says(`button "I am"`, "snapshot", "-i")
		a.Fails("blocked", "the tab stays open", "read")
		a.Says("Verify you are human", "read", "--raw")
	}
	a.Fails("blocked", "challenge", "read", site+"/plain")
}

func TestOpenWaitsForAChallengeThatPassesByItself(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, rig.Paths{
		"/gate":   rig.Reply(http.StatusForbidden, "text/html", challenge+`<script>setTimeout(() => location.replace("/orders"), 1200)</script>`),
		"/orders": rig.HTML(`<title>Orders</title><p>Two crates of rope.</p>`),
	})
	a := newAgent(t, rig.Shared(t), t.Name())
	a.Is("✓ Orders\n  "+site+"/orders", "open", site+"/gate")
}

func TestSignInAndErrorPagesStayUsable(t *testing.T) {
	t.Parallel()
	site := rig.Loopback(t, rig.Paths{
		"/private": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"/login":   rig.HTML(`<title>Sign in</title><p>Welcome back.</p><input aria-label=Name><div class=cf-turnstile>Verify you are human</div>`),
		"/gone":    rig.Reply(http.StatusNotFound, "text/html", `<title>Lost</title><p>No such berth.</p>`),
	})
	a := newAgent(t, rig.Shared(t), t.Name())
	a.Says("✓ Sign in", "open", site+"/private")
	a.Says("Welcome back.", "read")
	a.OK("fill", "input", "Ada")
	a.Fails("login_required", "handover", "read", site+"/private")
	a.Fails("http_status", "404", "open", site+"/gone")
	rig.Contains(t, a.OK("read"), "No such berth.", "the site answered HTTP 404")
}

func TestReadGoesOnFromAnOffset(t *testing.T) {
	t.Parallel()
	var html strings.Builder
	for i := range 40 {
		fmt.Fprintf(&html, "<h2>Berth %d</h2><p>%s Mark%dx.</p>", i, strings.Repeat("The pilots meet each ship at the buoy. ", 5), i)
	}
	a := onPage(t, "<main>"+html.String()+"</main>")
	next := regexp.MustCompile(`Go on with --offset (\d+), or use --filter`)
	part := a.Says("Full output path: ", "read", "--max-output", "4000")
	all := part
	for next.MatchString(part) {
		part = a.OK("read", "--max-output", "4000", "--offset", next.FindStringSubmatch(part)[1])
		all += part
	}
	for i := range 40 {
		if count := strings.Count(all, fmt.Sprintf("Mark%dx", i)); count != 1 {
			t.Errorf("paragraph %d was read %d times", i, count)
		}
	}
	offset := regexp.MustCompile(`Berth 30 \((\d+)\)`).FindStringSubmatch(a.OK("read", "--outline"))[1]
	rig.Lacks(t, a.Says("## Berth 30", "read", "--offset", offset), "Berth 29")
	a.Says("Berth 7 (offset ", "read", "--filter", "Mark7x")
	a.Fails("bad_input", "past the end", "read", "--offset", "99999")
}
