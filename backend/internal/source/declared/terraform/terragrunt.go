package terraform

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
)

// terragrunt is what the words of Terragrunt's files tell, which are not evaluated.
type terragrunt struct {
	// units are the folders of its units, and modules the last parts of the sources that they run.
	units, modules map[string]bool
	// words are all that its files spell, unless it takes inputs from other files too.
	words      map[string]bool
	readsFiles bool
	// runsAny is set if the module of some unit cannot be told.
	runsAny bool
}

var terragruntPatterns = sync.OnceValue(func() (p struct{ comment, word, source, computedSource, otherFiles, clusterSource, clusterInput *regexp.Regexp }) {
	p.comment = regexp.MustCompile(`(?m)^\s*(#|//).*`)
	p.word = regexp.MustCompile(`[\w-]+`)
	p.source = regexp.MustCompile(`\b((?:\w+_)?source(?:_\w*url)?)"?\s*[=:]\s*"((?:\$\{[^}\n]*\}|[^"\n])*)"`)
	// It is not quoted, or its last part is filled in.
	p.computedSource = regexp.MustCompile(`(?m)(?:^|[\s{"])source(?:\s*=\s*([^"\s=].*)|"?\s*[=:]\s*"(?:[^?\n]*/)?\$\{([^}\n]*)\}[/.]*[?"])`)
	p.otherFiles = regexp.MustCompile(`(json|yaml)decode\(|tfvars`)
	p.clusterSource = regexp.MustCompile(`(?i)(^|[^a-z])eks([^a-z]|$)|helm|addon|k8s|kubernetes`)
	p.clusterInput = regexp.MustCompile(`\b(\w*(chart|ami_type|node_groups|addons)\w*)"?\s*[=:]|\b(` + strings.Join(sortedKeys(resourceTypes), "|") + `)\b`)
	return p
})

func isTerragruntUnit(file string) bool {
	name := strings.TrimSuffix(filepath.Base(file), ".json")
	return name == "terragrunt.hcl" || name == "terragrunt.stack.hcl"
}

// mayBeTerragrunt also takes what units include, which has any name. Other tools' files have a dot more, as in image.pkr.hcl.
func mayBeTerragrunt(file string) bool {
	name, isHCL := strings.CutSuffix(filepath.Base(file), ".hcl")
	return isTerragruntUnit(file) || isHCL && !strings.Contains(name, ".")
}

// readTerragrunt states one gap for the files that may put something into a cluster.
func (r *reader) readTerragrunt(files []manifest.File) (t terragrunt) {
	if !slices.ContainsFunc(files, func(file manifest.File) bool { return isTerragruntUnit(file.Path) }) {
		return t
	}
	t = terragrunt{units: map[string]bool{}, modules: map[string]bool{}, words: map[string]bool{}}
	patterns := terragruntPatterns()
	var unread []string
	spelled, computed := map[string]bool{}, map[string][]string{}
	for _, file := range files {
		dir := filepath.Dir(file.Real)
		t.readsFiles = t.readsFiles || isVariablesFile(file.Path) && r.folders[dir] == nil
		if !mayBeTerragrunt(file.Path) {
			continue
		}
		t.units[dir] = t.units[dir] || isTerragruntUnit(file.Path)
		data, err := r.findings.read(file.Real)
		text := patterns.comment.ReplaceAllString(string(data), "")
		t.readsFiles = t.readsFiles || patterns.otherFiles.MatchString(text)
		for _, word := range patterns.word.FindAllString(text, -1) {
			t.words[word] = true
		}
		matters := err != nil || patterns.clusterInput.MatchString(text)
		for _, match := range patterns.source.FindAllStringSubmatch(text, -1) {
			source, _, _ := strings.Cut(match[2], "?")
			t.modules[moduleName(source)], spelled[match[1]] = true, match[1] != "source"
			matters = matters || r.mayDeployUnseen(source)
		}
		for _, match := range patterns.computedSource.FindAllStringSubmatch(text, -1) {
			computed[file.Name()] = append(computed[file.Name()], match[1]+match[2])
		}
		if matters {
			unread = append(unread, file.Name())
		}
	}
	// A source that refers to a local such as base_source_url was judged where that is spelled out.
	isUnknown := func(source string) bool {
		return !slices.ContainsFunc(patterns.word.FindAllString(source, -1), func(word string) bool { return spelled[word] })
	}
	for _, file := range sortedKeys(computed) {
		if slices.ContainsFunc(computed[file], isUnknown) {
			if t.runsAny = true; !slices.Contains(unread, file) {
				unread = append(unread, file)
			}
		}
	}
	r.failTerragrunt(unread)
	return t
}

func (r *reader) failTerragrunt(unread []string) {
	if len(unread) == 1 {
		r.Fail(inventory.Location{File: unread[0]}, inventory.ReasonComputed, "this Terragrunt file may install charts, add-ons or nodes, and is not evaluated")
	} else if len(unread) > 1 {
		r.Fail(inventory.Location{File: unread[0]}, inventory.ReasonComputed, "%d Terragrunt files, such as this one, may install charts, add-ons or nodes, and are not evaluated", len(unread))
	}
}

// moduleName is the last part of a source, which may end in "//.".
func moduleName(source string) string { return path.Base(path.Clean(source)) }

// mayDeployUnseen reports whether a source is not among the scanned modules, and is local or has a name that suggests a cluster.
func (r *reader) mayDeployUnseen(source string) bool {
	isLocal := strings.HasPrefix(source, ".") || strings.HasPrefix(source, "${get_")
	if !isLocal {
		return terragruntPatterns().clusterSource.MatchString(source) && strings.Count(source, "/") > 1 // A provider's has one slash.
	}
	name := moduleName(source)
	return name != "." && !slices.ContainsFunc(sortedKeys(r.folders), func(dir string) bool { return filepath.Base(dir) == name })
}

// withInputs makes unknown those variables of a root module that Terragrunt may set, since their defaults then say nothing.
func (t terragrunt) withInputs(f *folder, inputs map[string]binding) map[string]binding {
	if !t.runsAny && !t.units[f.dir] && !t.modules[filepath.Base(f.dir)] {
		return inputs
	}
	for name, variable := range f.variables {
		// Terragrunt passes inputs through the environment, which a tfvars file overrules.
		if _, given := inputs[name]; !given && (t.words[name] || t.readsFiles) {
			inputs[name] = binding{expr: &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: variable.DefRange()}}
		}
	}
	return inputs
}
