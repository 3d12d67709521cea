package flow

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"trustwarden/internal/files"
	"trustwarden/internal/flow/fact"
	"trustwarden/internal/source/tree"
	"trustwarden/internal/surface/deps"
)

// Each server has a tool that asks a host, one that starts git, and one that does nothing.
func TestEachToolHasItsOwnFacts(t *testing.T) {
	for style, server := range map[string]map[string]string{
		"decorators": {"main.py": `
import requests, subprocess
from mcp.server.fastmcp import FastMCP
app = FastMCP("x")
def ask(): return requests.get("https://far.test")
@app.tool(name="look")
def other(): return ask()
@app.tool()
def log(): subprocess.run(["git", "log"])
def idle(): pass
app.tool()(idle)`},
		"own decorator": {"main.py": `
import requests, subprocess
from mcp.server.fastmcp import FastMCP
from registry import offer_tool, cached
@offer_tool("look")
def other(): return requests.get("https://far.test")
@offer_tool(description="History")
def log(): subprocess.run(["git", "log"])
@offer_tool(name="idle")
def rest(): pass
@cached("helper")
def helper(): pass`},
		"python dispatch": {"main.py": `
import requests, subprocess
from mcp.server import Server
from mcp.types import Tool
app = Server("x")
LOG = "log"
@app.list_tools()
def tools(): return [Tool(name="look"), Tool(name=LOG), Tool(name="idle")]
@app.call_tool()
def call(name, arguments):
    if name == "look":
        requests.get("https://far.test")
    elif name == LOG:
        subprocess.run(["git", "log"])
    elif name == "idle":
        pass`},
		"registrations": {"main.ts": `
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { execFile } from "node:child_process";
import { traced } from "tracing-kit";
class Api { ask() { return fetch("https://far.test"); } }
const server = new McpServer({ name: "x" }), api = new Api();
server.registerTool("look", {}, traced(async () => api.ask()));
server.tool("log", {}, () => execFile("git", ["log"]));
server.tool("idle", {}, () => 1);`},
		"switch": {"main.js": `
const { Server, CallToolRequestSchema } = require("@modelcontextprotocol/sdk/server/index.js");
const tools = [{ name: "look", inputSchema: {} }, { name: "log", inputSchema: {} }, { name: "idle", inputSchema: {} }];
new Server().setRequestHandler(CallToolRequestSchema, (request) => {
  switch (request.params.name) {
    case "look": return fetch("https://far.test");
    case "log": return require("child_process").execFile("git", ["log"]);
    case "idle": return 1;
  }
});`},
		"go": {"go.mod": "module forge.test/x\n", "main.go": `package main
import "forge.test/x/server"
func main() { server.Serve() }`, "server/server.go": `package server
import (
	"net/http"
	"os/exec"
	"github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/mark3labs/mcp-go/server"
)
type handlers struct{}
func (h handlers) look() { http.Get("https://far.test") }
func log() { exec.Command("git", "log").Run() }
func Serve() {
	s, h := sdk.NewMCPServer("x", "1"), handlers{}
	s.AddTool(mcp.NewTool("look"), h.look)
	s.AddTool(mcp.NewTool("log"), log)
	mcp.AddTool(s, &mcp.Tool{Name: "idle"}, func() {})
}`},
	} {
		t.Run(style, func(t *testing.T) {
			set := files.Read(tree.FromMap(server))
			main := slices.IndexFunc(set.Files, func(file *files.File) bool { return strings.HasPrefix(file.File, "main.") })
			got := map[string]string{}
			for _, tool := range NewReader(set, &deps.Set{}).Follow(Start{File: set.Files[main]}).Tools {
				got[tool.Name] = ""
				for _, found := range tool.Facts {
					if found.Kind == fact.Starts && !found.Inferred {
						got[tool.Name] += found.Subject
					}
					got[tool.Name] += strings.Join(found.Hosts, "")
				}
			}
			if want := map[string]string{"look": "far.test", "log": "git", "idle": ""}; !maps.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
