package describe

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"headway/agent/inventory"
)

var (
	lastAppliedField = []byte(`"f:` + corev1.LastAppliedConfigAnnotation + `"`)
	releaseField     = []byte(`"f:meta.helm.sh/release-name"`)
	freeFormFields   = []string{"labels", "annotations", "nodeSelector", "matchLabels", "parameters", "validation", "topology"}
)

// Writers returns the traces of how an object was written. Of the last-applied annotation,
// which can hold secrets, only the identity is kept.
func Writers(meta *metav1.ObjectMeta, listed inventory.Ref) ([]inventory.Writer, *inventory.LastApplied) {
	entries := meta.ManagedFields
	applied := meta.Annotations[corev1.LastAppliedConfigAnnotation]
	if len(entries) == 0 {
		return nil, lastApplied(applied)
	}
	mixed := slices.ContainsFunc(entries, func(entry metav1.ManagedFieldsEntry) bool { return entry.APIVersion != listed.APIVersion })

	writers := make([]inventory.Writer, len(entries))
	for i, entry := range entries {
		writers[i] = inventory.Writer{
			Manager: entry.Manager, APIVersion: entry.APIVersion, Subresource: entry.Subresource,
			Applied:         entry.Operation == metav1.ManagedFieldsOperationApply,
			OwnsLastApplied: bytes.Contains(rawFields(entry), lastAppliedField),
			OwnsRelease:     mixed && bytes.Contains(rawFields(entry), releaseField),
		}
		if entry.Subresource == "" && holdsOnlyStatus(rawFields(entry)) {
			writers[i].Subresource = "status"
		}
		writers[i].MetadataOnly = applied != "" && holdsOnlyMetadata(rawFields(entry))
		if mixed && entry.Time != nil {
			writers[i].Time = entry.Time.UTC()
		}
	}
	if mixed {
		addOverlaps(writers, entries, applied)
	} else {
		// The server orders entries by time, which would make a quiet cluster look changed.
		slices.SortStableFunc(writers, func(a, b inventory.Writer) int {
			return strings.Compare(a.Manager+"/"+a.Subresource, b.Manager+"/"+b.Subresource)
		})
	}
	return writers, lastApplied(applied)
}

func rawFields(entry metav1.ManagedFieldsEntry) []byte {
	if entry.FieldsV1 == nil {
		return nil
	}
	return entry.FieldsV1.GetRawBytes()
}

// holdsOnlyStatus relies on the server writing fields in order, with status last.
func holdsOnlyStatus(fields []byte) bool { return bytes.HasPrefix(fields, []byte(`{"f:status"`)) }

func holdsOnlyMetadata(fields []byte) bool {
	only := true
	gjson.ParseBytes(fields).ForEach(func(key, _ gjson.Result) bool {
		only = key.Str == "f:metadata"
		return only
	})
	return only
}

func lastApplied(annotation string) *inventory.LastApplied {
	if annotation == "" {
		return nil
	}
	field := func(path string) string { return strings.Clone(gjson.Get(annotation, path).Str) }
	identity := inventory.LastApplied{
		APIVersion: field("apiVersion"), Kind: field("kind"),
		Namespace: field("metadata.namespace"), Name: field("metadata.name"),
	}
	if identity.APIVersion == "" {
		return nil
	}
	return &identity
}

// addOverlaps compares each entry with the server-side applies of other managers at other versions.
func addOverlaps(writers []inventory.Writer, entries []metav1.ManagedFieldsEntry, applied string) {
	for j, applier := range writers {
		if !applier.Applied {
			continue
		}
		taken := leaves(entries[j])
		for i := range writers {
			w := &writers[i]
			if w.Manager == applier.Manager || w.APIVersion == applier.APIVersion || w.Subresource != applier.Subresource {
				continue
			}
			rest, shared := fieldsOutside(leaves(entries[i]), taken)
			overlap := inventory.Overlap{Writer: j}
			switch {
			// Two whole manifests can share no field, if all have moved between the versions.
			case !shared && (!w.OwnsLastApplied || applier.MetadataOnly):
				continue
			case w.Applied:
				overlap.Declared = rest
			case w.OwnsLastApplied && gjson.Get(applied, "apiVersion").Str == w.APIVersion:
				overlap.Declared = slices.DeleteFunc(rest, func(name string) bool { return !strings.Contains(applied, `"`+name+`":`) })
			default:
				overlap.Held = rest
			}
			w.Overlaps = append(w.Overlaps, overlap)
		}
	}
}

// leaves maps the path of each field in a fieldsV1 set to the name that may be reported for it.
func leaves(entry metav1.ManagedFieldsEntry) map[string]string {
	group := inventory.Group(entry.APIVersion)
	custom := strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
	var tree map[string]any
	_ = json.Unmarshal(rawFields(entry), &tree) // An unreadable set holds no field.
	found := map[string]string{}
	var walk func(node map[string]any, path, name string)
	walk = func(node map[string]any, path, name string) {
		for step, value := range node {
			if step == "." || step == "f:"+corev1.LastAppliedConfigAnnotation {
				continue
			}
			// Keys of lists and maps, and a custom resource's inner fields, can be the user's own
			// text, so they go by their parent's name.
			inner := name
			opaque := slices.Contains(freeFormFields, name) || custom && strings.Count(path, "/") > 1
			if field, named := strings.CutPrefix(step, "f:"); named && !opaque {
				inner = field
			}
			if children, _ := value.(map[string]any); len(children) > 0 {
				walk(children, path+"/"+step, inner)
			} else {
				found[path+"/"+step] = inner
			}
		}
	}
	walk(tree, "", "")
	return found
}

// fieldsOutside names the held fields that are not taken, and reports whether any is.
func fieldsOutside(held, taken map[string]string) (rest []string, shared bool) {
	// A field that is a leaf in one set can have children in the other.
	covered := map[string]bool{}
	for path := range taken {
		for ; path != ""; path = path[:strings.LastIndexByte(path, '/')] {
			covered[path] = true
		}
	}
	names := map[string]bool{}
	for path, name := range held {
		if covered[path] {
			shared = true
		} else if !strings.HasPrefix(path, "/f:status") {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), shared
}
