package cli

import (
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tabwire/bridge/wire"
)

// readParameters maps the flags of read onto the parameters of visit_page.
var readParameters = map[string]string{
	"render": "render", "summary": "summary", "find": "find", "outline": "outline", "offset": "offset",
	"max-chars": "maxChars", "max-items": "maxItems", "url": "baseUrl", "selector": "selector",
	"site": "site", "max-pages": "maxPages",
}

func readCommand(a *app) *cobra.Command {
	var full, noLinks bool
	command := &cobra.Command{
		Use:   "read URL|FILE...",
		Short: "Read pages, PDFs, Office files or saved files as Markdown",
		Example: `  tabwire read example.com
  tabwire read go.dev/ref/spec --find "method sets"
  tabwire read go.dev/doc/ --site --find "workspace mode"
  tabwire read saved.html --url https://example.com/docs/ --max-chars 0`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, targets []string) error {
			arguments := givenArguments(cmd.Flags(), readParameters)
			arguments["urls"], arguments["clean"], arguments["links"] = listOf(targets), !full, !noLinks
			result, err := a.callTool(cmd.Context(), "visit_page", arguments)
			if err != nil {
				return err
			}
			return a.printPages(result)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&full, "full", false, "the whole page, with its navigation")
	flags.BoolVar(&noLinks, "no-links", false, "links as plain text")
	flags.String("selector", "", "only the elements that match this `CSS`")
	flags.Bool("render", false, "load the page in a tab")
	flags.Bool("summary", false, "only a model's digest; needs the summary.baseUrl setting")
	flags.String("find", "", "only the passages that match these `words`")
	flags.Bool("outline", false, "only the headings")
	flags.Bool("site", false, "search the pages under the URL with --find, or list them")
	flags.Int("max-pages", 0, "the most pages that --site reads: 100 unless set, 250 on this computer")
	flags.Int("offset", 0, "start at this character")
	flags.Int("max-chars", 0, "the budget, 20000 unless set; 0 for no limit")
	flags.Int("max-items", 0, "the most posts, comments or rows to collect")
	flags.String("url", "", "where a saved file came from, for its links")
	return command
}

// givenArguments returns the flags that were set, under their parameters' names, so that defaults live in the tool alone.
func givenArguments(flags *pflag.FlagSet, parameters map[string]string) map[string]any {
	arguments := map[string]any{}
	flags.Visit(func(flag *pflag.Flag) {
		name, ok := parameters[flag.Name]
		if !ok {
			return
		}
		switch text := flag.Value.String(); flag.Value.Type() {
		case "bool":
			arguments[name] = text == "true"
		case "int":
			arguments[name], _ = strconv.Atoi(text) // pflag has parsed it
		default:
			arguments[name] = text
		}
	})
	return arguments
}

// printPages prints one JSON line for each page of several, and fails if any did.
func (a *app) printPages(result *wire.ToolResult) error {
	pages := result.GetData().GetFields()["pages"].GetListValue().GetValues()
	if !a.json || len(pages) == 0 {
		if err := a.printResult(result); err != nil {
			return err
		}
	}
	var outcome error
	for _, page := range pages {
		if !page.GetStructValue().GetFields()["ok"].GetBoolValue() {
			outcome = errReported
		}
		if a.json {
			if err := a.printJSON(page.AsInterface()); err != nil {
				return err
			}
		}
	}
	return outcome
}
