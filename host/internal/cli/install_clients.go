package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"tabwire/install"
)

func (a *app) canAsk() bool {
	return !a.json && term.IsTerminal(int(os.Stdin.Fd())) && terminalWidth(a.stdout) > 0
}

// askForClients returns the agents on this machine that the user wants tabwire in. Nothing is changed without a yes.
func (a *app) askForClients() (names []string) {
	answers := bufio.NewScanner(os.Stdin)
	for _, client := range install.UnregisteredClients() {
		fmt.Fprintf(a.stdout, "Add tabwire's tools and skills to %s? [y/N] ", client.Title)
		if answers.Scan() && strings.HasPrefix(strings.ToLower(strings.TrimSpace(answers.Text())), "y") {
			names = append(names, client.Name)
		}
	}
	return names
}

// offerClients is for where nobody can be asked.
func (a *app) offerClients() {
	for _, client := range install.UnregisteredClients() {
		fmt.Fprintf(a.stdout, "\nTo use tabwire in %s, run: tabwire install --client %s\n", client.Title, client.Name)
	}
}
