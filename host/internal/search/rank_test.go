package search

import (
	"strings"
	"testing"
)

func at(addresses string) []Result {
	var results []Result
	for address := range strings.FieldsSeq(addresses) {
		results = append(results, Result{URL: "https://" + address})
	}
	return results
}

func TestFilter(t *testing.T) {
	all := at("a.test/ docs.a.test/guide/x docs.a.test/guidelines nota.test/ a.test.evil.test/ b.test/a.test nasa.gov/")
	for want, filter := range map[string]Filter{
		"a.test/ docs.a.test/guide/x docs.a.test/guidelines": {Include: []string{"A.test."}},
		"a.test/":                  {Include: []string{"a.test"}, Exclude: []string{"docs.a.test"}},
		"docs.a.test/guide/x":      {Include: []string{"site:a.test/guide"}},
		"b.test/a.test nasa.gov/":  {Include: []string{".gov, www.b.test"}},
		"nota.test/ b.test/a.test": {Include: []string{"nota", "/a.test"}, Exclude: []string{"://a."}, Substring: true},
	} {
		domains, err := filter.compile()
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "kept", urls(domains.keep(all)), want)
	}
}

func TestRank(t *testing.T) {
	const engines = "blog.test/asyncio forum.test/q/1 video.test/v vendor.test/docs/python docs.python.org/3/asyncio snakes.test/reptile-care"
	for _, c := range []struct{ query, context, want string }{
		{"python asyncio", "", engines},
		{"python asyncio", "python", engines},
		{"python asyncio docs", "", "docs.python.org/3/asyncio blog.test/asyncio vendor.test/docs/python forum.test/q/1 video.test/v snakes.test/reptile-care"},
		{"python", "caring for reptiles", "snakes.test/reptile-care " + strings.TrimSuffix(engines, " snakes.test/reptile-care")},
	} {
		equal(t, c.query+" / "+c.context, urls(rank(at(engines), c.query, c.context)), c.want)
	}
}

func TestUnrelated(t *testing.T) {
	for _, c := range []struct {
		query, page string
		want        bool
	}{
		{"does caffeine affect sleep", "Caffeine and sleeping problems", false},
		{"does caffeine affect sleep", "DOES: definition. Affect or effect?", true},
		{"pyhton", "Welcome to Python", false},
		{"cafe zurich", "Cafés in Zürich", false},
		{"東京の天気", "天気予報 東京都", false},
		{"東京の天気", "Football scores", true},
		{"site:a.test -football", "Anything", false},
		{`tides -"football scores" site:scores.test`, "Football scores", true},
	} {
		page := []Result{{Title: c.page}, {Title: c.page}, {Title: c.page}}
		equal(t, c.query+" against "+c.page, unrelated(c.query, page), c.want)
	}
}
