package command

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/command/argv"
	"tabwire/host/internal/fault"
	"tabwire/host/internal/files"
)

// Invocation is a line that names a command. Its words are not interpreted until it runs, so a client or a router
// may still take out the flags that choose a browser.
type Invocation struct {
	*argv.Line
	Entry *Entry
}

// Split finds the command, the arguments and the flags of a line.
func Split(words []string) (*Invocation, error) {
	line, err := grammar.Parse(words)
	if err != nil {
		return nil, err
	}
	return &Invocation{line, entries[line.Spec]}, nil
}

// PlaceFlags are the flags that choose a browser. A command such as `wait` may have one of those names for itself.
func (in *Invocation) PlaceFlags() []string {
	return slices.DeleteFunc([]string{"fresh", "profile", "session-name", "state", "user-agent", "headed", "auto-connect"}, func(name string) bool {
		return slices.ContainsFunc(in.Entry.Flags, func(own argv.Flag) bool { return own.Name == name })
	})
}

// TakePlace removes the flags that choose a browser, and returns them by name.
func (in *Invocation) TakePlace() map[string]string {
	given := map[string]string{}
	for _, name := range in.PlaceFlags() {
		if in.Has(name) {
			given[name] = in.Take(name)
		}
	}
	return given
}

// ReadsStdin reports whether the command takes its input from standard input.
func (in *Invocation) ReadsStdin() bool { return in.Entry.Stdin != nil && in.Entry.Stdin(in.Line) }

// Options are the flags of every command.
type Options struct {
	// Session names a separate set of tabs within the caller's session.
	Session string
	// Timeout is zero for each step's own.
	Timeout time.Duration
	// Budget is nil for the default, and 0 for none.
	Budget          *int
	JSON, Overwrite bool
	// Unmarked leaves out the untrusted mark.
	Unmarked bool
}

// SetTimeout checks a time in milliseconds.
func (o *Options) SetTimeout(ms int) error {
	o.Timeout = time.Duration(max(ms, 1)) * time.Millisecond
	return argv.InRange("--timeout", ms, 0, longestWaitMs)
}

// parse interprets the line. Its flags are laid over the options given, which are fit to render an error with.
func (in *Invocation) parse(options *Options) (Command, error) {
	options.Session = in.Flag("session")
	if in.Has("json") {
		options.JSON = in.On("json")
	}
	if in.Has("overwrite") {
		options.Overwrite = in.On("overwrite")
	}
	if in.Entry.Offline || in.Has("content-boundaries") && !in.On("content-boundaries") {
		options.Unmarked = true
	}
	if err := in.checkGlobalFlags(); err != nil {
		return nil, err
	}
	if in.Has("timeout") {
		ms, err := in.Count("timeout", longestWaitMs)
		if err := cmp.Or(err, options.SetTimeout(ms)); err != nil {
			return nil, err
		}
	}
	if in.Has("max-output") {
		limit, err := in.Count("max-output", files.MaxSpillBytes)
		if err != nil {
			return nil, err
		}
		options.Budget = &limit
	}
	return in.Entry.Parse(in.Line)
}

func (in *Invocation) checkGlobalFlags() error {
	switch {
	case in.Stdin != "" && !in.ReadsStdin():
		return fault.New(fault.BadInput, "`%s` reads no stdin here. It is for `batch` with no arguments, and for `fill`, `type` and `eval` with --stdin.", in.Entry.Name)
	case in.Has("browser"):
		return fault.New(fault.Unsupported, "--browser chooses the kind of browser to connect to, and this client is connected already. Use --profile LABEL or --fresh.")
	case slices.ContainsFunc(in.PlaceFlags(), in.Has):
		return fault.New(fault.BadInput, "Give --fresh, --profile and the other flags that choose a browser to the batch itself.")
	case in.Has("pin-tab") && !in.On("pin-tab"):
		return fault.New(fault.Unsupported, "--pin-tab cannot be turned off. %s", argv.WhyRefused("--no-pin-tab"))
	}
	return nil
}

// echo is the command line without the text that it enters, which may be a secret.
func (in *Invocation) echo() []string {
	if in.Entry.SecretFrom == nil {
		return in.Argv
	}
	shown := in.Entry.SecretFrom(in.Line)
	if len(in.Args) <= shown {
		return in.Argv
	}
	return slices.Concat(strings.Fields(in.Entry.Name), in.Args[:shown], []string{"[hidden]"})
}
