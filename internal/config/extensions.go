package config

import (
	"maps"
	"slices"
)

// MCP holds the servers of tools, by name.
type MCP struct {
	Servers map[string]MCPServer `key:"servers"`
}

// MCPServer has either a Command to run or a URL to reach.
type MCPServer struct {
	Command      string            `key:"command"`
	Args         []string          `key:"args"`
	Env          map[string]string `key:"env"`
	URL          string            `key:"url" is:"url"`
	Headers      map[string]string `key:"headers"`
	TrustedTools []string          `key:"trusted_tools"`
}

// Skill is what the owner grants a skill.
type Skill struct {
	Network bool              `key:"network"`
	Env     map[string]string `key:"env"`
}

func (d *decoder) checkServers(servers map[string]MCPServer) error {
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		if s := servers[name]; (s.Command == "") == (s.URL == "") {
			return d.failAt("mcp.servers", name, "give the server either a command or a url")
		}
	}
	return nil
}
