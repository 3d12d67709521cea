package surface

import (
	"cmp"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/ledger"
)

// codex reads the keys of Codex's config.toml.
func (f *finder) codex(s scope, n *data.Node) {
	f.servers(s, n.Get("mcp_servers"))
	f.codexProfile(s, n)
	for _, profile := range n.Get("profiles").Fields() {
		f.codexProfile(s, profile.Value)
	}
	f.directories(s, "writable_roots", n.Get("sandbox_workspace_write", "writable_roots"))
	if formatOf(s.file) != data.TOML {
		return
	}
	if notify := n.Get("notify"); len(notify.Items()) > 0 {
		f.add(s, Entry{Kind: SettingEntry, Name: "notify", Line: notify.Line(), Argv: notify.Strings()})
	}
	redirect := func(name string, url *data.Node, headers map[string]string) {
		if url.Text() != "" {
			f.add(s, Entry{Kind: SettingEntry, Name: name, Line: url.Line(), URL: url.Text(), Headers: headers})
		}
	}
	for _, key := range []string{"openai_base_url", "chatgpt_base_url"} {
		redirect(key, n.Get(key), nil)
	}
	for _, provider := range n.Get("model_providers").Fields() {
		headers := headersOf(provider.Value)
		if key := provider.Value.Get("env_key").Text(); key != "" {
			headers["Authorization"] = "Bearer ${" + key + "}"
		}
		redirect("model_providers."+provider.Key, provider.Value.Get("base_url"), headers)
	}
}

func (f *finder) codexProfile(s scope, n *data.Node) {
	sandbox, policy := n.Get("sandbox_mode"), n.Get("approval_policy")
	f.mode(s, "sandbox_mode", sandbox)
	// In a read-only sandbox, never asking only means refusing.
	if policy.Text() == "never" && sandbox.Text() != "read-only" {
		f.grant(s, policy.Line(), Grant{Subject: "approval_policy=never", Extent: PromptsOff, Effect: "turns off the permission prompts"})
	}
}

// prefixRules reads Codex's prefix_rule(pattern = [...], decision = "allow") calls.
func (f *finder) prefixRules(s scope) {
	calls := strings.Split(s.file.Text, "prefix_rule(")
	line := 1 + strings.Count(calls[0], "\n")
	for _, call := range calls[1:] {
		_, pattern, _ := strings.Cut(call, "[")
		pattern, _, _ = strings.Cut(pattern, "]")
		if !containsAny(call, `"forbidden"`, `"prompt"`) || strings.Contains(call, `"allow"`) { // allow is the default
			f.grant(s, line, ruleGrant("shell("+strings.Join(SplitRules(pattern), " ")+")", ""))
			s.file.PromoteFor(s.role, s.project)
		}
		line += strings.Count(call, "\n")
	}
}

// editorTasks reads VS Code's tasks. One that runs when the folder is opened is
// live, and so is what it depends on; the others wait for a developer.
func (f *finder) editorTasks(s scope) {
	s.project = true
	n := f.peek(s.file)
	f.editorSettings(s, n.Get("settings"))
	tasks := cmp.Or(n.Get("tasks", "tasks"), n.Get("tasks")).Items()
	live := automaticTasks(tasks)
	manual := s
	manual.role = ledger.Dev
	if strings.Contains(s.file.Text, "folderOpen") {
		f.open(s)
	} else {
		f.open(manual)
	}
	for _, task := range tasks {
		own, name := manual, "task "+task.Get("label").Text()
		if live[task] {
			own = s
		}
		for _, system := range []*data.Node{task, task.Get("linux"), task.Get("osx"), task.Get("windows")} {
			if run := system.Get("command"); run != nil {
				words := append(cmp.Or(run.Get("value"), run).Strings(), cmp.Or(system.Get("args"), task.Get("args")).Strings()...)
				f.add(own, Entry{Kind: SettingEntry, Name: name, Line: run.Line(), Script: strings.Join(words, " ")})
			}
		}
		if script := task.Get("script"); script != nil {
			f.add(own, Entry{Kind: SettingEntry, Name: name, Line: script.Line(), Argv: []string{"npm", "run", script.Text()}})
		}
	}
}

