package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tabwire/bridge/wire"
	"tabwire/host/internal/budget"
	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/command/snapshot"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
	"tabwire/host/internal/text"
)

// shapeFlags say which lines a snapshot has.
var shapeFlags = []argv.Flag{
	{Name: "interactive", Short: "i", Help: "only controls, headings and frames"},
	{Name: "compact", Short: "c", Help: "no lines that only give structure"},
	{Name: "urls", Short: "u", Help: "with links' addresses"},
	{Name: "depth", Short: "d", Value: "N", Help: "no deeper than this"},
	{Name: "selector", Short: "s", Value: "TARGET", Help: "only what is inside this element"},
	{Name: "filter", Value: "TEXT", Help: "only the lines and rows that hold this text"},
	{Name: "only", Value: "CSS", Help: "only the elements that match, such as \"a,button\""},
}

var snapshotCommands = []*Entry{
	{Name: "snapshot", Summary: "the page as a tree, with refs; -i for controls only", Parse: parseSnapshot, KeepsBudget: true, Flags: append(slices.Clip(shapeFlags),
		argv.Flag{Name: "delta", Help: "only what differs from the last snapshot"},
		argv.Flag{Name: "full", Help: "with --delta: the whole tree again"},
	)},
	{Name: "diff snapshot", Summary: "how the page differs from the last snapshot", Parse: parseDiff, Flags: append(slices.Clip(shapeFlags),
		argv.Flag{Name: "baseline", Short: "b", Value: "FILE", Help: "compare with a saved snapshot instead"},
	)},
}

func parseShape(in *argv.Line) (snapshot.Shape, error) {
	scope, badScope := in.Target("selector")
	depth, badDepth := in.Count("depth", 1000)
	shape := snapshot.Shape{
		Interactive: in.On("interactive"), Compact: in.On("compact"), URLs: in.On("urls"),
		Scope: scope, Filter: in.Flag("filter"), Only: in.Flag("only"),
	}
	if in.Has("depth") {
		shape.Depth = &depth
	}
	return shape, cmp.Or(badScope, badDepth)
}

// takeSnapshot also makes the snapshot the session's baseline.
func (c *Call) takeSnapshot(ctx context.Context, shape snapshot.Shape) (snapshot.Tree, snapshot.Baseline, error) {
	acted, err := c.Look(ctx, &wire.Act{Step: &wire.Act_Snapshot{Snapshot: shape.Step()}})
	if err != nil {
		return nil, snapshot.Baseline{}, err
	}
	nodes := shape.Apply(acted.GetNodes())
	return nodes, c.job.baselines.Set(c.Session, c.options.Session, strings.Join(nodes.Lines(), "\n"), shape), nil
}

// Snapshot lists the page as a tree, with refs.
type Snapshot struct {
	Shape snapshot.Shape
	// Delta gives only what differs from the last snapshot, if that had the same shape.
	Delta bool
}

func parseSnapshot(in *argv.Line) (Command, error) {
	shape, err := parseShape(in)
	return Snapshot{shape, in.On("delta") && !in.On("full")}, err
}

func (s Snapshot) Run(ctx context.Context, c *Call) (Result, error) {
	last := c.job.baselines.Last(c.Session, c.options.Session)
	nodes, now, err := c.takeSnapshot(ctx, s.Shape)
	if err != nil {
		return nil, err
	}
	if s.Delta && last.Revision > 0 && last.Shape.Equal(s.Shape) {
		return difference{snapshot.Compare(last.Text, now.Text), now.Revision}, nil
	}
	result := pageTree{url: c.tab.GetUrl(), text: now.Text, nodes: nodes, total: len(nodes), withRefs: c.options.JSON}
	if c.budget > 0 && budget.Weigh(now.Text) > c.budget {
		var shown []string
		shown, result.nodes = snapshot.Fit(nodes, nodes.Lines(), c.budget)
		result.text = strings.Join(shown, "\n")
		result.fullPath, err = c.store.Spill("snapshot.txt", []byte(now.Text+"\n"))
	}
	return result, err
}

// pageTree is a snapshot that has been fitted to the budget, which takes more than cutting off its end.
type pageTree struct {
	url, text string
	// nodes are those shown, out of total. If some were left out, the file at fullPath has them.
	nodes    snapshot.Tree
	total    int
	fullPath string
	withRefs bool
}

func (t pageTree) Output() *Output {
	output := &Output{Page: t.text, Fitted: true, Data: object{"origin": t.url, "snapshot": t.text}}
	if t.total == 0 {
		output.Text = "(nothing to show: the page is empty or still loading, or no line matches)"
	}
	if t.fullPath != "" {
		output.Footer = fmt.Sprintf("[truncated: %d of %d lines, main content first. Narrow it with --filter TEXT or -s TARGET, or scroll. Full snapshot path: %s]", len(t.nodes), t.total, t.fullPath)
		output.Data["truncated"], output.Data["path"] = true, t.fullPath
	}
	if t.withRefs {
		output.Data["refs"] = t.nodes.Refs()
	}
	return output
}

type diffSnapshot struct {
	shape snapshot.Shape
	// keepShape uses that of the last snapshot, since the line gave none.
	keepShape bool
	// baseline is the path of a saved snapshot, or nil for the session's last.
	baseline *string
}

func parseDiff(in *argv.Line) (Command, error) {
	shape, err := parseShape(in)
	if in.Has("baseline") {
		return diffSnapshot{shape: shape, baseline: new(in.Flag("baseline"))}, err
	}
	return diffSnapshot{shape: shape, keepShape: !slices.ContainsFunc(shapeFlags, func(flag argv.Flag) bool { return in.Has(flag.Name) })}, err
}

func (d diffSnapshot) Run(ctx context.Context, c *Call) (Result, error) {
	last := c.job.baselines.Last(c.Session, c.options.Session)
	switch {
	case d.baseline != nil:
		var err error
		if last.Text, err = c.readBaseline(ctx, *d.baseline); err != nil {
			return nil, err
		}
	case last.Revision == 0:
		return nil, fault.New(fault.NotFound, "There is no earlier snapshot to compare with. Take one with `snapshot`, act, then diff.")
	case d.keepShape:
		d.shape = last.Shape
	}
	_, now, err := c.takeSnapshot(ctx, d.shape)
	if err != nil {
		return nil, err
	}
	return difference{Diff: snapshot.Compare(last.Text, now.Text)}, nil
}

func (c *Call) readBaseline(ctx context.Context, typed string) (string, error) {
	content, _, err := c.readText(ctx, typed, files.MaxSpillBytes, "baseline", "Save one with `snapshot --max-output 0 > FILE`.")
	return strings.TrimRight(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), err
}

type difference struct {
	snapshot.Diff
	// revision is set only for `snapshot --delta`.
	revision int
}

func (d difference) Output() *Output {
	output := &Output{Page: d.Hunks, Data: object{"diff": d.Unified, "additions": d.Added, "removals": d.Removed, "changed": d.Unified != ""}}
	if d.revision > 0 {
		output.Data["revision"] = d.revision
	}
	switch {
	case d.Unified != "":
		output.Footer = fmt.Sprintf("%s added, %d removed.", text.Plural(d.Added, "line"), d.Removed)
	case d.revision > 0:
		output.Text = fmt.Sprintf("unchanged (revision %d)", d.revision)
	default:
		output.Text = "No changes."
	}
	return output
}
