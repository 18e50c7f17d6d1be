package command

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

const longestWait = 10 * time.Minute

// Job runs commands, and keeps what outlasts one: each session's last snapshot, and the list of its files.
type Job struct {
	dir home.Dir

	mu        sync.Mutex
	baselines map[string]baseline   // by session
	manifests map[string][]Artifact // by session
}

// NewJob returns a Job for the host whose folder is dir.
func NewJob(dir home.Dir) *Job {
	return &Job{dir: dir, baselines: map[string]baseline{}, manifests: map[string][]Artifact{}}
}

// Forget removes what was kept for an agent session and the sessions named within it.
func (j *Job) Forget(session string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	delete(j.manifests, session)
	for name := range j.baselines {
		if name == session || strings.HasPrefix(name, session+"/") {
			delete(j.baselines, name)
		}
	}
}

// Env is what a command knows of its caller.
type Env struct {
	Browser *chrome.Browser
	Session string
	// Files are the caller's. Nil is for a command that runs with no host.
	Files *files.Access
	// Mark sets a page's text apart as untrusted. Nil leaves it as it is.
	Mark func(url, text string) string
	// Load reads a URL as Markdown, without a tab of the session.
	Load func(ctx context.Context, url string, whole bool) (*Article, error)
	// Viewer returns the model that describes a picture.
	Viewer func(ctx context.Context) (Viewer, error)

	trail *trail
}

// Call is one command while it runs.
type Call struct {
	*Invocation
	Env
	Stdin string
	job   *Job
	// name is the session that --session chose within the caller's, if any.
	name     string
	patience time.Duration
	budget   int
	tab      *wire.DrivenTab
	changes  []*wire.PageChanges
	// reachedPage says that a step was sent, so that an error may quote the page.
	reachedPage bool
	// envelopeMark takes the place of Mark under --json.
	envelopeMark func(url, text string) string
}

// Result is a command's outcome, ready to show.
type Result struct {
	Text   string
	Images []*wire.Image
	Files  []File
	// Data is the payload of the --json envelope.
	Data map[string]any
	// Details tell a client of the files that were written.
	Details map[string]any
	// Tab is the current tab afterwards, if the command reached the browser.
	Tab *wire.DrivenTab
}

// Run carries out a command line. Under --json, the text of the result and of an error is the envelope.
func (j *Job) Run(ctx context.Context, env Env, argv []string, stdin string) (*Result, error) {
	invocation, err := Parse(argv)
	if err != nil {
		return nil, err
	}
	if env.Files == nil {
		env.Files = files.Local(j.dir)
	}
	env.trail = &trail{typed: map[string]string{}}
	call := &Call{Invocation: invocation, Env: env, Stdin: stdin, job: j}
	result, err := call.run(ctx)
	if batch, ok := errors.AsType[batchFailure](err); ok {
		j.account(ctx, env, batch.saved) // an error has no details, but the session's next manifest lists these
	}
	if invocation.On("json") {
		result, err = call.inEnvelope(result, err)
	}
	if err == nil {
		result.Details = j.account(ctx, env, result.Files)
	}
	return result, err
}

func (c *Call) run(ctx context.Context) (*Result, error) {
	if err := c.applyGlobalFlags(); err != nil {
		return nil, err
	}
	output, err := c.Command.Run(ctx, c)
	if err != nil {
		return nil, c.markFailure(err)
	}
	return c.render(output)
}

func (c *Call) applyGlobalFlags() error {
	if c.Stdin != "" && !c.ReadsStdin() {
		return fault.New(fault.BadInput, "`%s` reads no stdin here. It is for `batch` with no arguments, and `eval --stdin`.", c.Command.Name)
	}
	if c.Has("browser") {
		return fault.New(fault.Unsupported, "--browser chooses the kind of browser to connect to, and this client is connected already. Use --profile LABEL or --fresh.")
	}
	if c.Has("fresh") || c.Has("profile") {
		return fault.New(fault.BadInput, "Give --fresh and --profile to the batch itself.")
	}
	if c.Has("pin-tab") && !c.On("pin-tab") {
		return fault.New(fault.Unsupported, "--pin-tab cannot be turned off. %s", refusedFlags["--no-pin-tab"])
	}
	if name := c.Flag("session"); name != "" {
		c.name, c.Browser = name, c.Browser.Within(name)
	}
	if c.Has("content-boundaries") && !c.On("content-boundaries") {
		c.Mark = nil
	}
	if c.On("json") {
		c.envelopeMark, c.Mark = c.Mark, nil
	}
	timeout, err := c.Count("timeout", int(longestWait.Milliseconds()))
	if err != nil {
		return err
	}
	if c.Has("timeout") {
		c.patience = time.Duration(max(timeout, 1)) * time.Millisecond
	}
	c.budget = defaultBudget
	if c.Has("max-output") {
		c.budget, err = c.Count("max-output", maxSpillBytes)
	}
	return err
}

// Act sends one step to the browser. What it changed is added to the command's output.
func (c *Call) Act(ctx context.Context, act *wire.Act) (*wire.Acted, error) {
	if act.GetTimeoutMs() == 0 {
		act.TimeoutMs = uint32(c.patience.Milliseconds())
	}
	c.reachedPage = true
	acted, err := c.Browser.Act(ctx, act)
	if err != nil {
		return nil, err
	}
	c.tab = acted.GetTab()
	c.changes = append(c.changes, acted.GetChanges())
	return acted, nil
}

// Perform sends an action, and words its success, such as `✓ Clicked button "Save"`.
func (c *Call) Perform(ctx context.Context, act *wire.Act, did string, data map[string]any) (*Output, error) {
	acted, err := c.Act(ctx, act)
	if err != nil {
		return nil, err
	}
	return doneTo(did, acted.GetSubject(), acted.GetNote(), data), nil
}

// doneTo words a success whose subject and note may quote the page.
func doneTo(did, subject, note string, data map[string]any) *Output {
	if subject == "" && note == "" {
		return done(did, "", data)
	}
	quote := subject
	if note != "" {
		quote = strings.TrimPrefix(subject+". "+note, ". ")
		data["note"] = note
	}
	if subject == "" {
		did += "."
	}
	return &Output{Text: "✓ " + did, Quote: quote, Data: data}
}

func done(what, note string, data map[string]any) *Output {
	text := "✓ " + strings.TrimSpace(what)
	if note != "" {
		text += ". " + note
		data["note"] = note
	}
	return &Output{Text: text, Data: data}
}
