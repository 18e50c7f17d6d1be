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
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

var recordCommands = []*Entry{
	{
		Name: "network har start", Summary: "record the tab's requests", Parse: startRecording("har"),
		Flags: []argv.Flag{{Name: "content", Value: "WHICH", Help: "the response bodies to keep: text (default), all or none"}},
	},
	{Name: "network har stop", Usage: "[PATH]", Summary: "save them as a HAR file", Parse: parseStopHAR},
	{Name: "trace start", Summary: "record a performance trace", Parse: startRecording("trace")},
	{Name: "trace stop", Usage: "[PATH]", Summary: "save it for DevTools or Perfetto", Parse: parseStopTracing("trace", "Trace")},
	{Name: "profiler start", Summary: "sample the page's scripts", Parse: startRecording("profiler")},
	{Name: "profiler stop", Usage: "[PATH]", Summary: "save the samples as a trace", Parse: parseStopTracing("profiler", "Profile")},
}

func startRecording(kind string) parser {
	return func(in *argv.Line) (Command, error) {
		step := &wire.RecordStep{Kind: kind, Content: cmp.Or(in.Flag("content"), "text")}
		if err := argv.OneOf("--content", step.GetContent(), "text", "all", "none"); err != nil {
			return nil, err
		}
		return perform(&wire.Act{Step: &wire.Act_Record{Record: step}}, "Recording", object{"started": true}), nil
	}
}

// stopRecording checks the path first: a recording can be ended only once.
func (c *Call) stopRecording(ctx context.Context, kind, path string, output files.Output) (*wire.Acted, *files.Destination, error) {
	output.Private = true // a recording holds what the user's pages sent
	to, err := c.destination(ctx, path, output)
	if err != nil {
		return nil, to, err
	}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Record{Record: &wire.RecordStep{Kind: kind, Stop: true}}})
	return acted, to, err
}

type stopHAR struct{ path string }

func parseStopHAR(in *argv.Line) (Command, error) { return stopHAR{in.Arg(0)}, nil }

func (s stopHAR) Run(ctx context.Context, c *Call) (Result, error) {
	acted, to, err := c.stopRecording(ctx, "har", s.path, files.Output{Kind: "HAR", Suffixes: []string{".har", ".json", ".txt", ".log"}})
	if err != nil {
		return nil, err
	}
	content, err := artifact.HAR(acted.GetExchanges())
	if err != nil {
		return nil, err
	}
	file, err := c.store.Save(ctx, to, "HAR", "network.har", content)
	return savedHAR{saved{file, acted.GetNote()}, len(acted.GetExchanges())}, err
}

type savedHAR struct {
	saved
	requests int
}

func (s savedHAR) Output() *Output {
	output := s.saved.Output()
	output.Text, output.Data["requestCount"] = "Recorded "+text.Plural(s.requests, "request")+".", s.requests
	return output
}

type stopTracing struct{ kind, title, path string }

func parseStopTracing(kind, title string) parser {
	return func(in *argv.Line) (Command, error) { return stopTracing{kind, title, in.Arg(0)}, nil }
}

func (s stopTracing) Run(ctx context.Context, c *Call) (Result, error) {
	acted, to, err := c.stopRecording(ctx, s.kind, s.path, files.Output{Kind: "recording", Suffixes: []string{".json", ".gz", ".trace", ".cpuprofile", ".txt", ".log"}})
	if err != nil {
		return nil, err
	}
	packed := bytes.Join(acted.GetPieces(), nil)
	content, err := gunzip(packed)
	if err != nil {
		return nil, fmt.Errorf("the browser sent a damaged recording: %w", err)
	}
	name := s.kind + ".json"
	// DevTools and Perfetto both open a packed trace.
	if to == nil && len(content) > files.MaxSpillBytes || to != nil && strings.HasSuffix(strings.ToLower(to.Path), ".gz") {
		name, content = name+".gz", packed
	}
	file, err := c.store.Save(ctx, to, s.title, name, content)
	return saved{file, acted.GetNote()}, err
}

func gunzip(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
