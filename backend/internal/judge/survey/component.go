package survey

import (
	"cmp"
	"maps"
	"slices"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
)

// Component is software that depends on Kubernetes's version.
type Component struct {
	// Name is that of its add-on, else of its chart, else of its workload.
	Name string
	Installation
	// Version is its release, or else its image's tag.
	Version string
	// Shipped is set where the provider installs it, and leaves its users to move it.
	Shipped bool
	// Sidecar marks sidecars at a release that none of their add-on's workloads has. Its Object stands for their pods.
	Sidecar bool
	Why     []Reason

	Workloads []*inventory.Object
	// Images leaves out those of Jobs and lone pods, unless it has no others. Digests says what each runs at, where that is known.
	Images  []string
	Digests map[string]string
	// SidecarsIn names the namespaces in which its sidecars run.
	SidecarsIn []string

	members []*workload
}

// Installation is one release of some software in one namespace.
type Installation struct {
	// AddOn is nil for software that is not catalogued.
	*catalog.AddOn
	Namespace string
	// Release is unknown where nothing states it.
	Release catalog.Release
	// Object is the workload or CRD that it was recognised by. Without one, it was by Helm, its release.
	Object *inventory.Object
	Helm   *inventory.Source
	// Seen is a sentence that says how it was recognised.
	Seen string
	// Managed is set where the provider upgrades it along with the cluster.
	Managed bool
	// Injected marks sidecars whose add-on runs here too, so that restarting their pods replaces them.
	Injected bool
	// Declared is set where files only name it. Object then stands for that, and Pinned says that its values decide its release.
	Declared *inventory.Declaration
	Pinned   bool
}

// Use says whether files install it.
func (i *Installation) Use() inventory.Use {
	if i.Declared == nil {
		return inventory.Used
	}
	return i.Declared.Use
}

// Reason is what makes software a component.
type Reason string

// The reasons.
const (
	Catalogued    Reason = "catalogued"
	ClusterRights Reason = "clusterRights"
	BacksWebhook  Reason = "webhook"
	BacksAPI      Reason = "aggregatedAPI"
	BacksCSI      Reason = "csi"
	NodeAgent     Reason = "nodeAgent"
)

// Idle reports whether an object is a workload that is scaled to zero.
func Idle(object *inventory.Object) bool {
	return object != nil && object.Pods != nil && object.Pods.Replicas != nil && *object.Pods.Replicas == 0
}

// Idle reports whether all of its workloads are scaled to zero.
func (c *Component) Idle() bool {
	return len(c.Workloads) > 0 && len(c.SidecarsIn) == 0 && !slices.ContainsFunc(c.Workloads, func(o *inventory.Object) bool { return !Idle(o) })
}

// finder gathers the workloads of one inventory into components.
type finder struct {
	*Survey
	images *imageIndex
	// seesRights is set where a workload that shows no rights has none. Files may keep theirs elsewhere.
	seesRights bool

	all       []*Component
	installed map[*catalog.AddOn][]*Component
	tied      map[tie]*Component
}

func (s *Survey) findComponents() {
	f := &finder{
		Survey: s, images: &imageIndex{s.catalog, map[string][]match{}},
		installed: map[*catalog.AddOn][]*Component{}, tied: map[tie]*Component{},
		seesRights: s.Complete() && !s.inv.Has(inventory.SectionFiles) && s.inv.Namespace == "" &&
			!slices.ContainsFunc(s.inv.Unread, func(u inventory.Unread) bool { return u.Section == inventory.SectionComponents }),
	}
	workloads := append(s.workloads(), s.genericWorkloads()...)
	f.findDefinitions()
	f.findImages(workloads)
	f.group(workloads)
	f.findDeclared()

	s.Components = summarise(slices.DeleteFunc(f.all, func(c *Component) bool { return c.AddOn != nil && c.Independent != "" }))
	for _, c := range s.Components {
		if c.AddOn != nil {
			s.AddOns = append(s.AddOns, &c.Installation)
		}
	}
	for _, w := range workloads {
		if w.component == nil && w.rights.namespaced && !w.runner() {
			client := uncatalogued(w)
			client.members = []*workload{w}
			s.Clients = append(s.Clients, client)
		}
	}
	s.Clients = summarise(s.Clients)
}

func (f *finder) add(c *Component) *Component {
	f.all = append(f.all, c)
	if c.AddOn != nil {
		f.installed[c.AddOn] = append(f.installed[c.AddOn], c)
	}
	return c
}

func (f *finder) remove(c *Component) {
	is := func(other *Component) bool { return other == c }
	f.all, f.installed[c.AddOn] = slices.DeleteFunc(f.all, is), slices.DeleteFunc(f.installed[c.AddOn], is)
}

// join makes a workload a component's. One that runs two add-ons is of both.
func (f *finder) join(c *Component, w *workload) {
	if w.component != c {
		c.members, w.component = append(c.members, w), c
	}
}

// summarise fills in what the components' workloads add up to, and sorts them.
func summarise(components []*Component) []*Component {
	for _, c := range components {
		if c.AddOn != nil {
			c.Why = append(c.Why, Catalogued)
		}
		lasting := slices.ContainsFunc(c.members, func(w *workload) bool { return !w.runner() })
		for _, w := range c.members {
			c.Workloads, c.Why = append(c.Workloads, w.Object), append(c.Why, w.why...)
			c.Shipped = c.Shipped || w.shipped && w.Object == c.Object
			if lasting && w.runner() {
				continue
			}
			c.Images = append(c.Images, w.Pods.Images...)
			if c.Digests == nil && w.Pods.Digests != nil {
				c.Digests = map[string]string{}
			}
			maps.Copy(c.Digests, w.Pods.Digests)
		}
		c.Version = cmp.Or(c.Release.String(), c.Version)
		c.Why, c.Images, c.SidecarsIn = sortedSet(c.Why), sortedSet(c.Images), sortedSet(c.SidecarsIn)
	}
	slices.SortStableFunc(components, func(a, b *Component) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace), a.Release.Compare(b.Release))
	})
	return components
}

func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}
