package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tabwire/host/internal/search/engine"
)

// searchParameters maps the flags of search onto the parameters of search_web.
var searchParameters = map[string]string{
	"num": "numResults", "engine": "engine", "content": "content", "recency": "recency", "language": "language",
	"region": "region", "context": "context", "detail": "detail", "max-chars": "maxChars", "debug": "debug",
}

func searchCommand(a *app) *cobra.Command {
	var include, exclude []string
	command := &cobra.Command{
		Use:   "search QUERY...",
		Short: "Search the web",
		Example: `  tabwire search go context cancellation
  tabwire search "sqlite wal checkpoint" --include sqlite.org --content
  tabwire search --recency week -n 20 -- jaguar -car`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			arguments := givenArguments(cmd.Flags(), searchParameters)
			arguments["query"] = strings.Join(words, " ")
			arguments["includeDomains"], arguments["excludeDomains"] = listOf(include), listOf(exclude)
			result, err := a.callTool(cmd.Context(), "search_web", arguments)
			if err != nil {
				return err
			}
			return a.printResult(result)
		},
	}
	flags := command.Flags()
	flags.IntP("num", "n", 0, "how many results, up to 50; 8 unless set")
	flags.String("engine", "", "ask only this `engine`: "+strings.Join(engine.Names(), ", "))
	flags.Bool("content", false, "also read the top pages and quote their best passages")
	flags.StringSliceVar(&include, "include", nil, "only results from these `domains`")
	flags.StringSliceVar(&exclude, "exclude", nil, "no results from these `domains`")
	flags.String("recency", "", "only the last `period`: day, week, month or year")
	flags.String("language", "", "a language `code`, such as de or pt-BR")
	flags.String("region", "", "a country `code`, such as CH")
	flags.String("context", "", "lift results that match these `words`, which no engine sees")
	flags.String("detail", "", "the `length` of snippets: lean or full; lean unless set")
	flags.Int("max-chars", 0, "the budget, 20000 unless set and 8000 with --content; 0 for no limit")
	flags.Bool("debug", false, "list every request to an engine")
	return command
}

func listOf(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}
