package assess

import (
	"cmp"
	"slices"
	"time"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/remedy"
	"headway/backend/internal/judge/survey"
)

// index is what rules read: the input, and look-ups into it. Rules never write to it.
type index struct {
	Input
	Running kube.Minor
	input   inputKind
	sees    sight
	// horizon holds the targets that are answered for.
	horizon kube.Set
	// expires is the first time at which within would answer differently.
	expires time.Time

	kinds kindIndex
	// sources are those that deliver to this cluster.
	sources       []*inventory.Source
	sourcesByName map[sourceName]*inventory.Source
	sourceScopes  map[Scope]bool
	// served holds each API under its kind and under its resource.
	served map[[2]string]*inventory.API
	roles  map[string]catalog.Role
	// imageTags maps a program's name to the tag of the image that it runs from.
	imageTags map[string]string
	upgrades  map[*inventory.Source][]remedy.Command
	// namespaceOwners is nil until it is asked for.
	namespaceOwners map[string]string
	// oldCustomResources is nil until it is asked for.
	oldCustomResources *bool
	// gitOps is set if any source is not a Helm release.
	gitOps bool
	// accounts maps a namespace and a service account to a workload that runs as it.
	accounts map[[2]string]*inventory.Object
	// crds maps a group and a kind, or a group and a resource, to its definitions.
	crds map[[2]string][]*inventory.CRD
	// placed holds the objects of files, which can hold one name many times.
	placed map[placement]*inventory.Object
	// hooks maps a webhook configuration to its webhooks.
	hooks map[placement][]*inventory.Webhook

	// allCalls are Calls and the lines that only name a caller.
	allCalls []inventory.Call
	// agents and imageIndex are nil until they are asked for.
	agents     *userAgents
	imageIndex inventory.ImageIndex

	facts factIndex

	survey *survey.Survey
}

type placement struct {
	inventory.Ref
	inventory.Location
}

type sourceName struct{ kind, namespace, name string }

func newIndex(in Input) (*index, error) {
	running, err := Running(in.Inventory)
	if err != nil {
		return nil, err
	}
	in.Inventory = WithUndiscovered(in.Catalog, in.Inventory)
	if in.OwnerKeys == nil {
		in.OwnerKeys = DefaultOwnerKeys
	}
	ix := &index{
		Input: in, Running: cmp.Or(running, in.From),
		kinds:         kindIndex{versions: map[[2]string]*kindVersion{}, families: map[family]*family{}, members: map[string]*members{}},
		sourcesByName: map[sourceName]*inventory.Source{},
		served:        make(map[[2]string]*inventory.API, 2*len(in.Inventory.APIs)),
		upgrades:      map[*inventory.Source][]remedy.Command{},
		roles:         map[string]catalog.Role{},
		crds:          make(map[[2]string][]*inventory.CRD, 2*len(in.Inventory.CRDs)),
		hooks:         map[placement][]*inventory.Webhook{},
	}
	if ix.allCalls = in.Calls; slices.ContainsFunc(in.Calls, inventory.Call.CallerOnly) {
		ix.Calls = slices.DeleteFunc(slices.Clone(in.Calls), inventory.Call.CallerOnly)
	}
	ix.input, ix.sees = sightOf(in.Inventory)
	ix.horizon = kube.From(max(in.Catalog.Oldest, ix.Running-MaxRollback))
	ix.survey = survey.Of(ix.Catalog, ix.Inventory, ix.Provider)
	for i, api := range ix.Inventory.APIs {
		ix.served[[2]string{api.APIVersion, api.Kind}] = &ix.Inventory.APIs[i]
		ix.served[[2]string{api.APIVersion, api.Resource}] = &ix.Inventory.APIs[i]
	}
	for i, crd := range ix.Inventory.CRDs {
		for _, name := range []string{crd.Kind, crd.Resource} {
			ix.crds[[2]string{crd.Group, name}] = append(ix.crds[[2]string{crd.Group, name}], &ix.Inventory.CRDs[i])
		}
	}
	for i, hook := range ix.Inventory.Webhooks {
		configuration := placement{hook.Configuration, hook.Location}
		ix.hooks[configuration] = append(ix.hooks[configuration], &ix.Inventory.Webhooks[i])
	}
	for i, source := range ix.Inventory.Sources {
		if source.Destination == "" {
			ix.sources = append(ix.sources, &ix.Inventory.Sources[i])
		}
	}
	for i := range ix.Remote {
		ix.sources = append(ix.sources, &ix.Remote[i])
	}
	for _, source := range ix.sources {
		ix.sourcesByName[nameOf(source)] = source
		ix.gitOps = ix.gitOps || source.Tool != inventory.ToolHelm
	}
	return ix, nil
}

