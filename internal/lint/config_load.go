package lint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"trustwarden/internal/files/data"
	"trustwarden/internal/home"
	"trustwarden/internal/lint/detect"
	"trustwarden/internal/problem"
	"trustwarden/internal/source/tree"
	"trustwarden/redflags"
)

// LoadConfig reads a file, in the format that its extension names or else as YAML.
func LoadConfig(file string) (*Config, error) {
	text, err := home.ReadRegular(file, tree.MaxParsed)
	if err != nil {
		return nil, problem.New(problem.Misuse, "cannot read the configuration: %w", err).WithHint("check the path after --config")
	}
	return ParseConfig(file, data.Decode(text))
}

// ParseConfig reads text as the content of file.
func ParseConfig(file, text string) (*Config, error) {
	r := &reader{Config: DefaultConfig(), file: file}
	doc, err := data.Parse(cmp.Or(data.FormatOf(file), data.YAML), text)
	if bad, ok := errors.AsType[*data.Error](err); ok {
		r.fail(max(bad.Line, 1), data.SyntaxHint(text), "the file %s", bad.Reason)
	}
	for _, f := range doc.Duplicates {
		r.fail(f.Line, "merge the two", "the key %q is given twice", f.Key)
	}
	for _, more := range doc.More {
		if more.Kind() > data.Null {
			r.fail(more.Line(), "remove the --- before it", "a second document starts here")
		}
	}
	if doc.Root.Kind() > data.Null {
		r.root(data.Field{Key: "the file", Line: doc.Root.Line(), Value: doc.Root})
	}
	if r.err != nil {
		return nil, r.err
	}
	return r.Config, nil
}

func (r *reader) root(f data.Field) {
	// A later format's keys would be unknown ones, which is not what is wrong with the file.
	if version := f.Value.Field("format_version"); version.Value != nil {
		r.formatVersion(version)
	}
	if f.Value.Get("plugins") == nil {
		r.entry(f)
		return
	}
	r.section(f, keys{"plugins": r.plugins, "format_version": r.formatVersion, "plugin_dirs": gatewayOnly, "plugin_settings": gatewayOnly})
}

// gatewayOnly takes a key that means something to the gateway and nothing to us.
func gatewayOnly(data.Field) {}

func (r *reader) formatVersion(f data.Field) {
	if f.Value.Text() != fmt.Sprint(configVersion) {
		r.fail(f.Line, fmt.Sprintf("this trustwarden reads version %d; a newer one may read the file", configVersion), "format_version is %q", f.Value.Text())
	}
}

func (r *reader) plugins(f data.Field) {
	entries := f.Value.OneOrMany()
	if len(entries) > 1 {
		entries = slices.DeleteFunc(slices.Clone(entries), func(entry *data.Node) bool { return !strings.EqualFold(entry.Get("name").Text(), r.Name) })
	}
	if len(entries) != 1 {
		r.fail(f.Line, "name the linter's entry "+r.Name, "plugins must have one entry for the linter, and has %d", len(entries))
		return
	}
	r.entry(data.Field{Key: "a plugin", Line: entries[0].Line(), Value: entries[0]})
}

func (r *reader) entry(f data.Field) {
	known := r.body()
	for _, key := range []string{"kind", "description", "version", "author", "tags", "on_error", "mcp"} {
		known[key] = gatewayOnly
	}
	known["name"] = r.textTo(&r.Name)
	known["priority"] = r.numberTo(&r.Priority, 0, 1<<30)
	known["hooks"] = each(func(f data.Field) { choice(r, f, byName("tool_post_invoke")) })
	known["config"] = func(f data.Field) { r.section(f, r.body()) }
	r.section(f, known)
}

func (r *reader) body() keys {
	return keys{
		"format_version":     r.formatVersion,
		"mode":               r.mode,
		"conditions":         each(r.condition),
		"blocked_patterns":   each(r.pattern),
		"language_detection": r.languageDetection,
		"severity_actions":   r.actionsTo(r.Actions),
		"allowlist":          r.allowlist,
		"ast_analysis":       r.analysis,
		"reporting":          r.reporting,
		"limits":             r.limits,
	}
}

// mode also takes the gateway's names, old and new.
func (r *reader) mode(f data.Field) {
	r.Mode = choice(r, f, map[string]Mode{
		"enforce": Enforce, "enforce_ignore_error": Enforce, "sequential": Enforce, "concurrent": Enforce,
		"permissive": Permissive, "audit": Permissive, "transform": Permissive, "disabled": Disabled,
	})
}

func (r *reader) scope(f data.Field, s *Scope, known keys) {
	names := func(to *[]string) func(data.Field) {
		return each(func(f data.Field) {
			if _, err := path.Match(r.text(f), ""); err != nil {
				r.fail(f.Line, "a name may hold * and ?", "%s cannot be %q", f.Key, f.Value.Text())
			}
			*to = append(*to, f.Value.Text())
		})
	}
	known["tool_names"], known["tools"], known["server_ids"] = names(&s.Tools), names(&s.Tools), names(&s.Servers)
	r.section(f, known)
}

