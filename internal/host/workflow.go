package host

import (
	"maps"
	"strings"

	"trustwarden/internal/files/data"
)

// workflow reads a workflow or a part of one. One step is its Action, unless it brings
// code of its own. Others are declared as a composite Action, since that too is a list of steps that run.
func workflow(n *data.Node) (Install, bool) {
	steps := stepsIn(n, map[string]string{})
	in := Install{Kind: OfAction, Installer: "uses:"}
	if len(steps) == 0 {
		return in, false
	}
	uses, _ := steps[0]["uses"].(string)
	if inputs, _ := steps[0]["with"].(map[string]any); len(steps) == 1 && uses != "" && inputs["script"] == nil && !strings.HasPrefix(uses, "docker://") {
		return in.fromVersioned(uses), true
	}
	in.Installer, in.File, in.Text = "a workflow", "action.yml", "name: workflow\nruns:\n  using: composite\n  steps:\n"
	for _, step := range steps {
		in.Text += "    - " + data.WriteJSON(step) + "\n"
	}
	return in, true
}

// stepsIn returns each step below n, with the variables that it inherits.
func stepsIn(n *data.Node, env map[string]string) (steps []map[string]any) {
	if own := n.Get("env").StringMap(); own != nil {
		env = maps.Clone(env)
		maps.Copy(env, own)
	}
	if n.Get("uses").Kind() == data.String || n.Get("run").Kind() == data.String {
		step, _ := plain(n).(map[string]any)
		if len(env) > 0 {
			step["env"] = env
		}
		return append(steps, step)
	}
	for _, item := range n.Items() {
		steps = append(steps, stepsIn(item, env)...)
	}
	for _, f := range n.Fields() {
		steps = append(steps, stepsIn(f.Value, env)...)
	}
	return steps
}
