package command

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tabwire/bridge/wire"
	"tabwire/host/internal/fault"
)

// shapeFlags say which lines a snapshot has.
var shapeFlags = []Flag{
	{Name: "interactive", Short: "i", Help: "only controls, headings and frames"},
	{Name: "compact", Short: "c", Help: "no lines that only give structure"},
	{Name: "urls", Short: "u", Help: "with links' addresses"},
	{Name: "depth", Short: "d", Value: "N", Help: "no deeper than this"},
	{Name: "selector", Short: "s", Value: "TARGET", Help: "only what is inside this element"},
	{Name: "filter", Value: "TEXT", Help: "only the lines and rows that hold this text"},
	{Name: "only", Value: "CSS", Help: "only the elements that match, such as \"a,button\""},
}

var snapshotCommands = []*Command{
	{Name: "snapshot", Summary: "the page as a tree, with refs; -i for controls only", Run: snapshot, Flags: append(slices.Clip(shapeFlags),
		Flag{Name: "delta", Help: "only what differs from the last snapshot"},
		Flag{Name: "full", Help: "with --delta: the whole tree again"},
	)},
	{Name: "diff snapshot", Summary: "how the page differs from the last snapshot", Run: diffSnapshot, Flags: append(slices.Clip(shapeFlags),
		Flag{Name: "baseline", Short: "b", Value: "FILE", Help: "compare with a saved snapshot instead"},
	)},
}

// baseline is a session's last snapshot, whole.
type baseline struct {
	text     string
	shape    map[string]string
	revision int
}

func (c *Call) shape() map[string]string {
	shape := map[string]string{}
	for _, flag := range shapeFlags {
		if c.Has(flag.Name) {
			shape[flag.Name] = c.Flag(flag.Name)
		}
	}
	return shape
}

func (c *Call) baseline() baseline {
	c.job.mu.Lock()
	defer c.job.mu.Unlock()
	return c.job.baselines[c.Session+"/"+c.name]
}

func (c *Call) setBaseline(text string) (revision int) {
	c.job.mu.Lock()
	defer c.job.mu.Unlock()
	key := c.Session + "/" + c.name
	last := c.job.baselines[key]
	if last.text != text || last.revision == 0 {
		last.revision++
	}
	c.job.baselines[key] = baseline{text, c.shape(), last.revision}
	return last.revision
}

func (c *Call) takeSnapshot(ctx context.Context) (tree, error) {
	scope, err := c.flagTarget("selector")
	if err != nil {
		return nil, err
	}
	depth, err := c.Count("depth", 1000)
	if err != nil {
		return nil, err
	}
	step := &wire.SnapshotStep{Interactive: c.On("interactive"), Urls: c.On("urls"), Scope: scope, Only: c.Flag("only")}
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Snapshot{Snapshot: step}})
	if err != nil {
		return nil, err
	}
	nodes := tree(acted.GetNodes())
	if c.Has("filter") {
		nodes = nodes.matching(c.Flag("filter"))
	}
	if c.On("compact") {
		nodes = nodes.compact()
	}
	if c.Has("depth") {
		nodes = slices.DeleteFunc(nodes, func(node *wire.PageNode) bool { return int(node.GetDepth()) > depth })
	}
	return nodes, nil
}

func snapshot(ctx context.Context, c *Call) (*Output, error) {
	last := c.baseline()
	nodes, err := c.takeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	all := nodes.lines()
	whole := strings.Join(all, "\n")
	revision := c.setBaseline(whole)
	if c.On("delta") && !c.On("full") && last.revision > 0 && maps.Equal(last.shape, c.shape()) {
		output := difference(last.text, whole)
		output.Data["revision"] = revision
		if last.text == whole {
			output.Text = fmt.Sprintf("unchanged (revision %d)", revision)
		}
		return output, nil
	}

	output := &Output{Page: whole, Fitted: true, Data: map[string]any{"origin": c.tab.GetUrl()}}
	if len(nodes) == 0 {
		output.Text = "(nothing to show: the page is empty or still loading, or no line matches)"
	}
	if c.budget > 0 && weigh(whole) > c.budget {
		path, err := c.Spill("snapshot.txt", []byte(whole+"\n"))
		if err != nil {
			return nil, err
		}
		var shown []string
		shown, nodes = fit(nodes, all, c.budget)
		output.Page = strings.Join(shown, "\n")
		output.Footer = fmt.Sprintf("[truncated: %d of %d lines, main content first. Narrow it with --filter TEXT or -s TARGET, or scroll. Full snapshot path: %s]", len(nodes), len(all), path)
		output.Data["truncated"], output.Data["path"] = true, path
	}
	output.Data["snapshot"] = output.Page
	if c.On("json") {
		output.Data["refs"] = refTable(nodes)
	}
	return output, nil
}

func refTable(nodes tree) map[string]map[string]string {
	refs := map[string]map[string]string{}
	for _, node := range nodes {
		if node.GetRef() > 0 {
			refs[refName(node)] = map[string]string{"role": node.GetRole(), "name": node.GetName()}
		}
	}
	return refs
}

func diffSnapshot(ctx context.Context, c *Call) (*Output, error) {
	last := c.baseline()
	switch {
	case c.Has("baseline"):
		var err error
		if last.text, err = c.readBaseline(ctx, c.Flag("baseline")); err != nil {
			return nil, err
		}
	case last.revision == 0:
		return nil, fault.New(fault.NotFound, "There is no earlier snapshot to compare with. Take one with `snapshot`, act, then diff.")
	case len(c.shape()) == 0:
		maps.Copy(c.flags, last.shape)
	}
	nodes, err := c.takeSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	whole := strings.Join(nodes.lines(), "\n")
	c.setBaseline(whole)
	return difference(last.text, whole), nil
}

func (c *Call) readBaseline(ctx context.Context, typed string) (string, error) {
	file, err := c.Files.Find(ctx, typed)
	switch {
	case err != nil:
		return "", err
	case !file.Exists():
		return "", fault.New(fault.NotFound, "Cannot read the baseline: there is no file %s. Save one with `snapshot --max-output 0 > FILE`.", file.Path)
	case !file.IsFile() || file.Size() > maxSpillBytes:
		return "", fault.New(fault.BadInput, "%s is not a snapshot file of at most %d MB.", file.Path, maxSpillBytes>>20)
	}
	saved, err := c.openFile(ctx, file)
	if err != nil {
		return "", err
	}
	// Windows PowerShell's > writes UTF-16.
	content, err := io.ReadAll(transform.NewReader(saved, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return strings.TrimRight(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n"), err
}

func difference(before, after string) *Output {
	diff := udiff.Unified("before", "after", before+"\n", after+"\n")
	_, hunks, _ := strings.Cut(diff, "+++ after")
	added, removed := strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	output := &Output{Page: strings.TrimSpace(hunks), Data: map[string]any{"diff": diff, "additions": added, "removals": removed, "changed": diff != ""}}
	if diff == "" {
		output.Text = "No changes."
	} else {
		output.Footer = fmt.Sprintf("%s added, %d removed.", plural(added, "line"), removed)
	}
	return output
}
