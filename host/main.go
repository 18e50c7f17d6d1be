// Command tabwire is the native host, the command line, the MCP server and the installer.
package main

import (
	"os"

	"tabwire/host/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
