package assess

import (
	"cmp"
	"slices"
	"sync"

	"headway/agent/inventory"
)

// kindIndex holds the look-ups by kind. Each is made on first use, since few kinds of a large cluster are ever in question.
type kindIndex struct {
	versions map[[2]string]*kindVersion
	// last was asked for most recently. Rules ask about one object several times over.
	last     *kindVersion
	families map[family]*family
	members  map[string]*members
	objects  map[string][]*inventory.Object
}

// kindVersion is a kind, or a resource, at one API version.
type kindVersion struct {
	apiVersion string
	*family
	*members
	clusterScoped   bool
	lifecycle, lost func() *lifecycle
}

// family is a kind at all of its versions.
type family struct{ group, kind string }

// members are the objects of one kind, in whichever group, and the claims on them.
type members struct {
	objects map[identity]*inventory.Object
	claims  map[identity][]claim
}

// identity names an object whichever version it is seen through.
type identity struct {
	*family
	namespace, name string
}

// claim is a source's entry for an object.
type claim struct {
	source *inventory.Source
	entry  *inventory.SourceObject
}

func (ix *index) version(apiVersion, kindOrResource string) *kindVersion {
	kinds := &ix.kinds
	if last := kinds.last; last != nil && last.apiVersion == apiVersion && last.kind == kindOrResource {
		return last
	}
	id := [2]string{apiVersion, kindOrResource}
	if kinds.last = kinds.versions[id]; kinds.last == nil {
		kinds.last = ix.newVersion(apiVersion, kindOrResource)
		kinds.versions[id] = kinds.last
	}
	return kinds.last
}

func (ix *index) newVersion(apiVersion, kind string) *kindVersion {
	v := &kindVersion{
		apiVersion: apiVersion,
		lifecycle:  sync.OnceValue(func() *lifecycle { return findLifecycle(ix, apiVersion, kind) }),
		lost:       sync.OnceValue(func() *lifecycle { return findLostKind(ix, apiVersion, kind) }),
	}
	f := family{inventory.Group(apiVersion), kind}
	if api := ix.Catalog.API(apiVersion, kind); api != nil {
		f.group, v.clusterScoped = api.Group(), api.ClusterScoped
	} else if api := ix.api(apiVersion, kind); api != nil {
		v.clusterScoped = !api.Namespaced
	} else {
		v.clusterScoped = slices.ContainsFunc(ix.crds[[2]string{f.group, kind}], func(crd *inventory.CRD) bool { return !crd.Namespaced })
	}
	v.family, v.members = cmp.Or(ix.kinds.families[f], &f), cmp.Or(ix.kinds.members[kind], new(members))
	ix.kinds.families[f], ix.kinds.members[kind] = v.family, v.members
	return v
}

// group returns the one group that stands for all versions of a kind or resource.
func (ix *index) group(apiVersion, kindOrResource string) string {
	return ix.version(apiVersion, kindOrResource).group
}

func (ix *index) clusterScoped(ref inventory.Ref) bool {
	return ix.version(ref.APIVersion, ref.Kind).clusterScoped
}

func (ix *index) identify(ref inventory.Ref) identity {
	return identity{ix.version(ref.APIVersion, ref.Kind).family, ref.Namespace, ref.Name}
}

// objectsOf returns the inventory's objects of a kind, in whichever group.
func (ix *index) objectsOf(kind string) []*inventory.Object {
	if ix.kinds.objects == nil {
		ix.kinds.objects = map[string][]*inventory.Object{}
		for i := range ix.Inventory.Objects {
			object := &ix.Inventory.Objects[i]
			ix.kinds.objects[object.Kind] = append(ix.kinds.objects[object.Kind], object)
		}
	}
	return ix.kinds.objects[kind]
}

// object returns the inventory's object for a reference at any version, or nil.
func (ix *index) object(ref inventory.Ref) *inventory.Object {
	v := ix.version(ref.APIVersion, ref.Kind)
	if v.objects == nil {
		all := ix.objectsOf(ref.Kind)
		v.objects = make(map[identity]*inventory.Object, len(all))
		for _, object := range all {
			v.objects[ix.identify(object.Ref)] = object
		}
	}
	return v.objects[identity{v.family, ref.Namespace, ref.Name}]
}

// claimsOn returns the entries that sources have for an object.
func (ix *index) claimsOn(ref inventory.Ref) []claim {
	v := ix.version(ref.APIVersion, ref.Kind)
	if v.claims == nil {
		found := make([]claim, 0, len(ix.objectsOf(ref.Kind)))
		for _, source := range ix.sources {
			for i := range source.Objects {
				if entry := &source.Objects[i]; entry.Kind == ref.Kind && trusted(source) {
					found = append(found, claim{source, entry})
				}
			}
		}
		v.claims = make(map[identity][]claim, len(found))
		for i, c := range found {
			id := ix.identify(ix.place(c.source, c.entry))
			if others := v.claims[id]; others != nil {
				v.claims[id] = append(others, c)
			} else {
				v.claims[id] = found[i : i+1 : i+1] // Nearly every object has one claim, which needs no copy.
			}
		}
	}
	return v.claims[identity{v.family, ref.Namespace, ref.Name}]
}

// place returns where a source's entry lands in the cluster.
func (ix *index) place(source *inventory.Source, entry *inventory.SourceObject) inventory.Ref {
	ref := entry.Ref
	switch {
	case source.Tool != inventory.ToolHelm:
	case ix.clusterScoped(ref):
		ref.Namespace = ""
	case ref.Namespace == "":
		ref.Namespace = home(source)
	}
	return ref
}

// present reports whether an object is in the cluster or in a source.
func (ix *index) present(ref inventory.Ref) bool {
	return ix.object(ref) != nil || len(ix.claimsOn(ref)) > 0
}
