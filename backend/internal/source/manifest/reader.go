package manifest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"headway/agent/inventory"
)

// Reader finds what files and objects declare besides themselves. Each of its functions may be nil.
type Reader struct {
	// WantsFile picks files by their path, and Files gets them all at once.
	WantsFile func(path string) bool
	// WantsText picks YAML and JSON files by their text instead. They are then not read as manifests.
	WantsText func(text []byte) bool
	Files     func(files []File, read ReadFunc) Declared
	// WantsObject picks objects, and Object gets each as it is deployed, once all that can be rendered before it is.
	WantsObject func(inventory.Ref) bool
	Object      func(o *Object, all *Objects, read ReadFunc) Declared
	// Releases gets the releases once they are rendered, or known to be absent, with the files that may declare them.
	Releases func(releases []*Release, files []File, read ReadFunc) Declared
}

// ReadFunc reads a real path. It refuses one that leads outside the repository.
type ReadFunc func(path string) ([]byte, error)

// Declared is what a Reader has found.
type Declared struct {
	Releases []*Release
	// Manifests are judged and followed like those in files.
	Manifests    []Manifest
	Declarations []inventory.Declaration
	Unread       []inventory.Unread
}

// Manifest is YAML or JSON that a file holds in another form. All of its objects are reported at its location.
type Manifest struct {
	inventory.Location
	Text []byte
	Use  inventory.Use
	// Partial is set where the text has only its objects' types and names, so that a field which it lacks may well be set.
	Partial bool
	// Origin is the real path of the file that it is made from, if any. That is judged only once: by itself where Verbatim is set.
	Origin   string
	Verbatim bool
}

// Object is an object with its whole body, as few are kept.
type Object struct {
	inventory.Ref
	inventory.Location
	// Dir is the real path of the folder that it comes from.
	Dir string
	// use says how sure it is that the object is deployed.
	use inventory.Use
	// body is JSON, since a tree takes up to a hundred times the memory.
	body []byte
	from *origin
}

// origin is what the objects of one file, build or release share.
type origin struct {
	repo *repository
	// root is the folder that their deployment starts in, which tells one cluster's objects from another's.
	root string
	// depth counts the deliveries that lead to them.
	depth int
	// asWritten is set until they are known to be deployed as they are.
	asWritten bool
}

// next returns the origin of what an object of this origin deploys.
func (o *origin) next() *origin { return &origin{repo: o.repo, root: o.root, depth: o.depth + 1} }

// Decode fills a struct as encoding/json does. A field of the wrong type stays empty.
func (o *Object) Decode(into any) { decodeJSON(o.body, into) }

func decode(n *yaml.Node, into any) { decodeJSON(appendJSON(nil, n), into) }

func decodeJSON(text []byte, into any) {
	_ = json.Unmarshal(text, into) // The other fields are filled all the same.
}

func (o *Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

func (o *Object) is(group, kind string) bool {
	return o.Kind == kind && inventory.Group(o.APIVersion) == group
}

// keeps reports whether an object's body is needed after it is described.
func (s *Scanner) keeps(ref inventory.Ref) bool {
	switch inventory.Group(ref.APIVersion) {
	case fluxKustomize, fluxHelm, fluxSource:
		return true
	}
	return ref.APIVersion == "v1" && (ref.Kind == "ConfigMap" || ref.Kind == "Secret") || isApplication(ref) ||
		slices.ContainsFunc(s.Readers, func(r Reader) bool { return r.WantsObject != nil && r.WantsObject(ref) })
}

// Objects holds ConfigMaps, Secrets, Flux's objects, Applications, and those that a Reader wants.
type Objects struct {
	byName map[[2]string][]*Object
}

func (all *Objects) add(objects []*Object) {
	for _, o := range objects {
		id := [2]string{o.Kind, o.Name}
		all.byName[id] = append(all.byName[id], o)
	}
}

// Find returns the object that another refers to, or nil. Repositories hold one name many
// times, for several clusters, so it takes the one that is deployed closest.
func (all *Objects) Find(from *Object, kind, namespace, name string) (found *Object) {
	var best []int
	for _, o := range all.byName[[2]string{kind, name}] {
		if o.Namespace != namespace && o.Namespace != "" && namespace != "" && !isComputed(o.Namespace) {
			continue
		}
		closeness := []int{
			count(o.from == from.from), count(o.from.root == from.from.root && !o.from.asWritten),
			sharedFolders(o.from.root, from.from.root), count(!o.from.asWritten), sharedFolders(o.Dir, from.Dir),
		}
		if slices.Compare(closeness, best) > 0 {
			found, best = o, closeness
		}
	}
	return found
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func sharedFolders(a, b string) int {
	return len(nearest(a, func(dir string) bool {
		return strings.HasPrefix(b+string(filepath.Separator), dir+string(filepath.Separator))
	}))
}