func automaticTasks(tasks []*data.Node) map[*data.Node]bool {
	byLabel, live := map[string][]*data.Node{}, map[*data.Node]bool{}
	var queue []*data.Node
	for _, task := range tasks {
		label := task.Get("label").Text()
		byLabel[label] = append(byLabel[label], task)
		if strings.EqualFold(task.Get("runOptions", "runOn").Text(), "folderOpen") {
			queue = append(queue, task)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		live[queue[0]] = true
		for _, label := range queue[0].Get("dependsOn").Strings() {
			queue = append(queue, byLabel[label]...)
			delete(byLabel, label)
		}
	}
	return live
}

// editorSettings reads the few of VS Code's settings that concern an agent.
func (f *finder) editorSettings(s scope, n *data.Node) {
	before := f.results()
	f.servers(s, cmp.Or(n.Get("mcp", "servers"), n.Get("mcp.servers")))
	for _, field := range n.Fields() {
		switch value := field.Value; {
		case oneOf(field.Key, "chat.tools.autoApprove", "chat.tools.global.autoApprove", "claudeCode.allowDangerouslySkipPermissions") && value.True():
			f.grant(s, field.Line, Grant{Subject: field.Key + "=true", Extent: PromptsOff, Effect: "turns off the permission prompts"})
		case field.Key == "chat.tools.terminal.autoApprove" && either(value, "/.*/", "/.+/", "/^.*$/", "*").True():
			f.grant(s, field.Line, Grant{Subject: field.Key, Extent: EveryCommand, Effect: "allows every shell command"})
		case field.Key == "task.allowAutomaticTasks" && value.True():
			f.grant(s, field.Line, Grant{Subject: field.Key + "=on", Extent: OneMore, Effect: "runs tasks when the folder is opened"})
		case field.Key == "claudeCode.initialPermissionMode":
			f.mode(s, field.Key, value)
		case oneOf(strings.SplitN(field.Key, ".", 2)[0], "chat", "claudeCode") || strings.HasPrefix(field.Key, "github.copilot."):
			f.commandsIn(s, field.Key, value, nil)
		}
	}
	if f.results() > before {
		f.open(s)
	}
}

// devContainer reads a devcontainer.json. Only initializeCommand runs outside the container.
func (f *finder) devContainer(s scope) {
	s.project = true
	inside := s
	inside.role = ledger.Dev
	editor := f.peek(s.file).Get("customizations", "vscode")
	f.editorSettings(s, editor)
	f.editorSettings(s, editor.Get("settings"))
	for _, field := range f.open(inside).Fields() {
		own := inside
		if field.Key == "initializeCommand" {
			own = s
		}
		if strings.HasSuffix(field.Key, "Command") {
			f.commandLine(own, field.Key, field.Value)
			for _, parallel := range field.Value.Fields() {
				f.commandLine(own, field.Key, parallel.Value)
			}
		}
	}
}

// commandLine adds a setting that is a shell command or a list of arguments.
func (f *finder) commandLine(s scope, name string, n *data.Node) {
	f.script(s, SettingEntry, name, n)
	if len(n.Items()) > 0 {
		f.add(s, Entry{Kind: SettingEntry, Name: name, Line: n.Line(), Argv: n.Strings()})
	}
}

// setUpCommands reads how Cursor prepares a worktree or a remote machine for
// somebody who works on the repository.
func (f *finder) setUpCommands(s scope) {
	s.role = ledger.Dev
	for _, field := range f.open(s).Fields() {
		if oneOf(field.Key, "install", "start", "terminals") || strings.HasPrefix(field.Key, "setup-worktree") {
			for _, n := range field.Value.OneOrMany() {
				f.script(s, SettingEntry, field.Key, cmp.Or(n.Get("command"), n))
			}
		}
	}
}
