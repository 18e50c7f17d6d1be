package main

import (
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"tabwire/e2e/rig"
)

const defuddleVersion = "0.19.13"

var conversionStride = flag.Int("stride", 4, "conversion: take every nth page of the corpus")

type savedPage struct{ URL, HTML string }

// conversionCPU compares the CPU time from HTML text to Markdown on the same pages.
//
// Ours is that of a whole process, with its start and its collector's threads. Defuddle's is that of the renderer's
// main thread alone, on a document without style sheets or layout. Both choices favour Defuddle.
func conversionCPU() ([]row, error) {
	const worstRatio = 0.4
	pages, err := mixedPages()
	if err != nil {
		return nil, err
	}
	ours, err := readerCPU(pages)
	if err != nil {
		return nil, err
	}
	theirs, err := defuddleCPU(pages)
	if err != nil {
		return nil, err
	}
	mean := func(total time.Duration) string {
		return fmt.Sprintf("%.1f ms", total.Seconds()*1000/float64(len(pages)))
	}
	return []row{row{
		measure: fmt.Sprintf("conversion CPU, mean of %d pages", len(pages)),
		ours:    mean(ours),
		peers:   "Defuddle " + mean(theirs),
	}.judged(ours.Seconds()/theirs.Seconds(), worstRatio)}, nil
}

func mixedPages() ([]savedPage, error) {
	folder := filepath.Join(*corpusFolder, "corpus", "mixed")
	index, err := os.ReadFile(filepath.Join(folder, "truth.json"))
	if err != nil {
		return nil, fmt.Errorf("%w; name the folder with `make bench CORPUS=path`", err)
	}
	var listed map[string]savedPage
	if err := json.Unmarshal(index, &listed); err != nil {
		return nil, fmt.Errorf("reading the index of %s: %w", folder, err)
	}
	var pages []savedPage
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(listed)), max(1, *conversionStride)) {
		page := listed[ids[0]]
		if page.HTML, err = readGzip(filepath.Join(folder, ids[0]+".html.gz")); err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s lists no pages", folder)
	}
	return pages, nil
}

func readGzip(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	content, err := io.ReadAll(unpacked)
	return string(content), err
}

// readerCPU runs the reader in a program of its own, as only code under host/ may import it.
func readerCPU(pages []savedPage) (time.Duration, error) {
	scratch, err := os.MkdirTemp("", "tabwire-bench")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "convert")
	if out, err := exec.Command("go", "test", "-c", "-o", program, rig.Root("host", "internal", "document", "reader")).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building the converter: %w\n%s", err, out)
	}
	convert := exec.Command(program, "-test.run=^$", "-test.bench=SavedPages", "-test.benchtime=1x")
	for i, page := range pages {
		path := filepath.Join(scratch, fmt.Sprintf("%d.html", i))
		if err := os.WriteFile(path, []byte(page.HTML), 0o600); err != nil {
			return 0, err
		}
		convert.Args = append(convert.Args, path, page.URL)
	}
	if out, err := convert.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("converting: %w\n%s", err, out)
	}
	return convert.ProcessState.UserTime() + convert.ProcessState.SystemTime(), nil
}

func defuddleCPU(pages []savedPage) (time.Duration, error) {
	peer, err := installPeer("defuddle", defuddleVersion)
	if err != nil {
		return 0, err
	}
	bundle, err := os.ReadFile(filepath.Join(peer, "dist", "index.full.js"))
	if err != nil {
		return 0, err
	}
	chrome, err := rig.Start(rig.Options{})
	if err != nil {
		return 0, err
	}
	defer chrome.Close()
	session, err := blankTab(chrome)
	if err != nil {
		return 0, err
	}
	if err := chrome.Evaluate(session, string(bundle)+"\n;0", nil); err != nil {
		return 0, fmt.Errorf("loading Defuddle: %w", err)
	}
	var total time.Duration
	converted := 0
	for _, page := range pages {
		spent, length, err := defuddle(chrome, session, page)
		if err != nil {
			return 0, fmt.Errorf("Defuddle on %s: %w", page.URL, err)
		}
		total += spent
		converted += min(length, 1)
	}
	if converted*2 < len(pages) {
		return 0, fmt.Errorf("Defuddle gave text for only %d of %d pages", converted, len(pages))
	}
	return total, nil
}

func blankTab(chrome *rig.Chrome) (session string, err error) {
	var tab struct{ TargetID, SessionID string }
	if err := chrome.Send("", "Target.createTarget", map[string]any{"url": "about:blank"}, &tab); err != nil {
		return "", err
	}
	if err := chrome.Send("", "Target.attachToTarget", map[string]any{"targetId": tab.TargetID, "flatten": true}, &tab); err != nil {
		return "", err
	}
	return tab.SessionID, chrome.Send(tab.SessionID, "Performance.enable", nil, nil)
}

func defuddle(chrome *rig.Chrome, session string, page savedPage) (spent time.Duration, length int, err error) {
	literal, err := json.Marshal(page)
	if err != nil {
		return 0, 0, err
	}
	if err := chrome.Evaluate(session, "globalThis.saved = "+string(literal)+";0", nil); err != nil {
		return 0, 0, err
	}
	before, err := threadTime(chrome, session)
	if err != nil {
		return 0, 0, err
	}
	const convert = `new Defuddle(new DOMParser().parseFromString(saved.HTML, "text/html"), {url: saved.URL || undefined, markdown: true}).parse().content.length`
	if err := chrome.Evaluate(session, convert, &length); err != nil {
		return 0, 0, err
	}
	after, err := threadTime(chrome, session)
	return after - before, length, err
}

func threadTime(chrome *rig.Chrome, session string) (time.Duration, error) {
	var got struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}
	if err := chrome.Send(session, "Performance.getMetrics", nil, &got); err != nil {
		return 0, err
	}
	for _, metric := range got.Metrics {
		if metric.Name == "ThreadTime" {
			return time.Duration(metric.Value * float64(time.Second)), nil
		}
	}
	return 0, fmt.Errorf("no ThreadTime among Chromium's %d metrics", len(got.Metrics))
}
