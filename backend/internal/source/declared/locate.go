package declared

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"headway/agent/inventory"
	"headway/backend/internal/source/manifest"
)

// place is where a version is written. held says why it cannot be changed there.
type place struct {
	inventory.Location
	column int
	held   string
}

// locator finds the versions of releases in the files as they are written, before overlays and variables.
type locator struct {
	files []manifest.File
	read  manifest.ReadFunc
	paths map[string]string
	docs  map[string][]manifest.Document
}

func newLocator(files []manifest.File, read manifest.ReadFunc) *locator {
	l := &locator{files: files, read: read, paths: map[string]string{}, docs: map[string][]manifest.Document{}}
	for _, file := range files {
		l.paths[file.Name()] = file.Real
	}
	return l
}

func (l *locator) documents(name string) []manifest.Document {
	docs, known := l.docs[name]
	if !known {
		text, _ := l.read(l.paths[name]) // A file that cannot be read holds no version to point to.
		docs = slices.Collect(manifest.Documents(text))
		l.docs[name] = docs
	}
	return docs
}

// locate gives each release at least one place.
func (l *locator) locate(releases []*manifest.Release) map[*manifest.Release][]place {
	places, taken := map[*manifest.Release][]place{}, map[inventory.Location]bool{}
	var elsewhere []*manifest.Release
	for _, r := range releases {
		places[r] = []place{{cmp.Or(r.VersionAt, r.Location), r.VersionColumn, r.VersionHeld}}
		if r.VersionColumn != 0 || r.Dir != "" || r.Version == "" {
			continue
		}
		if found := l.inDeclarer(r); found != nil {
			places[r] = found
		} else if r.VersionHeld == "" {
			places[r][0].held, elsewhere = "its version is not written where it is declared", append(elsewhere, r)
		}
		for _, at := range places[r] {
			taken[at.Location] = true
		}
	}
	for _, r := range elsewhere {
		if found := l.inPatches(r, taken); found != nil {
			places[r] = found
		}
	}
	return places
}

var (
	versionKey = regexp.MustCompile(`(?i)(version|revision|^tag|^semver)$`)
	// otherKeys hold versions that are not the chart's.
	otherKeys = []string{"metadata", "status", "values", "valuesObject", "valuesInline", "set", "postRenderers", "helm", "selector"}
)

// inDeclarer looks in the object or the entry that declares a release.
func (l *locator) inDeclarer(r *manifest.Release) (found []place) {
	at := cmp.Or(r.VersionAt, r.Location)
	docs := l.documents(at.File)
	i := len(docs) - 1
	for i >= 0 && docs[i].Line > at.Line {
		i--
	}
	var root yaml.Node
	if i < 0 || parseWithActions(docs[i].Text, &root) != nil {
		return nil
	}
	best := 0
	eachVersion(mappingOn(&root, at.Line-docs[i].Line+1), r.Version, func(mapping, version *yaml.Node) {
		score := 1
		if slices.ContainsFunc(mapping.Content, func(n *yaml.Node) bool { return path.Base(n.Value) == r.Chart }) {
			score++
		}
		if score > best {
			best, found = score, nil
		}
		here := place{inventory.Location{File: at.File, Line: docs[i].Line + version.Line - 1}, version.Column, r.VersionHeld}
		if version.Anchor != "" || version.Alias != nil {
			here.held = "its version is shared through a YAML anchor"
		}
		if score == best {
			found = append(found, here)
		}
	})
	return found
}

// mappingOn returns the outermost mapping with a key on a line, or nil.
func mappingOn(n *yaml.Node, line int) *yaml.Node {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Line == line {
			return n
		}
	}
	for _, child := range n.Content {
		if found := mappingOn(child, line); found != nil {
			return found
		}
	}
	return nil
}

