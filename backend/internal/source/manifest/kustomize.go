package manifest

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"headway/agent/describe"
	"headway/agent/inventory"
)

// kustomization holds the entries of a kustomization file that name other files.
type kustomization struct {
	resources []reference
	// patches name their object by its type. Those with a target do not: kustomize ignores theirs.
	patches, targetedPatches []reference
	// plugins configure generators and transformers.
	plugins []reference
	// embedded are the files that generators put into ConfigMaps and Secrets.
	embedded             []reference
	component, hasCharts bool
	// remoteFiles holds the lines of URLs other than resources.
	remoteFiles map[string]int

	// root is its document, which follows linesBefore.
	root        *yaml.Node
	linesBefore int

	findParts sync.Once
	parts     []*content
}

type reference struct {
	path string
	line int
}

var (
	kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
	pluginKeys         = []string{"generators", "transformers", "validators"}
	resourceKeys       = []string{"resources", "bases", "components"}
)

func isKustomization(path string) bool {
	return slices.Contains(kustomizationNames, filepath.Base(path))
}

func (c *content) readKustomization(text []byte) {
	for doc := range Documents(text) {
		root, err := parse(doc)
		switch {
		case err != nil:
			c.failDocument(doc, err)
		case field(root, "spec") != nil: // Flux has a kind of the same name.
			c.readNode(root, nil, doc.Line-1)
		case c.kustomization == nil && root.Kind == yaml.MappingNode:
			c.readReferences(root, doc.Line-1)
		}
	}
}

func (c *content) readReferences(root *yaml.Node, linesBefore int) {
	k := &kustomization{
		root: root, linesBefore: linesBefore,
		component: textOf(root, "kind") == "Component", hasCharts: field(root, "helmCharts") != nil,
	}
	note := func(list *[]reference, paths ...*yaml.Node) {
		for _, path := range paths {
			if path != nil && path.Value != "" {
				*list = append(*list, reference{path.Value, linesBefore + path.Line})
			}
		}
	}
	for _, key := range resourceKeys {
		note(&k.resources, elements(field(root, key))...)
	}
	for _, key := range pluginKeys {
		note(&k.plugins, elements(field(root, key))...)
	}
	k.embedded, k.remoteFiles = generatorFiles(root), remoteFilesOf(root, linesBefore)
	note(&k.patches, elements(field(root, "patchesStrategicMerge"))...)
	for _, patch := range elements(field(root, "patches")) {
		if field(patch, "target") != nil {
			note(&k.targetedPatches, field(patch, "path"))
		} else {
			note(&k.patches, patch, field(patch, "path"))
		}
	}
	c.noteTargets(root, linesBefore)
	c.kustomization = k
}

// noteTargets notes the patches of a kustomization, or of Flux's or Argo CD's additions to one, that pick objects by their version.
func (c *content) noteTargets(holder *yaml.Node, linesBefore int) {
	for _, patch := range slices.Concat(elements(field(holder, "patches")), elements(field(holder, "patchesJson6902"))) {
		if target := field(patch, "target"); textOf(target, "version") != "" {
			c.targets = append(c.targets, inventory.Object{
				Ref:      inventory.Ref{APIVersion: textOf(target, "group") + "/" + textOf(target, "version"), Kind: textOf(target, "kind"), Name: textOf(target, "name")},
				Location: inventory.Location{File: c.file.Name(), Line: linesBefore + target.Line},
			})
		}
	}
}

func (c *content) noteDeliveryTargets(spec *yaml.Node, linesBefore int) {
	c.noteTargets(spec, linesBefore)
	for _, part := range slices.Concat(elements(field(spec, "postRenderers")), elements(field(spec, "sources")), []*yaml.Node{field(spec, "source")}) {
		c.noteTargets(field(part, "kustomize"), linesBefore)
	}
}

func generatorFiles(root *yaml.Node) (files []reference) {
	for _, generator := range slices.Concat(elements(field(root, "configMapGenerator")), elements(field(root, "secretGenerator"))) {
		for _, file := range elements(field(generator, "files")) {
			// A file may follow its key and an equals sign.
			files = append(files, reference{path: file.Value[strings.IndexByte(file.Value, '=')+1:]})
		}
	}
	return files
}

// kustomizationIn returns a folder's kustomization file, or nil.
func (d *deployment) kustomizationIn(repo *repository, dir string) *content {
	for _, name := range kustomizationNames {
		if file, info, err := repo.find(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return d.contentOf(repo, file)
		}
	}
	return nil
}

// referred returns the file that a kustomization's entry names, or the kustomization of the folder, or nil.
func (d *deployment) referred(repo *repository, by *content, ref reference) *content {
	path := filepath.Join(filepath.Dir(by.file.Real), ref.path)
	if c := d.written[path]; c != nil && !c.inChart {
		return c
	}
	file, info, err := repo.find(path)
	switch {
	case err != nil:
		return nil
	case info.Mode()&fs.ModeDir != 0:
		return d.kustomizationIn(repo, file.Real)
	}
	return d.contentOf(repo, file)
}

// partsOf returns the files that a kustomization names, and none for any other file.
func (d *deployment) partsOf(repo *repository, c *content) []*content {
	k := c.kustomization
	if k == nil {
		return nil
	}
	k.findParts.Do(func() {
		for _, ref := range slices.Concat(k.resources, k.patches, k.targetedPatches, k.plugins) {
			if part := d.referred(repo, c, ref); part != nil && part != c {
				k.parts = append(k.parts, part)
			}
		}
	})
	return k.parts
}

// markPatches keeps patches from being taken for whole objects, where they are judged or converted as they are written.
func (d *deployment) markPatches(contents []*content) {
	applied, patches := map[*content]bool{}, map[*content]bool{}
	for _, c := range contents {
		k := c.kustomization
		if k == nil {
			continue
		}
		for _, resource := range k.resources {
			applied[d.referred(d.repo, c, resource)] = true
		}
		for i, patch := range slices.Concat(k.patches, k.targetedPatches, k.plugins) {
			found := d.referred(d.repo, c, patch)
			patches[found] = patches[found] || i < len(k.patches)
		}
	}
	for c, typeCounts := range patches {
		if c != nil && !applied[c] {
			c.asPatch(typeCounts)
		}
	}
}

// asPatch drops what is true only of a whole object, such as a CRD's list of versions.
func (c *content) asPatch(typeCounts bool) {
	if c.kept = nil; !typeCounts {
		c.objects, c.unread = nil, nil
	}
	for i, described := range c.objects {
		described.Object.Form = inventory.Patch
		c.objects[i] = &describe.Description{Object: described.Object}
	}
}
