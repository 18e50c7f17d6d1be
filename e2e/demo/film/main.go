// Command film remakes the README's GIF with `record`. It runs real commands on a page of ours, and has that page draw
// each one and its output beside the form.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image/gif"
	"log"
	"net/http/httptest"
	"os"
	"strings"

	"tabwire/e2e/rig"
	"tabwire/install"
)

//go:embed page.html
var page string

const (
	maxBytes = 400_000
	// maxPause, in hundredths of a second, keeps the GIF short on a slow machine too.
	maxPause = 70
	pin      = "482913"
)

var exchange = [][]string{
	{"fill", "Boat", "Curlew"},
	{"select", "Berth", "North quay"},
	{"fill", "Gate PIN", pin},
	{"click", "Book"},
}

func main() {
	if err := film(rig.Root("docs", "images", "exchange.gif")); err != nil {
		log.Fatal(err)
	}
}

func film(path string) error {
	server := httptest.NewServer(rig.HTML(page))
	defer server.Close()
	chrome, err := rig.Start(rig.Options{})
	if err != nil {
		return err
	}
	defer chrome.Close()
	// After a failure the rest do nothing.
	run := func(args ...string) string {
		if err != nil {
			return ""
		}
		output, failure := chrome.Command(context.Background(), append([]string{"browser"}, args...)...).CombinedOutput()
		if failure != nil {
			err = fmt.Errorf("%q: %w\n%s", args, failure, output)
		}
		return strings.TrimSpace(string(output))
	}
	show := func(text, pause string) {
		quoted, _ := json.Marshal(text) // a string always encodes
		run("eval", fmt.Sprintf("show(%s)", quoted))
		run("wait", pause)
	}
	run("open", server.URL)
	run("set", "viewport", "860", "340")
	run("record", "start", path)
	for _, args := range exchange {
		line := "$ tabwire browser"
		for _, word := range args {
			line += " " + install.ShellWord(word)
		}
		show(strings.Replace(line, pin, "$PIN", 1), "400")
		show(run(args...), "700")
	}
	run("wait", "2500")
	fmt.Println(run("record", "stop"))
	if err != nil {
		return err
	}
	return shorten(path)
}

func shorten(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	animation, err := gif.DecodeAll(bytes.NewReader(content))
	if err != nil {
		return err
	}
	for i, delay := range animation.Delay[:len(animation.Delay)-1] {
		animation.Delay[i] = min(delay, maxPause)
	}
	var out bytes.Buffer
	if err := gif.EncodeAll(&out, animation); err != nil {
		return err
	}
	if out.Len() > maxBytes {
		return fmt.Errorf("%s has %d bytes, which is over %d", path, out.Len(), maxBytes)
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}
