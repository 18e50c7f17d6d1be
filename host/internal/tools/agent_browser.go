package tools

import (
	"context"
	"maps"

	"tabwire/bridge/wire"
	"tabwire/host/internal/chrome"
	"tabwire/host/internal/command"
	"tabwire/host/internal/visit"
)

type browserArgs struct {
	Args        []string `json:"args" jsonschema:"One command's words, e.g. [\"fill\",\"@e3\",\"Ada\"]"`
	Stdin       string   `json:"stdin,omitempty" jsonschema:"For batch (JSON array of args) or eval --stdin"`
	SessionMode string   `json:"sessionMode,omitempty" enum:"auto,fresh" jsonschema:"fresh: a throw-away browser with no logins, until close"`
}

var agentBrowser = Define(Tool{
	Name:  "agent_browser",
	Label: "Browser",
	Description: "Operate pages in background tabs of the user's Chrome, with agent-browser's commands: " +
		"open URL, snapshot -i [--filter TEXT], read, click|hover|check T, fill|type|select T TEXT, form LABEL=VALUE…, " +
		"press KEY, scroll, get text|value T, get url, wait T|--text S|--url GLOB, eval JS, tab [new|close|ID], " +
		"dialog accept|dismiss, upload T FILE, download T PATH, screenshot, console, errors, network requests, batch, handover REASON (the user signs in), close. " +
		"T is a ref (@e3), CSS or visible text. --help lists the rest.",
	Snippet: "Click, fill and inspect pages in the user's Chrome",
	Guidelines: []string{
		"agent_browser: open, snapshot -i, then act on refs. Actions wait, verify and report what changed, with new refs; " +
			"snapshot again only after a navigation. To just read a page, use visit_page.",
	},
}, func(ctx context.Context, session *Session, args browserArgs) (*Result, error) {
	argv := args.Args
	if args.SessionMode == "fresh" {
		invocation, err := command.Parse(argv)
		if err != nil {
			return nil, err
		}
		invocation.Default("fresh", "true")
		argv = invocation.Line()
	}
	return session.Browse(ctx, argv, args.Stdin)
})

// Browse runs one command line of agent_browser, in the browser to which the session has moved.
func (s *Session) Browse(ctx context.Context, argv []string, stdin string) (*Result, error) {
	invocation, err := command.Parse(argv)
	if err != nil {
		return nil, err
	}
	if invocation.Command.Offline {
		invocation.Take("fresh")
		invocation.Take("profile")
		return s.run(ctx, invocation, stdin)
	}
	return s.runRouted(ctx, invocation, stdin)
}

func (s *Session) run(ctx context.Context, invocation *command.Invocation, stdin string) (*Result, error) {
	result, err := s.Commands.Run(ctx, s.commandEnv(), invocation.Line(), stdin)
	if err != nil {
		return nil, err
	}
	details := map[string]any{"url": result.Tab.GetUrl(), "title": result.Tab.GetTitle(), "tab": result.Tab.GetId()}
	maps.Copy(details, result.Details)
	return &Result{Text: result.Text, Images: result.Images, Details: details}, nil
}

func (s *Session) commandEnv() command.Env {
	load := func(ctx context.Context, url string, whole bool) (*command.Article, error) {
		request := visit.Request{Target: url, Whole: whole, Timeout: s.Config.Read.TimeoutMs.Duration()}
		document, err := chrome.Patiently(ctx, s.Browser, func(ctx context.Context) (*visit.Document, error) {
			return s.Visits.Load(ctx, s.Fetch, request)
		})
		if err != nil {
			return nil, err
		}
		return &command.Article{URL: document.URL, Title: document.Title, Markdown: document.Markdown}, nil
	}
	return command.Env{Browser: s.Browser, Session: s.Hello.GetSession(), Files: s.Files, Mark: Untrusted, Load: load, Viewer: s.viewer}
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
