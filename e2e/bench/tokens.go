package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/e2e/rig"
)

// countTokens counts each text in the o200k encoding.
func countTokens(texts ...string) (counts []int, err error) {
	for _, text := range texts {
		counter := exec.Command("node", rig.Root("e2e", "bench", "count-tokens.ts"))
		counter.Stdin = strings.NewReader(text)
		out, err := output(counter)
		if err != nil {
			return nil, err
		}
		count, err := strconv.Atoi(strings.TrimSpace(out))
		if err != nil {
			return nil, err
		}
		counts = append(counts, count)
	}
	return counts, nil
}

// definitionTokens compares the names, descriptions and schemas that each MCP server offers by default.
func definitionTokens(s *stage) ([]row, error) {
	ours, err := s.connectMCP(rig.Binary(), "mcp")
	if err != nil {
		return nil, err
	}
	agentBrowser, err := s.connectMCP(s.agentBrowserPath, "mcp")
	if err != nil {
		return nil, err
	}
	var sizes []string
	for _, session := range []*mcp.ClientSession{ours, agentBrowser, s.playwright} {
		var definitions []map[string]any
		for tool, err := range session.Tools(context.Background(), nil) {
			if err != nil {
				return nil, err
			}
			definitions = append(definitions, map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.InputSchema})
		}
		text, err := json.Marshal(definitions)
		if err != nil {
			return nil, err
		}
		tokens, err := countTokens(string(text))
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, fmt.Sprintf("%d (%d tools)", tokens[0], len(definitions)))
	}
	return []row{{measure: "tokens of tool definitions", ours: sizes[0], peers: "agent-browser " + sizes[1] + ", Playwright " + sizes[2]}}, nil
}