func eachVersion(n *yaml.Node, version string, visit func(mapping, version *yaml.Node)) {
	if n == nil {
		return
	}
	// A Chart.yaml has versions of its own beside its dependencies.
	isChart := slices.ContainsFunc(n.Content, func(key *yaml.Node) bool { return key.Value == "appVersion" || key.Value == "dependencies" }) &&
		slices.ContainsFunc(n.Content, func(key *yaml.Node) bool { return key.Value == "apiVersion" })
	for i, child := range n.Content {
		switch {
		case n.Kind != yaml.MappingNode:
			eachVersion(child, version, visit)
		case i%2 == 0, slices.Contains(otherKeys, n.Content[i-1].Value):
		case cmp.Or(child.Alias, child).Value == version && versionKey.MatchString(n.Content[i-1].Value) && !isChart:
			visit(n, child)
		default:
			eachVersion(child, version, visit)
		}
	}
}

var declarerKind = regexp.MustCompile(`kind: *(HelmRelease|OCIRepository|HelmChart|Application|ApplicationSet)\b`)

// inPatches looks for the overlays that set a version. A patch can be text within YAML, so it goes by lines.
func (l *locator) inPatches(r *manifest.Release, taken map[inventory.Location]bool) (found []place) {
	if r.By.Name == "" || inventory.IsComputed(r.Version) {
		return nil
	}
	named := regexp.MustCompile(`name: *["']?` + regexp.QuoteMeta(strings.ToValidUTF8(r.By.Name, "")) + `["']?(\s|[,}]|$)`)
	stated := regexp.MustCompile(`(?m)^([^#\n]*\b(?:version|tag|targetRevision|value): *["']?)` + regexp.QuoteMeta(strings.ToValidUTF8(r.Version, "")) + `["']?(\s|[,}]|$)`)
	for _, file := range l.files {
		for _, doc := range l.documents(file.Name()) {
			if !bytes.Contains(doc.Text, []byte(r.Version)) || !named.Match(doc.Text) || !declarerKind.Match(doc.Text) {
				continue
			}
			matches := stated.FindAllSubmatchIndex(doc.Text, -1)
			if len(matches) != 1 {
				continue
			}
			start, end := matches[0][2], matches[0][3]
			at := inventory.Location{File: file.Name(), Line: doc.Line + bytes.Count(doc.Text[:start], []byte("\n"))}
			if !taken[at] && !isAmongValues(doc.Text, r.Version, false) {
				found = append(found, place{Location: at, column: utf8.RuneCount(doc.Text[start:end]) + 1})
			}
		}
	}
	return found
}

var (
	valuesKeys  = []string{"values", "valuesObject", "valuesInline", "parameters", "postRenderers"}
	valuesPath  = regexp.MustCompile(`^/.*\b(` + strings.Join(valuesKeys, "|") + `)\b`)
	settingKeys = regexp.MustCompile(`\b(version|tag|targetRevision|value)$`)
)

// isAmongValues reports whether a version is set as one of a chart's values, and so not as the chart's: under such
// a key, or by an operation of a JSON patch with such a path. That cannot be ruled out for text that does not parse.
func isAmongValues(text []byte, version string, under bool) bool {
	var root yaml.Node
	return parseWithActions(text, &root) != nil || setsValue(&root, version, under)
}

func setsValue(n *yaml.Node, version string, under bool) bool {
	switch n.Kind {
	case yaml.ScalarNode:
		// A patch, or an Application's values, can be YAML within a text.
		isYAML := n.Style != 0 && strings.Contains(n.Value, ": ") && strings.Contains(n.Value, version)
		return isYAML && isAmongValues([]byte(n.Value), version, under)
	case yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			under = under || pair[0].Value == "path" && valuesPath.MatchString(pair[1].Value)
		}
		for pair := range slices.Chunk(n.Content, 2) {
			key, value := pair[0].Value, pair[1]
			if under && value.Value == version && settingKeys.MatchString(key) || setsValue(value, version, under || slices.Contains(valuesKeys, key)) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return setsValue(child, version, under) })
}

// parseWithActions keeps each node's place, whatever actions of a template the text has.
func parseWithActions(text []byte, root *yaml.Node) error {
	return yaml.Unmarshal(withActions(text, func(action string) string { return strings.Repeat("x", utf8.RuneCountInString(action)) }), root)
}
