// Package terraform reads what Terraform puts into a cluster, from its source or from `terraform show -json`.
package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
	"headway/backend/internal/source/render"
)

// resource is one instance of a resource, or of a module that is not among the files.
type resource struct {
	inventory.Ref
	inventory.Location
	// arguments are as JSON has them. What is known only at apply time is inventory.Computed.
	arguments map[string]any
	use       inventory.Use
	// dir is the folder that its paths start in, and origin the file that its manifest is read from, if any.
	dir, origin string
	verbatim    bool
	// find returns where the value of an argument is written.
	find func(argument, value string) place
}

// place is where a version is written. held says why it cannot be changed there.
type place struct {
	inventory.Location
	column int
	held   string
}

// findings gathers what resources declare.
type findings struct {
	manifest.Declared
	read manifest.ReadFunc
}

// resourceTypes are those that are read, with the arguments that are needed of each.
var resourceTypes = withBetaTypes(map[string][]string{
	"helm_release":        {"name", "namespace", "repository", "chart", "version", "values", "set", "set_sensitive", "skip_crds"},
	"kubernetes_manifest": {"manifest"},
	"kubectl_manifest":    {"yaml_body"},
	"aws_eks_addon":       {"addon_name", "addon_version"},
	"aws_eks_node_group":  {"node_group_name", "ami_type"},
})

func (r *resource) text(argument string) string { return textOf(r.arguments[argument]) }

func (r *resource) title() string { return r.Kind + " " + r.Name }

func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case nil:
		return ""
	}
	return string(asJSON(value))
}

func asJSON(value any) []byte {
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return text
}

func (f *findings) add(r *resource) {
	switch r.Kind {
	case "helm_release":
		f.addRelease(r)
	case "kubernetes_manifest":
		f.addManifest(r, r.text("manifest"))
	case "kubectl_manifest":
		f.addManifest(r, r.text("yaml_body"))
	case "aws_eks_addon":
		f.addEKSAddOn(r, "addon_version", r.text("addon_name"), r.text("addon_version"))
	case "aws_eks_node_group":
		f.addNodeImage(r, "ami_type", r.text("node_group_name"), cmp.Or(r.text("ami_type"), inventory.DefaultImage))
	default:
		f.addTyped(r, betaTypes[r.Kind])
	}
}

func (f *findings) failComputed(r *resource, what string) {
	if r.use != inventory.SwitchedOff {
		f.Fail(r.Location, inventory.ReasonComputed, "%s of %s is known only when it is applied", what, r.title())
	}
}

// headerLine matches the lines of a document that say what it is.
var headerLine = regexp.MustCompile(`(?m)^(?:apiVersion|kind): .*\n|^metadata:\r?\n +name: .*\n`)

// addManifest keeps of a document that unknown parts have broken only its type and name, with a gap for the rest.
func (f *findings) addManifest(r *resource, text string) {
	var readable [][]byte
	whole := true
	for doc := range manifest.Documents([]byte(text)) {
		var header *struct{ APIVersion, Kind string }
		broken := yaml.Unmarshal(doc.Text, &header) != nil && strings.Contains(text, inventory.Computed)
		if broken {
			whole, doc.Text = false, bytes.Join(headerLine.FindAll(doc.Text, -1), nil)
			if yaml.Unmarshal(doc.Text, &header) != nil || header == nil || header.APIVersion == "" || header.Kind == "" {
				continue
			}
		}
		switch {
		case header != nil && inventory.IsComputed(header.APIVersion+header.Kind):
			whole = false
		case broken:
			f.addHeader(r, doc.Text)
		default:
			readable = append(readable, doc.Text)
		}
	}
	made := manifest.Manifest{Location: r.Location, Text: []byte(text), Use: r.use, Origin: r.origin, Verbatim: r.verbatim}
	if !whole {
		f.failComputed(r, "the manifest")
		made.Text = bytes.Join(readable, []byte("\n---\n"))
	}
	if whole || readable != nil {
		f.Manifests = append(f.Manifests, made)
	}
}

// addHeader declares an object of which only the type and the name are known.
func (f *findings) addHeader(r *resource, text []byte) {
	f.Manifests = append(f.Manifests, manifest.Manifest{Location: r.Location, Text: text, Use: r.use, Partial: true, Origin: r.origin, Verbatim: r.verbatim})
}

func (f *findings) addRelease(r *resource) {
	at := r.find("version", r.text("version"))
	release := &manifest.Release{
		By: r.Ref, Location: r.Location, VersionAt: at.Location, VersionColumn: at.column, VersionHeld: at.held, Use: r.use,
		Name: known(r.text("name"), "release"), Namespace: known(r.text("namespace"), ""), Version: r.text("version"), SkipCRDs: r.text("skip_crds") == "true",
	}
	repository, chart := r.text("repository"), cmp.Or(r.text("chart"), inventory.Computed)
	release.SetChart(repository, chart)
	local := filepath.Join(repository, chart)
	if !filepath.IsAbs(local) {
		local = filepath.Join(r.dir, local)
	}
	if manifest.HoldsChart(f.read, local) {
		release.Dir = local
	}
	layers, isList := r.arguments["values"].([]any)
	release.Partial = !isList && r.arguments["values"] != nil
	for _, layer := range layers {
		if text := []byte(textOf(layer)); yaml.Unmarshal(text, new(map[string]any)) == nil {
			release.Values = append(release.Values, manifest.Values{Values: render.Values{YAML: text}})
		} else {
			release.Partial = true
		}
	}
	for _, argument := range []string{"set", "set_sensitive"} {
		entries, _ := r.arguments[argument].([]any)
		for _, entry := range entries {
			set, _ := entry.(map[string]any)
			name, value := textOf(set["name"]), textOf(set["value"])
			if name == "" || inventory.IsComputed(name) {
				release.Partial = true
			} else {
				release.Values = append(release.Values, manifest.SetValue(name, value, set["type"] == "string"))
			}
		}
	}
	f.Releases = append(f.Releases, release)
}

func known(text, otherwise string) string {
	if text == "" || inventory.IsComputed(text) {
		return otherwise
	}
	return text
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }
