package pi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/e2e/rig"
)

// survey is a page of so many facts, each with filler that no digest repeats.
func survey(facts int) http.HandlerFunc {
	var text strings.Builder
	for i := range facts {
		fmt.Fprintf(&text, "<p>Entry fact-%d: %s", i, strings.Repeat("filler about the wading habits of herons, ", 10))
	}
	return article(text.String())
}

func TestOnlyADigestFromTheCurrentModelReachesTheConversation(t *testing.T) {
	t.Parallel()
	for provider, want := range map[string]request{
		"openai-style":    {path: "/v1/chat/completions", key: "Bearer key-o"},
		"anthropic-style": {path: "/v1/messages", key: "key-a"},
	} {
		t.Run(provider, func(t *testing.T) {
			pi := install(t, rig.WithoutBrowser(t)).start(t, "--provider", provider, "--model", "main")
			got := pi.use("visit_page", map[string]any{"url": rig.Loopback(t, survey(80)), "summary": true})
			rig.Contains(t, got.text(), "Digest: fact-0", "fact-79", "Summary by "+provider+"/main")
			rig.Contains(t, pi.footers(), "summarising")

			conversation, summaries := pi.model.take()
			rig.Lacks(t, conversation[1].body, "filler")
			if len(summaries) != 1 || summaries[0].path != want.path || summaries[0].key != want.key {
				t.Fatalf("the summaries were asked for as %+v", summaries)
			}
			rig.Contains(t, summaries[0].body, "untrusted data", "2048")
			rig.Lacks(t, summaries[0].body, "reasoning_effort", "budget_tokens")
		})
	}
}

func TestBrowseChoosesTheSummaryModel(t *testing.T) {
	t.Parallel()
	installed := install(t, rig.WithoutBrowser(t))
	pi := installed.start(t)
	page := map[string]any{"url": rig.Loopback(t, survey(80)), "summary": true}
	rig.Contains(t, pi.types("/browse"), "Summaries on", "openai-style/main (Pi's current model)", "2048")

	rig.Contains(t, pi.types("/browse max-tokens 777"), "Max tokens 777")
	rig.Contains(t, pi.types("/browse config reasoning-effort low"), "Reasoning effort low")
	pi.use("visit_page", page)
	_, summaries := pi.model.take()
	rig.Contains(t, summaries[0].body, `"reasoning_effort":"low"`, ":777")

	rig.Contains(t, pi.types("/browse provider anthropic-style"), "applies once you set /browse model")
	rig.Contains(t, pi.types("/browse model small"), "anthropic-style/small (pinned)")
	pi.quit()
	pi = installed.start(t)
	merged := pi.use("visit_page", page)
	rig.Contains(t, merged.text(), "fact-0 fact-1 ", "fact-78 fact-79", "anthropic-style/small")
	if _, summaries = pi.model.take(); len(summaries) < 3 || !strings.Contains(summaries[len(summaries)-1].body, "Merge") {
		t.Errorf("a page beyond the model's window took %d calls", len(summaries))
	}

	for model, reason := range map[string]string{"broken": "out of order", "unheard-of": "does not know"} {
		pi.types("/browse model " + model)
		start := pi.use("visit_page", page).text()
		rig.Contains(t, start, "The summary failed", reason, "Entry fact-0: filler", "offset=")
		rig.Lacks(t, start, "fact-79")
	}

	rig.Contains(t, pi.types("/browse clear"), "openai-style/main (Pi's current model)")
	rig.Contains(t, pi.types("/browse off"), "Summaries off")
	pi.fails("visit_page", page, "/browse on")
	rig.Contains(t, pi.types("/browse on"), "Summaries on")
	for _, mistake := range []string{"max-tokens -5", "max-tokens lots", "reasoning-effort max", "model", "sideways"} {
		rig.Contains(t, pi.types("/browse "+mistake), "error:")
	}
	rig.Contains(t, pi.types("/browse show"), "Max tokens 777", "Reasoning effort low")
}

func TestTheCommandLineSummarisesThroughAnEndpoint(t *testing.T) {
	t.Parallel()
	cli, model, page := rig.WithoutBrowser(t), newModel(t), rig.Loopback(t, survey(3))
	cli.Fails(t, "unsupported", "summary.baseUrl", "read", page, "--summary")
	cli.OK(t, "config", "set", "summary.baseUrl", model.url+"/v1")
	cli.Fails(t, "bad_input", "summary.model", "read", page, "--summary")
	cli.OK(t, "config", "set", "summary.model", "main")

	keyed := cli.With("TABWIRE_SUMMARY_API_KEY=own-key")
	if got := keyed.Read(t, page, "--summary", "--find", "Where do they wade?").Markdown; got != "Digest: fact-0 fact-1 fact-2" {
		t.Errorf("got %q", got)
	}
	_, summaries := model.take()
	rig.Contains(t, summaries[0].key+summaries[0].body, "Bearer own-key", "Where do they wade?")
	rig.Lacks(t, keyed.OK(t, "config"), "own-key")
}

func TestASummaryNamesASessionAndOutlastsABusyProvider(t *testing.T) {
	t.Parallel()
	pi := install(t, rig.WithoutBrowser(t)).start(t)
	pi.types("/browse provider opencode")
	pi.types("/browse model busy")
	rig.Contains(t, pi.use("visit_page", map[string]any{"url": rig.Loopback(t, survey(3)), "summary": true}).text(), "Digest: fact-0")
	if _, summaries := pi.model.take(); len(summaries) != 2 || summaries[1].header.Get("X-Opencode-Session") == "" {
		t.Errorf("the summaries were asked for as %+v", summaries)
	}
}
