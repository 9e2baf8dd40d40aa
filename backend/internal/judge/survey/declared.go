package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
)

// AbsentChart is a chart that is not at hand, and that the catalog does not know, or knows only in part.
type AbsentChart struct {
	*inventory.Declaration
	// Namesake is the add-on whose makers publish another chart of its name, if any.
	Namesake *catalog.AddOn
	// Part is the add-on that it can install beside other software, if any.
	Part *catalog.AddOn
}

// standIn is the object that a finding about a declaration points to.
func standIn(d *inventory.Declaration) *inventory.Object {
	return &inventory.Object{Ref: inventory.Ref{Kind: d.By.Kind, Namespace: d.Namespace, Name: d.By.Name}, Location: d.Location}
}

func declares(d *inventory.Declaration, what string) string {
	by := d.By.Kind + " " + d.By.Name + " installs"
	switch d.By.Kind {
	case "Chart":
		by = "A chart depends on"
	case "Kustomization":
		by = "A kustomization renders"
	}
	if d.MissingSource != "" {
		return fmt.Sprintf("%s %s of the %s %s, which is not among the files.", by, what, d.MissingSource, d.Name)
	}
	return fmt.Sprintf("%s %s %s %s.", by, what, d.Name, cmp.Or(d.Version, d.Digest, "with no version"))
}

// genericWorkloads returns what runs in the generic charts that are not at hand.
func (s *Survey) genericWorkloads() (workloads []*workload) {
	for i := range s.inv.Declarations {
		d := &s.inv.Declarations[i]
		if d.Kind != inventory.DeclaresChart || d.AtHand || d.Use == inventory.SwitchedOff || !s.catalog.Chart(d.Name, d.Repository).Entry.Generic {
			continue
		}
		w := &workload{Object: standIn(d), rights: rights{clusterWide: d.ClusterRights}}
		w.Pods = &inventory.Workload{}
		for _, image := range d.Images {
			if image.Repository != "" {
				w.Pods.Images = append(w.Pods.Images, image.Repository+":"+image.Tag)
			}
		}
		if len(w.Pods.Images) > 0 {
			w.Pods.Main, w.why = w.Pods.Images[0], w.reasons()
			workloads = append(workloads, w)
		}
	}
	return workloads
}

// findDeclared adds what files only name.
func (f *finder) findDeclared() {
	for i := range f.inv.Declarations {
		switch d := &f.inv.Declarations[i]; d.Kind {
		case inventory.DeclaresChart:
			f.addChart(d)
		case inventory.DeclaresProviderAddOn:
			f.addProviders(d)
		case inventory.DeclaresNodeImage:
			f.addNodeImage(d)
		case inventory.DeclaresRelease:
			f.addRelease(d)
		}
	}
}

func (f *finder) addChart(d *inventory.Declaration) {
	known := f.catalog.Chart(d.Name, d.Repository)
	if d.AtHand || known.Entry.Generic {
		return
	}
	installs := known.AddOn != nil && known.Entry.IsOn(d.Switches)
	if installs {
		found := Installation{AddOn: known.AddOn, Namespace: d.Namespace, Object: standIn(d), Declared: d, Seen: declares(d, "the chart")}
		if d.Digest == "" || catalog.ParseRelease(d.Version).Known() {
			found.Release = releaseOfVersion(known, d.Version)
		}
		if image := f.mainImage(known, d.Images); image != nil {
			found.Release, found.Pinned = releaseOf(image.Tag).InMajor(known.AddOn.TagMajors), true
			found.Seen += " Its values set the image's tag to " + image.Tag + "."
		}
		f.addDeclared(&Component{Name: known.AddOn.Name, Installation: found})
	}
	if (!installs || known.Entry.Umbrella) && !d.Failed && d.Use != inventory.SwitchedOff && !slices.ContainsFunc(f.Absent, func(a AbsentChart) bool { return a.Name == d.Name }) {
		f.Absent = append(f.Absent, AbsentChart{d, known.Namesake, known.AddOn})
	}
}

func (f *finder) addRelease(d *inventory.Declaration) {
	addOn := f.catalog.AddOnFrom(d.Repository)
	if addOn == nil {
		return
	}
	f.addDeclared(&Component{Name: addOn.Name, Installation: Installation{
		AddOn: addOn, Release: releaseIn(addOn, d.Version),
		Namespace: d.Namespace, Object: standIn(d), Declared: d,
		Seen: fmt.Sprintf("%s %s names the release %s of %s.", d.By.Kind, d.By.Name, d.Version, d.Repository),
	}})
}

