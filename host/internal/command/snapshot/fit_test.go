package snapshot

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
)

func randomTree(random *rand.Rand) Tree {
	nodes := make(Tree, 1+random.IntN(800))
	region := wire.PageRegion_PAGE_REGION_UNSPECIFIED
	for i := range nodes {
		if random.IntN(50) == 0 {
			region = wire.PageRegion(random.IntN(4))
		}
		nodes[i] = &wire.PageNode{
			Role: []string{"link", "button", "heading", "option", "textbox"}[random.IntN(5)], Ref: uint32(i + 1),
			Name: strings.Repeat("é界x", random.IntN(20)), Region: region, InView: random.IntN(9) == 0,
		}
		if random.IntN(4) == 0 {
			nodes[i] = &wire.PageNode{Role: "StaticText", Name: strings.Repeat("界 ", 1<<random.IntN(13)), Region: region}
		}
	}
	return nodes
}

func TestFitKeepsToAnyBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	for range 100 {
		nodes, limit := randomTree(random), 1000+random.IntN(budget.Command)
		shown, kept := Fit(nodes, nodes.Lines(), limit)
		text := strings.Join(shown, "\n")
		if budget.Weigh(text) > limit || !utf8.ValidString(text) || len(kept) == 0 {
			t.Fatalf("a budget of %d gave %d lines that weigh %d", limit, len(kept), budget.Weigh(text))
		}
	}
}

func TestFitPutsADialogFirstAndReadsOnFromTheView(t *testing.T) {
	var nodes Tree
	for i := range uint32(1000) {
		nodes = append(nodes, &wire.PageNode{Role: "link", Ref: i + 1, InView: i == 500})
	}
	nodes = append(nodes, &wire.PageNode{Role: "button", Name: "Agree", Region: wire.PageRegion_PAGE_REGION_DIALOG})
	shown, _ := Fit(nodes, nodes.Lines(), 1000)
	if got := strings.Join(shown[:4], "\n"); got != "- button \"Agree\"\n… 500 lines\n- link [ref=e501]\n- link [ref=e502]" {
		t.Errorf("it begins:\n%s", got)
	}
}
