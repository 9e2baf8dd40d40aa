package manifest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"headway/agent/inventory"
)

// rewrite returns a kustomization that names only files.
func (b *builder) rewrite(repo *repository, realPath string, k *kustomization, edited bool) ([]byte, error) {
	var fields map[string]any
	decode(k.root, &fields)
	for _, key := range resourceKeys {
		var entries []any
		for _, entry := range elements(field(k.root, key)) {
			if ref := (reference{entry.Value, k.linesBefore + entry.Line}); !ref.isRemote() {
				entries = append(entries, entry.Value)
			} else if local := b.remote(ref.path, repo.place(realPath, ref.line)); local != "" {
				entries = append(entries, relative(realPath, local))
			}
		}
		fields[key] = entries
	}
	b.localizeFiles(repo, realPath, k, fields)
	for _, key := range pluginKeys {
		entries, _ := fields[key].([]any)
		fields[key] = slices.DeleteFunc(entries, func(entry any) bool { return b.isPlugin(repo, realPath, fmt.Sprint(entry)) })
	}
	if k.hasCharts {
		for _, name := range b.inflate(repo, realPath, k) {
			appendTo(fields, "resources", relative(realPath, name))
		}
		delete(fields, "helmCharts")
		delete(fields, "helmGlobals")
	}
	// kustomize refuses a kustomization with nothing in it.
	appendTo(fields, "buildMetadata", "originAnnotations")
	if edited {
		b.edit(fields)
	}
	return json.Marshal(fields)
}

// isPlugin notes a gap for a generator or transformer that is not one of kustomize's own. The rest is built without it.
func (b *builder) isPlugin(repo *repository, kustomization, name string) bool {
	text, _ := repo.read(filepath.Join(filepath.Dir(kustomization), name)) // kustomize says what is wrong with the entry.
	headers := headersOf(text)
	if !slices.ContainsFunc(headers, func(h header) bool { return h.versions[0].text != "builtin" }) {
		return false
	}
	b.noteOnce(b.placeOf(repo, kustomization, 1), inventory.ReasonUnrendered, "the kustomization needs a plugin for %s, and no plugin is run", name)
	return true
}

// noteOnce keeps to one gap for all that is left out of a kustomization.
func (b *builder) noteOnce(at inventory.Location, reason inventory.Reason, format string, args ...any) {
	if !slices.ContainsFunc(b.out.unread, func(gap inventory.Unread) bool { return gap.File == at.File && gap.Reason == reason }) {
		b.out.failAt(at, reason, format, args...)
	}
}

func relative(kustomization, name string) string {
	way, _ := filepath.Rel(filepath.Dir(absolute(kustomization)), name) // Both are absolute.
	return way
}

func appendTo[T any](fields map[string]any, key string, values ...T) {
	list, _ := fields[key].([]any)
	for _, value := range values {
		list = append(list, value)
	}
	fields[key] = list
}
