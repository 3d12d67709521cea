package flow

import (
	"slices"
	"strconv"

	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

// A bundler puts each module in a table, and writes a loader that runs one the first time that it is asked for.
// Like any recursion it would soon be summed up by one result, and each import would then be of some other module.

// A bundled is what a loader has returned for one key.
type bundled struct {
	exports *value.Value
	seen    value.Taint // in the variables that the loader reads
}

// moduleTable returns the table from which a function calls the entry that its one parameter names, handing that itself; or nil.
func moduleTable(fn *syntax.Node) (table *syntax.Node) {
	const short = 16
	parameters := fn.Kids[0].Kids
	if fn.Text == "" || len(parameters) != 1 || len(fn.Kids[1].Kids) > short {
		return nil
	}
	syntax.Walk(fn.Kids[1], func(n *syntax.Node) bool {
		if n.Kind == syntax.Call && slices.ContainsFunc(n.Kids[1:], func(arg *syntax.Node) bool { return arg.Kind == syntax.Name && arg.Text == fn.Text }) {
			entry := n.Kids[0]
			if entry.Kind == syntax.Attr && entry.Text == "call" {
				entry = entry.Kids[0]
			}
			if entry.Kind == syntax.Index && entry.Kids[0].Kind == syntax.Name && entry.Kids[1].Kind == syntax.Name && entry.Kids[1].Text == parameters[0].Text {
				table = entry.Kids[0]
			}
		}
		return table == nil && n.Kind != syntax.Func
	})
	return table
}

// isExporter reports whether a function is a helper through which a bundle's modules export or
// import: one loop that defines a getter for each key of its second argument.
func isExporter(fn *syntax.Node) (found bool) {
	parameters, body := fn.Kids[0].Kids, fn.Kids[1]
	if len(parameters) < 2 || len(body.Kids) > 2 {
		return false
	}
	syntax.Walk(body, func(n *syntax.Node) bool {
		if n.Kind == syntax.Pair && n.Kids[0].Text == "get" {
			getter := n.Kids[1]
			if getter.Kind == syntax.Func {
				getter = getter.Kids[1]
			}
			for (getter.Kind == syntax.Block || getter.Kind == syntax.Return) && len(getter.Kids) == 1 {
				getter = getter.Kids[0]
			}
			found = found || getter.Kind == syntax.Index && getter.Kids[0].Text == parameters[1].Text
		}
		return !found && n.Kind != syntax.Func
	})
	return found
}

// exportedKeys returns the keys that an exporter goes through, if all are known.
func (f *frame) exportedKeys(over *value.Value) (keys []*value.Value) {
	if f.function == nil || len(over.Objs) != 1 || over.Objs[0].Rest != nil || over.Taint.Has(followed...) || f.spent() {
		return nil
	}
	if s := f.summaries[f.function.node]; s == nil || !s.exports {
		return nil
	}
	for key := range over.Objs[0].Fields() {
		keys = append(keys, value.Text(key))
	}
	return append(keys, over.Objs[0].Items...)
}

// exportEach walks an exporter's loop. No key is merged with another, and each getter keeps its own.
func (f *frame) exportEach(loop *syntax.Node, keys []*value.Value) (results []*value.Value) {
	for _, key := range keys {
		round := f.fork()
		round.scope = newScope(f.scope)
		round.assign(loop.Kids[0], key, true)
		results = append(results, round.eval(loop.Kids[2]))
		f.result = f.Join(f.result, round.result)
		for name, v := range round.scope.Fields() { // a var outlives its round
			f.Put(&f.scope.Object, name, f.Join(f.scope.Get(name), v))
		}
	}
	return results
}

// loadBundled returns the module that a loader is asked for. If which is not known, it loads
// each by its own key, so that they stay apart in the loader's cache. It returns nil if there is none.
func (f *frame) loadBundled(fn *function, s *summary, c *call) (exports *value.Value) {
	if key, ok := c.arg(0).Constant(); ok {
		return f.loadKey(fn, s, c, key)
	}
	var keys []string
	for _, o := range fn.home.fork().eval(s.table).Objs {
		for key := range o.Fields() {
			keys = append(keys, key)
		}
		for i := range o.Items {
			keys = append(keys, strconv.Itoa(i))
		}
		if o.Rest != nil {
			return nil
		}
	}
	f.Spent += len(keys)
	for _, key := range keys {
		exports = f.Join(exports, f.loadKey(fn, s, &call{at: c.at, self: c.self, args: []*value.Value{value.Text(key)}}, key))
	}
	return exports
}

// loadKey walks a loader once for each key, and again only if it could see something new.
func (f *frame) loadKey(fn *function, s *summary, c *call, key string) *value.Value {
	var seen value.Taint
	f.eachInput(fn, c, func(_ uint64, v *value.Value) { seen.Add(v.Held().Only(followed...)) })
	if before, ok := fn.modules[key]; ok && (seen.Minus(before.seen).Empty() || f.exhausted()) {
		return before.exports
	}
	exports := &value.Value{} // modules that import each other see it filled in later
	put(&fn.modules, key, bundled{exports, seen})
	got := f.measure(fn, s, c).result
	exports.Texts, exports.Refs, exports.Objs, exports.Taint = got.Texts, got.Refs, got.Objs, got.Taint
	return exports
}
