// Command tabwire is the native host, the command line, the MCP server and the installer.
package main

import (
	"os"

	"tabwire/host/internal/cli"
	"tabwire/host/internal/fetch"
)

func main() {
	fetch.SniffWholeBodies()
	os.Exit(cli.Main(os.Args[1:]))
}
