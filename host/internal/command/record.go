package command

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/files"
)

var recordCommands = []*Command{
	{
		Name: "network har start", Summary: "record the tab's requests", Run: startRecording("har"),
		Flags: []Flag{{Name: "content", Value: "WHICH", Help: "the response bodies to keep: text (default), all or none"}},
	},
	{Name: "network har stop", Usage: "[PATH]", Summary: "save them as a HAR file", Run: stopHAR},
	{Name: "trace start", Summary: "record a performance trace", Run: startRecording("trace")},
	{Name: "trace stop", Usage: "[PATH]", Summary: "save it for DevTools or Perfetto", Run: stopTracing("trace", "Trace")},
	{Name: "profiler start", Summary: "sample the page's scripts", Run: startRecording("profiler")},
	{Name: "profiler stop", Usage: "[PATH]", Summary: "save the samples as a trace", Run: stopTracing("profiler", "Profile")},
}

func startRecording(kind string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		step := &wire.RecordStep{Kind: kind, Content: cmp.Or(c.Flag("content"), "text")}
		if err := oneOf("--content", step.GetContent(), "text", "all", "none"); err != nil {
			return nil, err
		}
		return c.Perform(ctx, &wire.Act{Step: &wire.Act_Record{Record: step}}, "Recording", map[string]any{"started": true})
	}
}

// stopRecording checks the path first: a recording can be ended only once.
func (c *Call) stopRecording(ctx context.Context, kind string, output files.Output) (*wire.Acted, *files.Destination, error) {
	output.Private = true // a recording holds what the user's pages sent
	to, err := c.destination(ctx, c.Arg(0), output)
	if err != nil {
		return nil, to, err
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Record{Record: &wire.RecordStep{Kind: kind, Stop: true}}})
	return acted, to, err
}

func stopHAR(ctx context.Context, c *Call) (*Output, error) {
	acted, to, err := c.stopRecording(ctx, "har", files.Output{Kind: "HAR", Suffixes: []string{".har", ".json", ".txt", ".log"}})
	if err != nil {
		return nil, err
	}
	exchanges := acted.GetExchanges()
	file, err := c.save(ctx, to, "HAR", "network.har", []byte(encode(harOf(exchanges))))
	if err != nil {
		return nil, err
	}
	output := savedOutput(file, acted.GetNote())
	output.Text, output.Data["requestCount"] = "Recorded "+plural(len(exchanges), "request")+".", len(exchanges)
	return output, nil
}

func stopTracing(kind, title string) func(context.Context, *Call) (*Output, error) {
	return func(ctx context.Context, c *Call) (*Output, error) {
		acted, to, err := c.stopRecording(ctx, kind, files.Output{Kind: "recording", Suffixes: []string{".json", ".gz", ".trace", ".cpuprofile", ".txt", ".log"}})
		if err != nil {
			return nil, err
		}
		packed := bytes.Join(acted.GetPieces(), nil)
		content, err := gunzip(packed)
		if err != nil {
			return nil, fmt.Errorf("the browser sent a damaged recording: %w", err)
		}
		name := kind + ".json"
		// DevTools and Perfetto both open a packed trace.
		if to == nil && len(content) > maxSpillBytes || to != nil && strings.HasSuffix(strings.ToLower(to.Path), ".gz") {
			name, content = name+".gz", packed
		}
		file, err := c.save(ctx, to, title, name, content)
		if err != nil {
			return nil, err
		}
		return savedOutput(file, acted.GetNote()), nil
	}
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
