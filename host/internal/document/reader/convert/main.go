// Command convert prints saved pages as Markdown, with nothing but the reader, so that `make bench` can time it.
// Its arguments are pairs of a file and its URL, which may be empty.
package main

import (
	"context"
	"fmt"
	"log"
	"net/url"
	"os"
	"slices"

	"tabwire/host/internal/document/reader"
)

func main() {
	if len(os.Args) < 3 || len(os.Args)%2 == 0 {
		log.Fatal("usage: convert FILE URL [FILE URL]...")
	}
	for pair := range slices.Chunk(os.Args[1:], 2) {
		if err := convert(pair[0], pair[1]); err != nil {
			log.Fatalf("%s: %v", pair[0], err)
		}
	}
}

func convert(path, address string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var opts reader.Options
	if address != "" {
		if opts.URL, err = url.Parse(address); err != nil {
			return err
		}
	}
	article, err := reader.Read(context.Background(), string(page), opts)
	if err != nil {
		return err
	}
	_, err = fmt.Println(article.Markdown)
	return err
}
