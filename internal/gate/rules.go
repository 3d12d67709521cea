package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"trustwarden/internal/files/data"
	"trustwarden/internal/gate/manifest"
	"trustwarden/internal/home"
	"trustwarden/internal/policy"
	"trustwarden/internal/record"
	"trustwarden/internal/source/tree"
)

// PolicyFile is where a repository keeps its policy, unless --policy says otherwise.
const PolicyFile = ".trustwarden/policy.toml"

// rules is the policy in force, and any change to it that is proposed.
type rules struct {
	policy        *policy.Policy
	proposed      *policy.Policy // nil unless it would judge differently
	policyChanged bool
	policyFile    string           // in the repository, or ""
	faults        []manifest.Entry // a proposed file that could not be read once merged
}

// readRules takes the policy from the base branch, wherever a commit could have written it.
func (c *comparison) readRules() (r rules, err error) {
	r.policyFile = PolicyFile
	if c.Policy != "" {
		rel := c.namedPolicyFile()
		if rel == "" || !c.base.Tracks(rel) && !c.commit.Tracks(rel) {
			r.policyFile = ""
			r.policy, err = c.localPolicy()
			r.faults = c.checkProposedCases(r)
			return r, err
		}
		r.policyFile = rel
	}
	if r.policy, err = policyAt(c.base, r.policyFile); err != nil {
		return r, err
	}
	r.faults = c.checkProposedCases(r)
	// A folder or a broken link in its place is no file, but would stop the gate once merged.
	r.policyChanged = c.head.Object(r.policyFile) != c.fork.Object(r.policyFile) || c.head.Tracks(r.policyFile) != c.fork.Tracks(r.policyFile)
	if !r.policyChanged {
		return r, nil
	}
	if change, err := policyAt(c.head, r.policyFile); err != nil {
		r.faults = append(r.faults, fault(r.policyFile, err))
	} else if proposed := r.policy.Proposing(change); proposed.Hash() != r.policy.Hash() {
		r.proposed = proposed
	}
	return r, nil
}

func policyAt(s *manifest.Snapshot, file string) (*policy.Policy, error) {
	if !s.Tracks(file) {
		return usualPolicy()
	}
	text, _ := s.Text(file) // what is there and cannot be read is no policy, and parses as none
	return policy.Parse(file, text)
}

// usualPolicy is that of a repository without one: the user's default, or else marketplace.
func usualPolicy() (*policy.Policy, error) {
	name, err := policy.Default()
	if err != nil {
		return nil, err
	}
	return policy.Load(cmp.Or(name, policy.Marketplace))
}

func fault(file string, err error) manifest.Entry {
	return manifest.Entry{Kind: manifest.Broken, Name: file, File: file, Fault: err.Error()}
}

// localPolicy reads the policy as it is on this machine.
func (w *workspace) localPolicy() (*policy.Policy, error) {
	switch {
	case policy.IsBuiltIn(w.Policy):
		return policy.Load(w.Policy)
	case w.Policy != "":
		return policy.Load(w.abs(w.Policy))
	}
	text, err := home.ReadRegular(w.onDisk(PolicyFile), data.MaxFormBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return usualPolicy()
	} else if err != nil {
		return nil, err
	}
	return policy.Parse(w.onDisk(PolicyFile), text)
}

// casesFile returns the calibration file in the repository: beside the policy if that is there too.
func (r rules) casesFile() string { return calibrationBeside(cmp.Or(r.policyFile, PolicyFile)) }

// localCasesFile is casesFile for the commands that work in the checkout.
func (w *workspace) localCasesFile() string {
	return w.onDisk(rules{policyFile: w.namedPolicyFile()}.casesFile())
}

// namedPolicyFile returns the path in the repository that --policy gives, or "".
func (w *workspace) namedPolicyFile() string {
	if w.Policy == "" || policy.IsBuiltIn(w.Policy) {
		return ""
	}
	rel, _ := w.inside(w.Policy)
	return rel
}

func casesAt(s *manifest.Snapshot, file string) ([]Case, error) {
	if s.Object(file) == "" {
		return nil, nil
	}
	text, _ := s.Text(file)
	return ParseCalibration(file, text)
}

func (c *comparison) checkProposedCases(r rules) []manifest.Entry {
	if file := r.casesFile(); c.head.Object(file) != c.fork.Object(file) {
		if _, err := casesAt(c.head, file); err != nil {
			return []manifest.Entry{fault(file, err)}
		}
	}
	return nil
}

// recorded is what people have put on record: their readings and their verdicts.
type recorded struct {
	cases   []Case
	records []*record.File // ours, and then those that the policy imports
	// unmerged says that the readings are the change's own. It changes nothing
	// else, so its code owners are approving just them.
	unmerged bool
}

func (c *comparison) readRecorded(ctx context.Context) (p recorded, err error) {
	from := c.base
	if slices.Equal(c.head.Differences(c.fork), []string{record.Name}) {
		from, p.unmerged = c.head, true
	}
	own := &record.File{}
	if text, ok := from.Text(record.Name); ok {
		if file, err := record.Parse(record.Name, []byte(text)); err == nil {
			own = file
		} else if !p.unmerged {
			c.warn(err) // without readings, what they cleared holds again
		}
	}
	at := c.base
	if c.policyFile == "" { // the policy is this machine's, and so is what it names
		at = nil
	}
	p.records = c.withImports(ctx, own, c.policy, at)
	p.cases, err = casesAt(c.base, c.casesFile())
	return p, err
}

// withImports returns own and the records that p imports. Their paths are in the snapshot, or without one on the disk.
func (w *workspace) withImports(ctx context.Context, own *record.File, p *policy.Policy, at *manifest.Snapshot) []*record.File {
	imports, faults := record.Import(ctx, p, w.Offline, func(file string) (string, error) {
		if at == nil || filepath.IsAbs(file) {
			return home.ReadRegular(file, tree.MaxParsed)
		}
		if text, ok := at.Text(filepath.ToSlash(file)); ok {
			return text, nil
		}
		return "", fmt.Errorf("the base branch has no %s", file)
	})
	w.warn(errors.Join(faults...))
	return append([]*record.File{own}, imports...)
}

func (w *workspace) warn(err error) {
	if w.Warn != nil && err != nil {
		w.Warn(err)
	}
}
