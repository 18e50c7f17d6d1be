package cli

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"

	"tabwire/bridge/socket"
	"tabwire/bridge/wire"
	"tabwire/host/internal/client"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/search"
	"tabwire/host/internal/text"
)

const (
	liveQuery  = "tide tables"
	liveAtOnce = 3
	// maxLiveDetail keeps a row on one line.
	maxLiveDetail = 110

	liveOK      = "ok"
	liveSkipped = "skipped"
)

// livePages are public pages that are unlikely to go away, one for each kind that an extractor reads.
var livePages = [][2]string{
	{"X post", "https://x.com/jack/status/20"},
	{"Reddit thread", "https://www.reddit.com/r/IAmA/comments/z1c9z/"},
	{"Amazon product", "https://www.amazon.com/dp/0262033844"},
	{"Amazon search", "https://www.amazon.com/s?k=usb+cable"},
	{"Google Scholar", "https://scholar.google.com/scholar?q=tides"},
	{"YouTube video", "https://www.youtube.com/watch?v=jNQXAC9IVRw"},
	{"GitHub repository", "https://github.com/golang/go"},
	{"GitHub issue", "https://github.com/golang/go/issues/9"},
	{"Stack Exchange", "https://stackoverflow.com/questions/11227809"},
	{"Hacker News", "https://news.ycombinator.com/item?id=8863"},
	{"Discourse", "https://discuss.python.org/t/22606"},
}

// probe is one real request, and its row in the table.
type probe struct {
	Target string `json:"target"`
	// Result is "ok", "skipped" or an error code.
	Result string `json:"result"`
	Route  string `json:"route,omitempty"`
	Millis int64  `json:"ms"`
	Detail string `json:"detail"`

	tool         string
	arguments    map[string]any
	needsBrowser bool
}

// doctorLive asks each engine and each extractor's site once, through the host that an agent would use.
func (a *app) doctorLive(ctx context.Context) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	host, err := a.connect(ctx, a.hello())
	if err != nil {
		return err
	}
	defer host.Close()
	kind := host.Host.GetHost().GetKind()

	var probes []*probe
	for _, engine := range (&search.Searcher{Settings: settings.Search}).Engines() {
		arguments := map[string]any{"query": liveQuery, "engine": engine}
		probes = append(probes, &probe{Target: engine, tool: "search_web", arguments: arguments, needsBrowser: engine == "google"})
	}
	for _, page := range livePages {
		arguments := map[string]any{"url": page[1], "maxItems": 10}
		probes = append(probes, &probe{Target: page[0], tool: "visit_page", arguments: arguments, needsBrowser: !strings.HasPrefix(page[0], "YouTube")})
	}

	ctx, erase := a.showProgress(ctx)
	var group errgroup.Group
	group.SetLimit(liveAtOnce)
	for _, p := range probes {
		if p.needsBrowser && kind == socket.None {
			p.Result, p.Detail = liveSkipped, "needs a browser"
			continue
		}
		group.Go(func() error {
			p.run(ctx, host)
			return ctx.Err()
		})
	}
	err = group.Wait()
	erase()
	if err != nil {
		return err
	}
	setup := fmt.Sprintf("tabwire %s, %s/%s, browser %s, %s", wire.Version, runtime.GOOS, runtime.GOARCH, kind, time.Now().Format(time.DateOnly))
	return a.printProbes(setup, probes)
}

// run records counts and our own messages, and nothing of what the user's account was shown.
func (p *probe) run(ctx context.Context, host *client.Client) {
	started := time.Now()
	result, err := host.CallTool(ctx, p.tool, p.arguments)
	p.Millis = time.Since(started).Milliseconds()
	details := result.GetDetails().GetFields()
	p.Result, p.Route = liveOK, details["route"].GetStringValue()
	switch results := int(details["results"].GetNumberValue()); {
	case err != nil:
		message := strings.TrimPrefix(err.Error(), fmt.Sprintf("the search for %q failed on %s: ", liveQuery, p.Target))
		cause, _, _ := strings.Cut(message, "; ")
		p.Result, p.Detail = string(fault.CodeOf(err)), text.ClipWords(cause, maxLiveDetail)
	case p.tool == "search_web" && results == 0:
		p.Result, p.Detail = string(fault.ChangedLayout), "no results for a query that has many"
	case p.tool == "search_web":
		p.Detail = fmt.Sprintf("%d results", results)
	case !details["extracted"].GetBoolValue():
		p.Result, p.Detail = string(fault.ChangedLayout), "the general reader took the page"
	default:
		p.Detail = fmt.Sprintf("%.0f characters", details["originalChars"].GetNumberValue())
	}
}

// printProbes prints a Markdown table whose columns also line up in a terminal.
func (a *app) printProbes(setup string, probes []*probe) error {
	failed := slices.IndexFunc(probes, func(p *probe) bool { return p.Result != liveOK && p.Result != liveSkipped })
	var err error
	if a.json {
		fields := map[string]any{"ok": failed < 0, "setup": setup, "checks": probes}
		if failed >= 0 {
			fields["error"] = &wire.Fault{Code: probes[failed].Result, Message: probes[failed].Target + ": " + probes[failed].Detail}
		}
		err = a.printJSON(fields)
	} else {
		table := tabwriter.NewWriter(a.stdout, 0, 0, 1, ' ', 0)
		fmt.Fprintf(table, "%s\n\n| Target\t| Result\t| Route\t| ms\t| Detail\n| ---\t| ---\t| ---\t| ---\t| ---\n", setup)
		for _, p := range probes {
			detail := strings.ReplaceAll(text.PrintableLine(p.Detail), "|", `\|`)
			fmt.Fprintf(table, "| %s\t| %s\t| %s\t| %d\t| %s\n", p.Target, p.Result, p.Route, p.Millis, detail)
		}
		err = table.Flush()
	}
	if err == nil && failed >= 0 {
		return errReported
	}
	return err
}
