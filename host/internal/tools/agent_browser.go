package tools

import (
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command"
	"tabwire/host/internal/text"
)

type browserArgs struct {
	Args        []string `json:"args" jsonschema:"One command's words, e.g. [\"fill\",\"@e3\",\"Ada\"]"`
	Stdin       string   `json:"stdin,omitempty" jsonschema:"For batch (JSON array of args) or fill|eval --stdin"`
	SessionMode string   `json:"sessionMode,omitempty" enum:"auto,fresh" jsonschema:"fresh: a throw-away browser with no logins, until close"`
}

var agentBrowser = Define(Tool{
	Name:  "agent_browser",
	Label: "Browser",
	Description: "Operate pages in background tabs of the user's Chrome, with agent-browser's commands: " +
		"open URL, snapshot -i [--filter TEXT], read, collect [--out F] (a list, all pages), click|hover|check T, fill|type|select T TEXT, form LABEL=VALUE…, " +
		"press KEY, scroll, get text|value T, get url, wait T|--text S|--url GLOB, eval JS, tab [new|close|ID], " +
		"dialog accept|dismiss, upload T FILE, download T|URL PATH, screenshot, console, errors, network requests, batch, flow start|save|run (repeat a job), handover REASON (the user signs in), pick (the user points), close. " +
		"T is a ref (@e3), CSS or visible text. --help lists the rest.",
	Snippet: "Click, fill and inspect pages in the user's Chrome",
	Guidelines: []string{
		"agent_browser: open, snapshot -i, then act on refs. Actions wait, verify and report what changed, with new refs; " +
			"snapshot again only after a navigation. To just read a page, use visit_page.",
	},
}, func(ctx context.Context, session *Session, args browserArgs) (*Result, error) {
	invocation, err := command.Split(args.Args)
	if err != nil {
		return nil, err
	}
	invocation.Stdin = args.Stdin
	if args.SessionMode == "fresh" {
		invocation.Default("fresh", "true")
	}
	if invocation.Entry.Offline {
		invocation.TakePlace()
		return session.run(ctx, invocation)
	}
	return session.runRouted(ctx, invocation)
})

func (s *Session) run(ctx context.Context, invocation *command.Invocation) (*Result, error) {
	return ResultOf(s.Commands.Run(ctx, s.commandEnv(), invocation))
}

// Do runs a typed command in the session's browser. Call it within a tool that is wrapped in Routed.
func (s *Session) Do(ctx context.Context, typed command.Command, options command.Options) (*command.Reply, error) {
	return s.Commands.Do(ctx, s.commandEnv(), typed, options)
}

// ResultOf makes a tool's result from a command's reply.
func ResultOf(reply *command.Reply, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return &Result{Text: reply.Text, Images: reply.Images, Details: reply.Details}, nil
}

func (s *Session) commandEnv() command.Env {
	return command.Env{Browser: s.Browser, Session: s.Hello.GetSession(), Files: s.Files, Mark: text.Untrusted, Notice: s.notice, Pages: pages{s}, Viewer: s.viewer}
}

func (s *Session) viewer(ctx context.Context) (command.Viewer, error) {
	summarizer, err := s.Summarizer(ctx)
	return func(ctx context.Context, image *wire.Image, prompt string) (string, string, error) {
		digest, err := summarizer.Image(ctx, image, prompt)
		if err != nil {
			return "", "", err
		}
		return digest.Text, digest.Model, nil
	}, err
}
