package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// serverName is what a client calls us.
const serverName = "tabwire"

// Client is an agent program that takes MCP servers.
type Client struct {
	// Name is for --client, and Title for people.
	Name, Title string
	aliases     []string
	// program is its own command, and add and remove give that command's words. Without them, its file is edited.
	program string
	add     func(binary string) []string
	remove  []string
	// file lists its servers under key. It is JSON, perhaps with comments, or TOML.
	file, key string
	// ownsFile means that it writes to the file while it runs, or that the file is TOML, so only its own command may.
	ownsFile bool
	skills   string
}

func (s system) clients() []Client {
	claude := cmp.Or(s.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(s.home, ".claude"))
	codex := cmp.Or(s.getenv("CODEX_HOME"), filepath.Join(s.home, ".codex"))
	gemini := filepath.Join(cmp.Or(s.getenv("GEMINI_CLI_HOME"), s.home), ".gemini")
	settings := map[string]string{"darwin": filepath.Join(s.home, "Library", "Application Support"), "windows": s.getenv("APPDATA")}[s.os]
	settings = cmp.Or(settings, s.getenv("XDG_CONFIG_HOME"), filepath.Join(s.home, ".config"))
	return []Client{
		{
			Name: "claude", Title: "Claude Code", aliases: []string{"claudecode"}, program: "claude",
			add: func(binary string) []string {
				return []string{"mcp", "add", "--scope", "user", serverName, "--", binary, "mcp"}
			},
			remove: []string{"mcp", "remove", "--scope", "user", serverName},
			file:   filepath.Join(cmp.Or(s.getenv("CLAUDE_CONFIG_DIR"), s.home), ".claude.json"), key: "mcpServers", ownsFile: true,
			skills: filepath.Join(claude, "skills"),
		},
		{
			Name: "codex", Title: "Codex", aliases: []string{"codexcli"}, program: "codex",
			add:    func(binary string) []string { return []string{"mcp", "add", serverName, "--", binary, "mcp"} },
			remove: []string{"mcp", "remove", serverName},
			file:   filepath.Join(codex, "config.toml"), key: "mcp_servers", ownsFile: true,
			// Not ~/.agents/skills, where Pi would find a second copy of each.
			skills: filepath.Join(codex, "skills"),
		},
		{Name: "cursor", Title: "Cursor", file: filepath.Join(s.home, ".cursor", "mcp.json"), key: "mcpServers", skills: filepath.Join(s.home, ".cursor", "skills")},
		{
			Name: "gemini", Title: "Gemini CLI", aliases: []string{"geminicli"}, program: "gemini",
			add: func(binary string) []string {
				return []string{"mcp", "add", "--scope", "user", serverName, binary, "mcp"}
			},
			remove: []string{"mcp", "remove", "--scope", "user", serverName},
			file:   filepath.Join(gemini, "settings.json"), key: "mcpServers", skills: filepath.Join(gemini, "skills"),
		},
		{
			Name: "vscode", Title: "VS Code", aliases: []string{"code", "visualstudiocode"}, program: "code",
			add: func(binary string) []string {
				entry, _ := json.Marshal(map[string]any{"name": serverName, "command": binary, "args": []string{"mcp"}})
				return []string{"--add-mcp", string(entry)}
			},
			file: filepath.Join(settings, "Code", "User", "mcp.json"), key: "servers", skills: filepath.Join(s.home, ".copilot", "skills"),
		},
	}
}

// clientNamed takes a name as people write it, such as "Claude Code" or "vs-code".
func (s system) clientNamed(typed string) (Client, error) {
	plain := strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(typed))
	var names []string
	for _, client := range s.clients() {
		if client.Name == plain || slices.Contains(client.aliases, plain) {
			return client, nil
		}
		names = append(names, client.Name)
	}
	return Client{}, fmt.Errorf("%.40q is not a client; use %s", typed, strings.Join(names, ", "))
}

// command returns the path of the client's own program, or "".
func (c Client) command() string {
	path, err := exec.LookPath(c.program)
	if err != nil {
		return ""
	}
	return path
}

// UnregisteredClients returns those on this machine that do not list tabwire.
func UnregisteredClients() []Client {
	return slices.DeleteFunc(thisSystem().clients(), func(c Client) bool {
		_, listed, _ := c.entry()
		return listed || c.command() == "" && (c.ownsFile || !exists(filepath.Dir(c.file)))
	})
}
