package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/text"
)

func configCommand(a *app) *cobra.Command {
	keys := func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return slices.Sorted(maps.Keys(config.Default().Values())), cobra.ShellCompDirectiveNoFileComp
	}
	command := &cobra.Command{
		Use:   "config",
		Short: "Show the settings in force, or change one",
		Example: `  tabwire config
  tabwire config set summary.maxTokens 1024
  tabwire config unset profile`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.listSettings() },
	}
	command.AddCommand(&cobra.Command{
		Use: "get KEY", Short: "Show one setting", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
		RunE: func(_ *cobra.Command, args []string) error { return a.getSetting(args[0]) },
	}, &cobra.Command{
		Use: "set KEY VALUE", Short: "Save a setting in your config.json", Args: cobra.ExactArgs(2), ValidArgsFunction: keys,
		RunE: func(_ *cobra.Command, args []string) error { return a.setSetting(args[0], args[1]) },
	}, &cobra.Command{
		Use: "unset KEY", Short: "Remove a setting from your config.json", Args: cobra.ExactArgs(1), ValidArgsFunction: keys,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := config.Unset(a.home, args[0]); err != nil {
				return err
			}
			return a.printSaved("")
		},
	})
	return command
}

func (a *app) listSettings() error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	values := settings.Values()
	if a.json {
		return a.printJSON(map[string]any{"ok": true, "path": a.home.Config(), "settings": values})
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(a.stdout, "%s = %s\n", key, settingText(values[key]))
	}
	return nil
}

func (a *app) getSetting(key string) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	value, err := settings.Value(key)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]any{"ok": true, "value": value})
	}
	_, err = fmt.Fprintln(a.stdout, settingText(value))
	return err
}

func (a *app) setSetting(key, typed string) error {
	saved, err := config.Set(a.home, key, typed)
	if err != nil {
		return err
	}
	settings, err := a.settings()
	if err != nil {
		return a.printSaved(fmt.Sprintf("Saved, but %v", err))
	}
	if inForce := settingText(settings.Values()[key]); inForce != settingText(saved) {
		return a.printSaved(fmt.Sprintf("Saved, but here %s is still %s: the environment or a project's file overrides it.", key, inForce))
	}
	return a.printSaved("")
}

func (a *app) printSaved(warning string) (err error) {
	if a.json {
		return a.printJSON(map[string]any{"ok": true, "path": a.home.Config(), "warning": warning})
	}
	if warning != "" {
		_, err = fmt.Fprintln(a.stderr, "tabwire:", text.Printable(warning))
	}
	return err
}

func settingText(value any) string {
	if words, ok := value.(string); ok {
		return text.Printable(words)
	}
	encoded, _ := json.Marshal(value) // settings are decoded from JSON
	return string(encoded)
}
