package terraform

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
)

// IsSource reports whether a file is part of a module, or may hold values for its variables.
func IsSource(path string) bool {
	return isModuleFile(path) || isVariablesFile(path) || mayBeTerragrunt(path)
}

func isModuleFile(path string) bool {
	extension := filepath.Ext(strings.TrimSuffix(path, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

func isVariablesFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".tfvars")
}

// folder is the source of one module.
type folder struct {
	dir string
	// files are parsed into the rest when the module is first needed.
	files     []manifest.File
	parsed    bool
	blocks    []*hclsyntax.Block
	variables map[string]*hclsyntax.Block
	locals    map[string]hcl.Expression
	// valueFiles are the tfvars files in it, and in the folders below that are no modules.
	valueFiles []manifest.File
}

// reader evaluates the modules of one scan.
type reader struct {
	findings
	evaluator
	folders   map[string]*folder
	instances int
}

// ReadSource evaluates each module that no other calls, once for each of its tfvars files.
func ReadSource(files []manifest.File, read manifest.ReadFunc) manifest.Declared {
	r := &reader{findings: findings{read: read}, folders: map[string]*folder{}}
	r.evaluator = newEvaluator(read)
	var concerned []*folder
	for _, file := range files {
		if dir := filepath.Dir(file.Real); isModuleFile(file.Path) {
			f := cmp.Or(r.folders[dir], &folder{dir: dir})
			r.folders[dir], f.files = f, append(f.files, file)
			if text, err := read(file.Real); (err != nil || concernsCluster(text)) && !slices.Contains(concerned, f) {
				concerned = append(concerned, f)
			}
		}
	}
	for _, file := range files {
		for dir := filepath.Dir(file.Real); isVariablesFile(file.Path) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if f := r.folders[dir]; f != nil {
				f.valueFiles = append(f.valueFiles, file)
				break
			}
		}
	}
	wrapper, called := r.readTerragrunt(files), map[*folder]bool{}
	for _, f := range concerned {
		for _, block := range r.parse(f).blocks {
			// An example shows one way to call a module, and does not speak for it.
			if callee := r.callee(f, block); callee != nil && !strings.HasPrefix(f.dir+"/", callee.dir+"/") {
				called[callee] = true
			}
		}
	}
	for _, f := range concerned {
		if !called[f] {
			for _, inputs := range r.environments(f) {
				r.deploy(&module{folder: f, evaluator: &r.evaluator, root: f.dir, inputs: wrapper.withInputs(f, inputs)})
			}
		}
	}
	return r.Declared
}

func concernsCluster(text []byte) bool {
	return slices.ContainsFunc(append(sortedKeys(resourceTypes), "module "), func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

func (r *reader) parse(f *folder) *folder {
	if f.parsed {
		return f
	}
	f.parsed, f.variables, f.locals = true, map[string]*hclsyntax.Block{}, map[string]hcl.Expression{}
	for _, file := range f.files {
		body, _ := r.parseFile(file).(*hclsyntax.Body)
		if body == nil {
			continue
		}
		for _, block := range body.Blocks {
			switch {
			case block.Type == "locals":
				for name, attribute := range block.Body.Attributes {
					f.locals[name] = attribute.Expr
				}
			case block.Type == "variable" && len(block.Labels) == 1:
				f.variables[block.Labels[0]] = block
			case block.Type == "module" && len(block.Labels) == 1, block.Type == "resource" && len(block.Labels) == 2 && resourceTypes[block.Labels[0]] != nil:
				f.blocks = append(f.blocks, block)
			}
		}
	}
	return f
}

// parseFile returns nil, and states a gap, for a file that cannot be read.
func (r *reader) parseFile(file manifest.File) hcl.Body {
	at := inventory.Location{File: file.Name()}
	text, err := r.findings.read(file.Real)
	if err == nil {
		err = checkSize(text, hclsyntax.LexConfig)
	}
	if err != nil {
		r.Fail(at, inventory.ReasonUnavailable, "%v", err)
		return nil
	}
	var parsed *hcl.File
	var faults hcl.Diagnostics
	switch {
	case filepath.Ext(file.Path) != ".json":
		parsed, faults = hclsyntax.ParseConfig(text, file.Name(), hcl.InitialPos)
	case isVariablesFile(file.Path):
		parsed, faults = hcljson.Parse(text, file.Name())
	default:
		if concernsCluster(text) {
			r.Fail(at, inventory.ReasonComputed, "Terraform's JSON syntax is not read")
		}
		return nil
	}
	if faults.HasErrors() {
		if subject := faults[0].Subject; subject != nil {
			at.Line = subject.Start.Line
		}
		r.Fail(at, inventory.ReasonMalformed, "it is not valid Terraform: %s", faults[0].Summary)
		return nil
	}
	if body, native := parsed.Body.(*hclsyntax.Body); native {
		r.prepare(body)
	}
	return parsed.Body
}

// environments returns a root module's inputs: those that Terraform loads by itself, under each other tfvars file.
func (r *reader) environments(f *folder) (all []map[string]binding) {
	automatic := map[string]binding{}
	for _, pass := range []string{"terraform.tfvars", ".auto.tfvars", ""} {
		for _, file := range f.valueFiles {
			if loadedAs(f, file) != pass {
				continue
			}
			inputs := automatic
			if pass == "" {
				inputs = maps.Clone(automatic)
				all = append(all, inputs)
			}
			if body := r.parseFile(file); body != nil {
				attributes, _ := body.JustAttributes() // A block in it sets no variable.
				for name, attribute := range attributes {
					inputs[name] = binding{expr: attribute.Expr}
				}
			}
		}
	}
	if len(all) == 0 || len(automatic) > 0 {
		all = append(all, automatic)
	}
	return all
}

// loadedAs returns the ending by which Terraform loads a tfvars file without being told to, or "".
func loadedAs(f *folder, file manifest.File) string {
	name := strings.TrimSuffix(filepath.Base(file.Real), ".json")
	switch {
	case filepath.Dir(file.Real) != f.dir:
	case name == "terraform.tfvars":
		return name
	case strings.HasSuffix(name, ".auto.tfvars"):
		return ".auto.tfvars"
	}
	return ""
}

// callee returns the local module that a block calls, or nil.
func (r *reader) callee(f *folder, block *hclsyntax.Block) *folder {
	if source := block.Body.Attributes["source"]; source != nil && block.Type == "module" {
		if path, isLiteral := literal(source.Expr); isLiteral && strings.HasPrefix(path, ".") {
			return r.folderAt(f, path)
		}
	}
	return nil
}

// folderAt finds a module in the repository, whether or not it is scanned by itself.
func (r *reader) folderAt(from *folder, path string) *folder {
	dir := filepath.Join(from.dir, path)
	if _, known := r.folders[dir]; !known {
		r.folders[dir] = nil
		files := slices.DeleteFunc(from.files[0].FilesIn(path), func(file manifest.File) bool { return !isModuleFile(file.Path) })
		if slices.ContainsFunc(files, r.isReadable) {
			r.folders[dir] = &folder{dir: dir, files: files}
		}
	}
	return r.folders[dir]
}

func (r *reader) isReadable(file manifest.File) bool {
	_, err := r.findings.read(file.Real)
	return err == nil
}
