package reader

import (
	"flag"
	"net/url"
	"os"
	"slices"
	"testing"
)

// BenchmarkSavedPages is the reader's side of the conversion benchmark in e2e/bench, which cannot import this package.
// Its arguments are pairs of a file and its URL, which may be empty.
func BenchmarkSavedPages(b *testing.B) {
	if flag.NArg() == 0 || flag.NArg()%2 != 0 {
		b.Fatal("give FILE URL pairs after -args, or run `make bench`")
	}
	for b.Loop() {
		for pair := range slices.Chunk(flag.Args(), 2) {
			page, err := os.ReadFile(pair[0])
			var options Options
			if err == nil && pair[1] != "" {
				options.URL, err = url.Parse(pair[1])
			}
			if err == nil {
				_, err = Read(b.Context(), string(page), options)
			}
			if err != nil {
				b.Fatalf("%s: %v", pair[0], err)
			}
		}
	}
}
