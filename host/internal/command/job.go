package command

import (
	"context"
	"sync"

	"tabwire/bridge/home"
	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command/artifact"
	"tabwire/host/internal/command/flow"
	"tabwire/host/internal/command/snapshot"
	"tabwire/host/internal/files"
)

// Job runs commands, and keeps what outlasts one: each session's last snapshot, its recording and the list of its files.
type Job struct {
	dir        home.Dir
	baselines  snapshot.Baselines
	manifests  artifact.Manifests
	recordings flow.Recordings
	// busyTables holds the path of each progress record that a run is using.
	busyTables sync.Map
}

// NewJob returns a Job for the host whose folder is dir.
func NewJob(dir home.Dir) *Job { return &Job{dir: dir} }

// Forget removes what was kept for an agent session and the sessions named within it.
func (j *Job) Forget(session string) {
	j.manifests.Forget(session)
	j.baselines.Forget(session)
	j.recordings.Forget(session)
}

// Env is what a command knows of its caller.
type Env struct {
	Browser *chrome.Browser
	Session string
	// Files are the caller's. Nil is for a command that runs with no host.
	Files *files.Access
	// Mark sets a page's text apart as untrusted. Nil leaves it as it is.
	Mark func(url, text string) string
	// Notice is what was done before the command. Under --json it is the envelope's warning.
	Notice string
	// Pages reads and judges pages.
	Pages Pages
	// Viewer returns the model that describes a picture.
	Viewer func(ctx context.Context) (Viewer, error)
}

// Reply is a command's result, rendered.
type Reply struct {
	Text    string
	Images  []*wire.Image
	Details Details
	// Unconfirmed says that an action was sent, and its effect was not seen.
	Unconfirmed bool
}

// Details are for a client to display.
type Details struct {
	// These are of the current tab afterwards. They are empty if there is none, or the command did not reach the browser.
	URL   string `json:"url"`
	Title string `json:"title"`
	Tab   string `json:"tab"`
	artifact.Report
}

// Run carries out a command line.
func (j *Job) Run(ctx context.Context, env Env, in *Invocation) (*Reply, error) {
	var options Options
	command, err := in.parse(&options)
	if err != nil {
		return j.newCall(env, options).reply(ctx, nil, err)
	}
	return j.Do(ctx, env, command, options)
}

// Do carries out a command. With options.JSON, the text of the reply and of an error is the envelope.
func (j *Job) Do(ctx context.Context, env Env, command Command, options Options) (*Reply, error) {
	call := j.newCall(env, options)
	shown, err := call.execute(ctx, command)
	return call.reply(ctx, shown, err)
}

func (j *Job) newCall(env Env, options Options) *Call {
	if env.Files == nil {
		env.Files = files.Local(j.dir)
	}
	return (&Call{Env: env, job: j, store: artifact.NewStore(env.Files)}).child(options)
}
