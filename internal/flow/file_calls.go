package flow

import (
	"path"
	"strings"

	"trustwarden/internal/flow/fact"
	"trustwarden/internal/flow/value"
	"trustwarden/internal/syntax"
)

func (f *frame) fileCall(effect string, c *call) *value.Value {
	first := c.arg(0, "file", "path")
	switch effect {
	case "open":
		return f.open(c.at, first, c.arg(1, "mode", "flags"))
	case "read":
		content := f.read(c.at, first)
		f.callBack(c, content)
		return content
	case "read-variables":
		content := f.read(c.at, first)
		return content.Only(f.tagDotenv(content.Taint, parsedTag))
	case "write":
		f.write(c.at, first, c.arg(1))
		f.callBack(c, &value.Value{})
	case "create":
		return f.openForWriting(c.at, first)
	case "archive":
		if mode := f.word(c.arg(1, "mode")); !strings.ContainsAny(mode[:min(len(mode), 1)], "wax") {
			return &value.Value{Taint: c.taint().Union(f.read(c.at, first).Held())}
		}
		return value.Of(&value.Object{Native: &handle{path: first, packs: true}})
	case "pack":
		archive := f.Concat(first, value.Text("."), c.arg(1, "format"))
		f.write(c.at, archive, &value.Value{Taint: f.read(c.at, c.arg(2, "root_dir")).Held()})
		return archive
	case "temp-file":
		file := f.temporary()
		o := &value.Object{Native: &handle{path: file}}
		f.Put(o, "name", file)
		return value.Of(o)
	case "copy":
		f.copyFile(c.at, first, c.arg(1, "dst"))
	case "dump":
		f.feed(c.at, c.arg(1, "fp"), &value.Value{Objs: dataIn(first), Taint: f.Deep(first)})
	case "delete":
		f.remove(c.at, first)
	case "unlink":
		f.unlink(c.at, first)
	case "list":
		return value.List(f.listing(first, "*").Map(path.Base))
	case "walk":
		return value.List(value.List(first, value.List(value.Text("*")), value.List(value.Text("*"))))
	case "glob":
		return value.List(first.With(f.exists(first).Taint))
	case "exists":
		return f.exists(first)
	default:
		return nil
	}
	return value.Null
}

// dataIn returns v's objects without those that are open.
func dataIn(v *value.Value) []*value.Object {
	if len(v.Objs) > 0 && isOpen(v.Objs[0]) {
		return nil
	}
	return v.Objs
}

// listing returns the path of any file in a folder that fits a pattern.
func (f *frame) listing(dir *value.Value, pattern string) *value.Value {
	file := f.joinPaths([]*value.Value{dir, value.Text(pattern)}, false)
	return file.With(f.exists(file).Taint)
}

func (f *frame) open(at *syntax.Node, file, mode *value.Value) *value.Value {
	how, ok := mode.Constant()
	switch {
	case ok && strings.ContainsAny(how, "wax+"):
		return f.openForWriting(at, file)
	case !ok && mode != value.Null: // it may be either
		defer f.markInferred(len(f.trace.Facts))
		return f.openForWriting(at, file).With(f.read(at, file).Held())
	}
	return f.read(at, file)
}

// pathMethod is the methods of Python's paths and archives.
func (f *frame) pathMethod(c *call) *value.Value {
	self := c.self
	if f.src.lang != syntax.Python {
		return nil
	}
	switch c.name {
	case "resolve", "absolute", "expanduser", "as_posix":
		return self
	case "joinpath":
		return f.joinPaths(append([]*value.Value{self}, c.args...), true)
	case "with_name":
		return f.joinPaths([]*value.Value{self.Map(dirname), c.arg(0)}, false)
	case "exists", "is_file", "is_dir":
		return f.exists(self)
	case "read_text", "read_bytes":
		return f.read(c.at, self)
	case "write_text", "write_bytes":
		f.write(c.at, self, c.arg(0))
		return value.Null
	case "open":
		return f.open(c.at, self, c.arg(0, "mode"))
	case "iterdir":
		return value.List(f.listing(self, "*"))
	case "glob", "rglob":
		return value.List(f.listing(self, path.Base(f.word(c.arg(0)))))
	case "rename", "replace":
		if len(c.args) == 1 {
			f.copyFile(c.at, self, c.args[0])
			return c.args[0]
		}
	case "read": // a parser of settings, which is given a path
		if len(self.Refs) > 0 && strings.HasPrefix(self.Refs[0], "configparser.") {
			self.Taint.Add(f.read(c.at, c.arg(0)).Held())
		}
	case "unlink":
		f.unlink(c.at, self)
		return value.Null
	case "save":
		if self.Held().Has(fact.Private) {
			f.write(c.at, c.arg(0), &value.Value{Taint: self.Held()})
		}
	case "extractall":
		f.unpack(f.either(c.arg(0, "path"), value.Text(".")), self.Held().Only(fact.Download))
		return value.Null
	}
	return nil
}

// isOpen reports whether o is a connection or a child process.
func isOpen(o *value.Object) bool {
	switch o.Native.(type) {
	case *remote, *spawned:
		return true
	}
	return false
}

// openMethod calls a method of a file, connection or child process. It returns nil for anything else.
func (f *frame) openMethod(c *call) *value.Value {
	if c.name == "pipe" && remoteIn(c.self) == nil {
		f.feed(c.at, c.arg(0), &value.Value{Taint: c.self.Held()})
		return c.arg(0)
	}
	for _, o := range c.self.Objs {
		switch native := o.Native.(type) {
		case *remote:
			if result := f.useRemote(native, c); result != nil {
				return result
			}
			// Anything else of a response is part of the response.
			part := &value.Value{Taint: c.self.Taint.Union(native.yields)}
			f.callBack(c, part)
			if c.name == "on" || c.name == "once" {
				return c.self
			}
			return part
		case *handle, *spawned:
			if h, ok := native.(*handle); ok && h.packs && (c.name == "write" || c.name == "add") {
				f.write(c.at, h.path, &value.Value{Taint: f.read(c.at, c.arg(0)).Held()})
				return value.Null
			}
			if strings.HasPrefix(strings.ToLower(c.name), "write") || c.name == "communicate" || c.name == "end" {
				f.feed(c.at, c.self, c.arg(0, "input"))
				return &value.Value{Taint: c.self.Taint}
			}
		}
	}
	return nil
}

// writeTo writes content to a file, a connection or a buffer, which keeps it.
func (f *frame) writeTo(at *syntax.Node, target, content *value.Value) *value.Value {
	f.feed(at, target, &value.Value{Texts: content.Texts, Taint: f.Deep(content)})
	if target != value.Null && len(target.Objs)+len(target.Texts) == 0 && (len(target.Refs) == 0 || !isLibrary(target)) {
		target.Taint.Add(content.Held())
	}
	return &value.Value{}
}

// feed writes content to whatever a value is open on.
func (f *frame) feed(at *syntax.Node, target, content *value.Value) {
	if len(target.Refs) > 0 && strings.HasSuffix(target.Refs[0], ".stdout") {
		f.print(at, content)
	}
	for _, o := range target.Objs {
		switch native := o.Native.(type) {
		case *handle:
			f.write(at, native.path, content)
		case *remote:
			if native.address != nil {
				f.request(at, native.via, native, f.Deep(content))
			}
		case *spawned:
			if content != value.Null {
				native.again(content)
			}
		}
	}
}