// within reports whether less than period has passed since then, and notes when that will change.
func (ix *index) within(period time.Duration, then time.Time) bool {
	end := then.Add(period)
	if !ix.Now.Before(end) {
		return false
	}
	if ix.expires.IsZero() || end.Before(ix.expires) {
		ix.expires = end
	}
	return true
}

// isManifest reports whether an object is yet to be applied, and not one that a server returned.
func (ix *index) isManifest(object *inventory.Object) bool {
	return ix.sees.manifests && !object.Exported
}

func nameOf(source *inventory.Source) sourceName {
	switch source.Tool {
	case inventory.ToolHelm:
		return sourceName{helmRelease, home(source), source.Name}
	case inventory.ToolArgoCD:
		// Objects do not reliably name their Application's namespace.
		return sourceName{argoApplication, "", source.Name}
	default:
		return sourceName{"Flux " + source.Kind, source.Namespace, source.Name}
	}
}

// home returns the namespace that a Helm release installs to, which Flux can store it apart from.
func home(release *inventory.Source) string {
	return cmp.Or(release.TargetNamespace, release.Namespace)
}

// api returns what discovery says of a kind or resource at a version, or nil if it is not served.
func (ix *index) api(apiVersion, kindOrResource string) *inventory.API {
	return ix.served[[2]string{apiVersion, kindOrResource}]
}

// unserved reports whether discovery shows that the server refuses a version now.
func (ix *index) unserved(apiVersion, kind string) bool {
	return ix.Inventory.Has(inventory.SectionAPIs) && ix.api(apiVersion, kind) == nil &&
		!slices.ContainsFunc(ix.Inventory.Unread, func(unread inventory.Unread) bool {
			return unread.Section == inventory.SectionAPIs && unread.Group == inventory.Group(apiVersion)
		})
}

func (ix *index) role(program string) catalog.Role {
	role, known := ix.roles[program]
	if !known {
		role = ix.Catalog.Role(program)
		ix.roles[program] = role
	}
	return role
}

// objectAt is object for a place in a file, since files can hold one name many times.
func (ix *index) objectAt(ref inventory.Ref, at inventory.Location) *inventory.Object {
	if object := ix.object(ref); object == nil || object.Location == at {
		return object
	}
	if ix.placed == nil {
		ix.placed = make(map[placement]*inventory.Object, len(ix.Inventory.Objects))
		for i := range ix.Inventory.Objects {
			object := &ix.Inventory.Objects[i]
			ix.placed[placement{object.Ref, object.Location}] = object
		}
	}
	return ix.placed[placement{ref, at}]
}

// runningAs returns a workload whose pods use a service account, or nil.
func (ix *index) runningAs(namespace, account string) *inventory.Object {
	if ix.accounts == nil {
		ix.accounts = map[[2]string]*inventory.Object{}
		for i := range slices.Backward(ix.Inventory.Objects) {
			if object := &ix.Inventory.Objects[i]; object.Pods != nil {
				ix.accounts[[2]string{object.Namespace, cmp.Or(object.Pods.ServiceAccount, "default")}] = object
			}
		}
	}
	return ix.accounts[[2]string{namespace, account}]
}

// kind returns the kind behind a resource, or "" if nothing names it.
func (ix *index) kind(apiVersion, resource string) string {
	if api := ix.Catalog.API(apiVersion, resource); api != nil {
		return api.Kind
	}
	if crds := ix.crds[[2]string{inventory.Group(apiVersion), resource}]; len(crds) > 0 {
		return crds[0].Kind
	}
	return ""
}

// resource returns the plural of a kind, or "" if neither the server nor the catalog knows it.
func (ix *index) resource(ref inventory.Ref) string {
	if api := ix.api(ref.APIVersion, ref.Kind); api != nil {
		return api.Resource
	}
	if api := ix.Catalog.API(ref.APIVersion, ref.Kind); api != nil {
		return api.Resource
	}
	return ""
}