func (r *reader) condition(f data.Field) {
	var s Scope
	r.scope(f, &s, keys{})
	r.Conditions = append(r.Conditions, s)
}

func (r *reader) context(f data.Field) {
	c := Context{Actions: map[redflags.Risk]Action{}}
	r.scope(f, &c.Scope, keys{"allow_all_patterns": r.flagTo(&c.AllowAll), "severity_override": r.actionsTo(c.Actions)})
	if c.Tools == nil && c.Servers == nil {
		r.fail(f.Line, "add tool_names or server_ids", "this context names no tool or server, so it would hold for all")
	}
	r.Contexts = append(r.Contexts, c)
}

func risks() map[string]redflags.Risk {
	return byName(redflags.Low, redflags.Medium, redflags.High, redflags.Critical)
}

func (r *reader) actionsTo(to map[redflags.Risk]Action) func(data.Field) {
	known := keys{}
	for name, risk := range risks() {
		known[name] = func(f data.Field) { to[risk] = choice(r, f, byName(actions...)) }
	}
	return func(f data.Field) { r.section(f, known) }
}

func (r *reader) pattern(f data.Field) {
	p := &detect.Pattern{Rule: detect.Rule{
		ID: fmt.Sprint("pattern-", len(r.Detect.Patterns)+1), Risk: redflags.High, Message: "a blocked pattern matches",
	}}
	if f.Value.Kind() == data.String {
		p.Expr = r.expr(f)
	} else {
		r.section(f, keys{
			"pattern":   func(f data.Field) { p.Expr = r.expr(f) },
			"severity":  func(f data.Field) { p.Risk = choice(r, f, risks()) },
			"id":        r.textTo(&p.ID),
			"message":   r.textTo(&p.Message),
			"languages": r.languagesTo(&p.Languages),
		})
	}
	if p.Expr == nil {
		r.fail(f.Line, "add the key pattern", "this entry of blocked_patterns has no pattern")
	}
	r.Detect.Patterns = append(r.Detect.Patterns, p)
}

func (r *reader) allowlist(f data.Field) {
	r.section(f, keys{
		"patterns": each(func(f data.Field) { r.Detect.Allow = append(r.Detect.Allow, r.expr(f)) }),
		"contexts": each(r.context),
	})
}

func (r *reader) languageDetection(f data.Field) {
	auto := true
	r.section(f, keys{"auto_detect": r.flagTo(&auto), "explicit_markers": r.markers})
	r.Detect.LabelledOnly = !auto
}

func (r *reader) markers(f data.Field) {
	if f.Value.Kind() != data.Map {
		r.fail(f.Line, "for example: python: ['# lang: py']", "%s must hold a list for each language", f.Key)
	}
	for _, member := range f.Value.Fields() {
		language := r.language(member.Line, member.Key)
		each(func(f data.Field) {
			r.Detect.Markers = append(r.Detect.Markers, detect.Marker{Prefix: r.text(f), Language: language})
		})(member)
	}
}

func (r *reader) analysis(f data.Field) {
	enabled, parsed := true, []string(nil)
	check := func(family detect.Check) func(data.Field) {
		return func(f data.Field) {
			var on bool
			if r.flagTo(&on)(f); !on {
				r.Detect.Off |= family
			}
		}
	}
	r.section(f, keys{
		"enabled": r.flagTo(&enabled), "languages": r.languagesTo(&parsed),
		"check_imports": check(detect.Imports), "check_function_calls": check(detect.Calls), "check_exec_statements": check(detect.Evaluation),
	})
	for _, language := range []string{detect.Python, detect.JavaScript, detect.Shell} {
		if !enabled || parsed != nil && !slices.Contains(parsed, language) {
			r.Detect.Unparsed = append(r.Detect.Unparsed, language)
		}
	}
}

func (r *reader) reporting(f data.Field) {
	r.section(f, keys{
		"log_detections": r.flagTo(&r.LogDetections), "include_context": r.flagTo(&r.IncludeContext),
		"metrics_enabled": r.flagTo(&r.Metrics), "alert_on_critical": r.flagTo(&r.Alerts),
		"audit_log": r.pathTo(&r.AuditLog), "metrics_file": r.pathTo(&r.MetricsFile),
	})
}

// pathTo takes a path as relative to the configuration, since a hook runs in whatever folder the agent is in.
func (r *reader) pathTo(to *string) func(data.Field) {
	return func(f data.Field) {
		*to = r.text(f)
		if rest, ok := strings.CutPrefix(*to, "~/"); ok {
			home, err := os.UserHomeDir()
			if *to = filepath.Join(home, rest); err != nil {
				r.fail(f.Line, "write the whole path", "%s starts with ~, and %v", f.Key, err)
			}
		} else if !filepath.IsAbs(*to) {
			*to = filepath.Join(filepath.Dir(r.file), *to)
		}
	}
}

func (r *reader) limits(f data.Field) {
	r.section(f, keys{
		"max_bytes":        r.numberTo(&r.MaxBytes, 1, tree.MaxRead),
		"max_seconds":      r.numberTo(&r.MaxSeconds, 1, 3600),
		"calls_per_minute": r.numberTo(&r.PerMinute, 0, 1<<30),
	})
}