// addDeclared counts one release in one namespace once. One whose release is unknown may be any other, so it stays apart.
func (f *finder) addDeclared(c *Component) {
	i := slices.IndexFunc(f.all, func(other *Component) bool {
		return other.Name == c.Name && other.Namespace == c.Namespace && other.Release.String() == c.Release.String() && other.Shipped == c.Shipped
	})
	if i < 0 {
		f.add(c)
	} else if c.Use() < f.all[i].Use() {
		f.all[i].Installation = c.Installation
	}
}

// mainImagePaths are where charts keep the image that carries their release. Those that name a part of the chart come last.
var mainImagePaths = []string{"image", "controller.image", "pilot", "", "global.image", "global", "agents.image", "manager.image", "operator.image", "server.image"}

// mainImage returns the image in a chart's values that decides the add-on's release, or nil.
func (f *finder) mainImage(known catalog.KnownChart, images []inventory.ValueImage) *inventory.ValueImage {
	addOn := known.AddOn
	ownPath := cmp.Or(known.Entry.Image, strings.ReplaceAll(addOn.Name, "-", "")+".image")
	var main *inventory.ValueImage
	best := len(mainImagePaths) + 1
	for i, image := range images {
		rank := slices.Index(mainImagePaths, image.Path)
		matches := f.images.matches(image.Repository)
		switch isOwn := func(m match) bool { return m.addOn == addOn }; {
		case strings.EqualFold(image.Path, ownPath):
			rank = 0
		case known.Entry.Image != "":
			continue
		case slices.ContainsFunc(matches, func(m match) bool { return isOwn(m) && m.role == principal && m.likeness > lastPart }):
			if rank < 0 {
				rank = len(mainImagePaths)
			}
		case rank < 0, matches != nil && !slices.ContainsFunc(matches, isOwn):
			continue
		case rank > 1 && releaseOf(image.Tag).Known() && addOn.LineOf(releaseOf(image.Tag)) == nil:
			continue // It is that of another program in the chart.
		}
		if rank < best {
			main, best = &images[i], rank
		}
	}
	return main
}

// addProviders adds an add-on that the provider ships. It has a release of each for each minor.
func (f *finder) addProviders(d *inventory.Declaration) {
	provider := f.catalog.Provider(d.Provider)
	if provider == nil {
		return
	}
	if d.Name == "kube-proxy" {
		f.addProxy(d)
		return
	}
	name := cmp.Or(provider.AddOnNames[d.Name], d.Name)
	f.addDeclared(&Component{Name: name, Shipped: true, Installation: Installation{
		AddOn: f.catalog.AddOn(name), Release: releaseOf(d.Version), Object: standIn(d), Declared: d, Seen: declares(d, "the "+provider.Title+" add-on"),
	}})
}

func (f *finder) addProxy(d *inventory.Declaration) {
	minor, err := kube.ParseMinor(d.Version)
	if err != nil {
		return
	}
	proxy := Proxy{Object: standIn(d), Image: d.Name + ":" + d.Version, Version: minor, Use: d.Use}
	// Each environment declares it again.
	if i := slices.IndexFunc(f.Proxies, func(p Proxy) bool { return p.Object.Location == d.Location && p.Image == proxy.Image }); i < 0 {
		f.Proxies = append(f.Proxies, proxy)
	} else {
		f.Proxies[i].Use = min(f.Proxies[i].Use, d.Use)
	}
}

// addNodeImage counts a pool that several environments declare once, as the one that is surest to deploy it has it.
func (f *finder) addNodeImage(d *inventory.Declaration) {
	provider := f.catalog.Provider(d.Provider)
	family, _, _ := strings.Cut(d.Version, "_")
	if provider == nil || provider.NodeImages[family] == "" {
		return
	}
	i := slices.IndexFunc(f.DeclaredPools, func(p *Pool) bool {
		return p.Name == d.Name && p.Declared.Location == d.Location && p.Declared.Version == d.Version
	})
	if i < 0 {
		f.DeclaredPools = append(f.DeclaredPools, &Pool{Name: d.Name, Declared: d, Nodes: []*inventory.Node{{OSImage: provider.NodeImages[family]}}})
	} else if d.Use < f.DeclaredPools[i].Declared.Use {
		f.DeclaredPools[i].Declared = d
	}
}
