// Command demo serves a small site on loopback and runs tabwire on it: a search, a plain page, and a page built by script.
// It keeps its state in a scratch folder, so it leaves your own browser and settings alone.
package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"tabwire/bridge/home"
	"tabwire/install"
)

//go:embed site
var site embed.FS

var index = []struct{ Path, Title, Snippet string }{
	{"/tides.html", "Why there are two tides a day", "The Moon raises one bulge of water on the near side of the Earth and another on the far side."},
	{"/table.html", "Tide table for Example Harbour", "High and low water over one day, worked out in the page from the Moon's period."},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: demo PATH-TO-TABWIRE")
	}
	if err := tour(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func tour(binary string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	pages, err := fs.Sub(site, "site")
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(pages))
	routes.HandleFunc("/search", search)
	server := httptest.NewServer(routes)
	defer server.Close()

	scratch, err := os.MkdirTemp("", "tabwire-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tabwire := func(ctx context.Context, args ...string) *exec.Cmd {
		command := exec.CommandContext(ctx, binary, args...)
		command.Env = append(os.Environ(), home.Variable+"="+scratch, "SEARXNG_URL="+server.URL, "TABWIRE_PROFILE=")
		command.Stdout, command.Stderr = os.Stdout, os.Stderr
		return command
	}
	defer quietly(tabwire(context.Background(), "stop")) //nolint:errcheck // it reports its own failure

	mode, steps := "headless", [][]string{
		{"search", "two tides a day", "--engine", "searxng"},
		{"read", server.URL + "/tides.html"},
		{"read", server.URL + "/table.html"},
	}
	if up := tabwire(ctx, "up", "--browser", mode); quietly(up) != nil {
		fmt.Println("Going on over plain HTTP, without the page that needs a browser.")
		mode, steps = "none", steps[:2]
	}
	for _, step := range steps {
		words := make([]string, len(step))
		for i, word := range step {
			words[i] = install.ShellWord(word)
		}
		fmt.Printf("\n$ tabwire %s\n", strings.Join(words, " "))
		if err := tabwire(ctx, append(step, "--browser", mode)...).Run(); err != nil {
			return fmt.Errorf("the demo stopped at `tabwire %s`: %w", step[0], err)
		}
	}
	fmt.Println("\nNext: `make run ARGS='read example.com'` reads the real web, and `make install` connects your everyday browser and Pi.")
	return nil
}

func quietly(command *exec.Cmd) error {
	command.Stdout = nil
	return command.Run()
}

// search answers as a SearXNG instance would, with the pages that hold a word of the query.
func search(w http.ResponseWriter, r *http.Request) {
	results := []map[string]string{}
	for _, page := range index {
		for word := range strings.FieldsSeq(strings.ToLower(r.FormValue("q"))) {
			if strings.Contains(strings.ToLower(page.Title+" "+page.Snippet), word) && r.FormValue("pageno") == "" {
				results = append(results, map[string]string{"url": "http://" + r.Host + page.Path, "title": page.Title, "content": page.Snippet})
				break
			}
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"results": results}) // the browser may have gone
}
