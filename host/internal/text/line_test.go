package text

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestClippingKeepsAPrefixWithinTheLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune("ab é,潮🌊")
	for range 2000 {
		characters := make([]rune, random.IntN(60))
		for i := range characters {
			characters[i] = alphabet[random.IntN(len(alphabet))]
		}
		text, limit := string(characters), 1+random.IntN(40)
		for _, short := range []string{Clip(text, limit), ClipWords(text, limit)} {
			kept, marked := strings.CutSuffix(short, "…")
			if !utf8.ValidString(short) || utf8.RuneCountInString(short) > limit || !strings.HasPrefix(text, kept) || marked != (len(characters) > limit) {
				t.Fatalf("%q within %d gives %q", text, limit, short)
			}
		}
	}
}

func TestLines(t *testing.T) {
	for _, c := range [][2]string{
		{Clip("high water", 6), "high …"},
		{Clip("high water", 0), ""},
		{ClipWords("high water, then low", 14), "high water…"},
		{OneLine(" high\r\n\twater\u00a0 "), "high water"},
		{PrintableLine("high\rwater \x1b\u200f\u202e\U000e0041 mark"), "high water mark"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
