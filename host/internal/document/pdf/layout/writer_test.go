package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// scattered makes lines, cells and rules that often line up, drawn in order or shuffled.
func scattered(random *rand.Rand) Sheet {
	var sheet Sheet
	for y := 50.0; y < 400; y += []float64{6, 12, 12, 12, 30}[random.IntN(5)] {
		style := Style{Size: []float64{10, 10, 10, 7, 16}[random.IntN(5)], Bold: random.IntN(6) == 0, Monospaced: random.IntN(8) == 0}
		for x := 50.0; x < 500; x += 90 {
			for at := x; random.IntN(3) > 0 && at < x+70; at += 25 {
				sheet.Words = append(sheet.Words, Word{Text: fmt.Sprintf("w%dq", len(sheet.Words)), Left: at, Right: at + 22, Baseline: y, Style: style})
			}
			if random.IntN(12) == 0 {
				sheet.Rules = append(sheet.Rules, Box{x - 4, y - 40, x - 4, y + 40}, Box{46, y + 4, 500, y + 4})
			}
		}
	}
	if random.IntN(3) == 0 {
		random.Shuffle(len(sheet.Words), func(i, j int) { sheet.Words[i], sheet.Words[j] = sheet.Words[j], sheet.Words[i] })
	}
	for i := range sheet.Words {
		sheet.Words[i].Order = i
	}
	return sheet
}

func TestEveryWordIsWrittenOnce(t *testing.T) {
	for seed := range uint64(400) {
		sheet := scattered(rand.New(rand.NewPCG(seed, 1)))
		page := Page{Number: 1, Sheets: []Sheet{sheet}}
		writer := NewWriter([]Page{page}, nil)
		writer.Add(page)
		text, _ := writer.Next()
		for i := range sheet.Words {
			if n := strings.Count(text, fmt.Sprintf("w%dq", i)); n != 1 {
				t.Fatalf("seed %d: word %d is there %d times in\n%s", seed, i, n, text)
			}
		}
	}
}
