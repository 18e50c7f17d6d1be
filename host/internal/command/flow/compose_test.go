package flow

import (
	"math/rand/v2"
	"strings"
	"testing"

	"tabwire/bridge/wire"
)

func opened(url string) Taken { return Taken{Step: Step{Do: "open", Args: []string{url}}} }

func filled(field, text string) Taken {
	taken := Taken{Step: Step{Do: "fill", Args: []string{text}}}
	taken.Element = &wire.DescribedElement{Description: &wire.Description{Role: "textbox", Name: field}}
	if field == "Password" {
		taken.Witness = &wire.Witness{SecretField: &field}
	}
	return taken
}

// saved composes the steps, and reads the file back.
func saved(t *testing.T, given []Pair, steps ...Taken) *Flow {
	t.Helper()
	composed, err := (&Recording{taken: steps}).Compose(given)
	if err != nil {
		t.Fatal(err)
	}
	flow, err := Decode(composed.Encode())
	if err != nil {
		t.Fatalf("%v in:\n%s", err, composed.Encode())
	}
	return flow
}

func TestValuesBecomeParameters(t *testing.T) {
	for _, test := range []struct {
		given []Pair
		steps []Taken
		want  string
	}{
		{[]Pair{{"n", "1"}}, []Taken{opened("http://127.0.0.1/a/1"), filled("Line 1", "1"), filled("Note", "1 of 2")}, "http://127.0.0.1/a/1|{{n}}|1 of 2"},
		{[]Pair{{"id", "1"}}, []Taken{opened("http://127.0.0.1/a/1?b=11")}, "http://127.0.0.1/a/{{id}}?b=11"},
		{[]Pair{{"q", "a b"}, {"repo", "x/y"}}, []Taken{opened("http://h/x/y?q=a+b")}, "http://h/{{repo/}}?q={{q}}"},
		{[]Pair{{"site", "http://h:1"}}, []Taken{opened("http://h:1/new")}, "{{site}}/new"},
		{[]Pair{{"who", "Ada"}}, []Taken{filled("Name", "Ada"), filled("Note", "Hi Ada, Adam")}, "{{who}}|Hi {{who}}, Adam"},
		{nil, []Taken{opened("http://h/reset/aZ3kQ9mX2pL7vB5n?api_key=a%2Fb")}, "http://h/reset/{{token}}?api_key={{api_key}}"},
		{nil, []Taken{opened("http://h/admin"), filled("User", "admin"), filled("Password", "admin")}, "http://h/admin|{{user}}|{{password}}"},
		{[]Pair{{"me", "admin"}}, []Taken{filled("User", "admin"), filled("Password", "admin")}, "{{me}}|{{password}}"},
		{[]Pair{{"n", "7"}}, []Taken{filled("Count", "7"), filled("Password", "7"), filled("Password", "7")}, "{{n}}|{{password}}|{{password_2}}"},
		{nil, []Taken{filled("Password", "old-Pa55"), filled("Password", "new-Pa55"), filled("Password", "new-Pa55")}, "{{password}}|{{password_2}}|{{password_2}}"},
	} {
		var args []string
		for _, step := range saved(t, test.given, test.steps...).Steps {
			args = append(args, step.Args...)
		}
		if got := strings.Join(args, "|"); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}

func TestAnyTextSurvivesAFile(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text, value := oddText(random)+"<Ada>"+oddText(random), oddText(random)
		flow := saved(t, []Pair{{"x", "<Ada>"}}, filled("Note", text))
		got, err := Values{"x": value}.Text(flow.Steps[0].Args[0])
		if want := strings.Replace(text, "<Ada>", value, 1); err != nil || got != want {
			t.Fatalf("%q became %q and then %q, %v; want %q", text, flow.Steps[0].Args[0], got, err, want)
		}
	}
}

func TestAValueCannotChangeItsAddress(t *testing.T) {
	if got, _ := (Values{"v": "a/b?c&d#e f"}).URL("http://h/{{v}}?q={{v}}"); got != "http://h/a%2Fb%3Fc&d%23e%20f?q=a%2Fb%3Fc%26d%23e+f" {
		t.Errorf("got %s", got)
	}
	if got, err := (Values{"v": ".."}).URL("http://h/a/{{v}}/b"); err == nil {
		t.Errorf("got %s", got)
	}
}

func TestWhatMayVaryInAPath(t *testing.T) {
	for _, test := range []struct{ recorded, fits, differs string }{
		{"/issues/12", "/issues/7/?tab=1#c", "/issues/new"},
		{"/posts/first-thing", "/posts/another", "/login"},
		{"/d/9f2c1ab0/edit", "/d/abcdef/edit", "/d/abcdef"},
		{"/app/#/notes/3", "/app/?x=1#/notes/4", "/app/#/login"},
		{"/", "/?a=b", "/login"},
	} {
		press := Taken{Step: Step{Do: "press", Args: []string{"Enter"}}}
		press.Outcome = Outcome{From: "http://h/new", URL: "http://h" + test.recorded, Changes: &wire.PageChanges{Navigation: &wire.PageNavigation{}}}
		step := saved(t, []Pair{{"title", "First thing"}}, filled("Title", "First thing"), press).Steps[1]
		expected, err := Values{}.Expect(step)
		if err != nil || len(expected.Pending(Outcome{URL: "http://h" + test.fits})) > 0 || len(expected.Pending(Outcome{URL: "http://h" + test.differs})) == 0 {
			t.Errorf("%v became %s: %v", test, step.Effect.URL, err)
		}
	}
}

func TestABrokenFileIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"{\"format\": 1,\n\"steps\": [],\n}": "Line 3 is not JSON",
		`{"format": 2, "other": 1}`:          "Upgrade tabwire",
		`{"steps": [{"do": "back"}]}`:        "not a flow",
		`[]`:                                 "an object",
		`{"format": 1, "steps": [{"do": "back", "do": "open"}]}`: `"do" is there twice`,
		`{"format": 1, "steps": [{"do": "open", "args": "x"}]}`:  "Step 1: In args, it needs a list",
		`{"format": 1, "params": ["a", "A"], "steps": [{}]}`:     "is there twice",
	} {
		if _, err := Decode([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", content, err, want)
		}
	}
}
