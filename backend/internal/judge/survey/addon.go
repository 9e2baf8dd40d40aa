package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
)

// recognised is a catalogued image that a workload runs.
type recognised struct {
	match
	image string
}

// recognise returns the workload's images that are of add-ons.
func (f *finder) recognise(w *workload) []recognised {
	var found []recognised
	for _, image := range w.Pods.Images {
		matches := f.images.matches(image)
		if i := slices.IndexFunc(matches, func(m match) bool { return f.believes(m, w, image) }); i >= 0 {
			found = append(found, recognised{matches[i], image})
		}
	}
	if found == nil || w.Pods.Main == "" || slices.ContainsFunc(found, func(r recognised) bool { return r.image == w.Pods.Main && r.role != sidecar }) {
		return found
	}
	return slices.DeleteFunc(found, func(r recognised) bool { return r.role != sidecar && w.onlyHelpedBy(r) })
}

// onlyHelpedBy decides on an image that is not the first container's. Anything may run a log shipper or a
// proxy beside itself, so it is the add-on only where the workload, or its rights, are there for it.
func (w *workload) onlyHelpedBy(r recognised) bool {
	first := imageName(w.Pods.Main)
	switch {
	case w.namedAfter(r.addOn), strings.Contains(w.Name, imageName(r.image)), slices.Contains(r.addOn.Charts, w.chart):
		return false
	case strings.HasPrefix(first, "csi-"), first == "livenessprobe", first == "kube-rbac-proxy", slices.Contains(w.why, BacksCSI):
		return false // It is the first container that helps.
	}
	return len(w.why) == 0 || w.rights.writes || len(w.Pods.Backs) > 0 || slices.Contains(w.why, NodeAgent)
}

// believes decides whether an image is the add-on's. The less of the repository it has, the more must bear it out:
// an ordinary application may be called fleet or metrics-server too, but has no rights, and releases of its own.
func (f *finder) believes(m match, w *workload, image string) bool {
	release := func() catalog.Release { return running(m.addOn, w, image).Release }
	listed := func() bool { return m.addOn.LineOf(release()) != nil }
	switch {
	case m.addOn.NeedsRights && !w.rights.clusterWide && (f.seesRights || f.hostsControlPlane(w.Namespace)):
		return false
	case m.likeness == samePath:
		return true
	case m.role == sidecar:
		return m.likeness == sameWords
	case m.likeness == lastPart && !w.namedAfter(m.addOn):
		return false
	case m.likeness == lastPart && !akin(path.Base(m.pattern), m.addOn.Name) && release().Known() && !listed():
		return false // Many an image is called controller, and its workload after the add-on that it serves.
	case m.likeness == lastPart && m.addOn.Independent != "" && (w.rights.writes || len(w.Pods.Backs) > 0):
		return false // The real one has no use for the API.
	case len(w.why) > 0:
		return true
	case m.likeness == lastPart && path.Base(m.pattern) == m.addOn.Name:
		// Anything is named after its own image, and one word can be anyone's.
		return w.rights.any() && strings.Contains(m.addOn.Name, "-") || !f.Complete() && listed()
	}
	return !f.seesRights || m.likeness == sameWords && w.rights.any() || listed()
}

// hostsControlPlane reports whether a namespace runs the API server of some other cluster.
func (f *finder) hostsControlPlane(namespace string) bool {
	return slices.ContainsFunc(f.inv.Objects, func(o inventory.Object) bool {
		return o.Namespace == namespace && o.Pods != nil && slices.ContainsFunc(o.Pods.Images, func(image string) bool { return imageName(image) == "kube-apiserver" })
	})
}

func (w *workload) namedAfter(addOn *catalog.AddOn) bool {
	return strings.Contains(w.Name, addOn.Name) || w.Tags[nameTag] == addOn.Name || w.Tags[partOfTag] == addOn.Name
}

// running takes the release from the image's tag, and for a digest or a tag such as latest from what the workload declares.
func running(addOn *catalog.AddOn, w *workload, image string) Installation {
	_, tag := SplitImage(image)
	if release := releaseOf(tag).InMajor(addOn.TagMajors); release.Known() {
		return Installation{AddOn: addOn, Namespace: w.Namespace, Release: release, Object: w.Object, Seen: w.runs(image), Managed: w.managed}
	}
	return declared(addOn, w, image)
}

// declared takes the release from the workload's Helm release, its version label or its chart's version.
func declared(addOn *catalog.AddOn, w *workload, image string) Installation {
	found := Installation{AddOn: addOn, Namespace: w.Namespace, Object: w.Object, Seen: w.runs(image), Managed: w.managed}
	try := func(release catalog.Release, seen string) {
		if !found.Release.Known() && release.Known() {
			found.Release, found.Seen = release, found.Seen+seen
		}
	}
	if w.helm != nil && slices.Contains(addOn.Charts, w.helm.Chart) {
		try(releaseOf(w.helm.AppVersion), " Its chart's appVersion is "+w.helm.AppVersion+".")
	}
	// A chart that bundles an add-on labels it with its own version.
	if w.chart == "" || isChartOf(addOn, w.chart) {
		try(releaseOf(w.Tags[versionTag]), " Its version label is "+w.Tags[versionTag]+".")
	}
	try(releaseOfChart(addOn, w.chart, w.chartVersion), " Its chart's version is "+w.chartVersion+".")
	return found
}

// ofPart is declared for an image that does not carry the release. A chart may label it with a number of the part's own.
func ofPart(addOn *catalog.AddOn, w *workload, image string) Installation {
	found := declared(addOn, w, image)
	if _, tag := SplitImage(image); found.Release.Compare(releaseOf(tag)) == 0 && !addOn.HasMajorOf(found.Release) {
		found.Release, found.Seen = catalog.Release{}, w.runs(image)
	}
	return found
}

// retagged corrects what a chart declares, where it was given renamed images of another of the add-on's releases.
func (f *finder) retagged(found Installation, members ...*workload) Installation {
	corrected := found
	for _, w := range members {
		_, tag := SplitImage(w.main())
		switch release := releaseOf(tag); {
		case release.Known() && release.Compare(found.Release) == 0:
			return found
		case len(w.why) > 0 && slices.Contains(found.Charts, w.chart) && found.LineOf(release) != nil && f.images.matches(w.main()) == nil:
			corrected.Release, corrected.Seen = release, w.runs(w.main())+" Its chart is "+w.chart+"."
		}
	}
	return corrected
}

func (w *workload) runs(image string) string { return w.Kind + " " + w.Name + " runs " + image + "." }

// releaseOfChart is unknown for any chart but the add-on's first, the only one whose versions the catalog maps.
func releaseOfChart(addOn *catalog.AddOn, chart, version string) catalog.Release {
	if slices.Index(addOn.Charts, chart) != 0 {
		return catalog.Release{}
	}
	return addOn.ReleaseOfChart(catalog.ParseRelease(version))
}

// findDefinitions finds the add-ons that are nothing but CRDs.
func (f *finder) findDefinitions() {
	for i := range f.catalog.AddOns {
		addOn := &f.catalog.AddOns[i]
		for j := 0; addOn.CRDTag != "" && j < len(f.inv.Objects); j++ {
			if crd := &f.inv.Objects[j]; crd.Kind == "CustomResourceDefinition" && crd.Tags[addOn.CRDTag] != "" {
				tag := crd.Tags[addOn.CRDTag]
				f.include(Installation{
					AddOn: addOn, Release: releaseOf(tag), Object: crd, Managed: f.Managed(crd),
					Seen: "CRD " + crd.Name + " has " + addOn.CRDTag + ": " + tag + ".",
				})
			}
		}
	}
}

// findImages finds add-ons by the images that carry their release, and then gives them their other parts.
func (f *finder) findImages(workloads []*workload) {
	found := make([][]recognised, len(workloads))
	for i, w := range workloads {
		found[i] = f.recognise(w)
		for _, r := range found[i] {
			// A task may use an add-on's image for its command line.
			if r.role == principal && !w.runner() && w.Kind != "CronJob" {
				f.join(f.include(running(r.addOn, w, r.image)), w)
			}
		}
	}
	f.mergeOperands()
	f.findReleases(workloads)
	for i, w := range workloads {
		for _, r := range found[i] {
			switch nearest := f.nearest(r.addOn, w); {
			case r.role == sidecar:
				f.addSidecar(r.addOn, w.Namespace, r.image, w)
			case w.component != nil:
			case nearest != nil && (len(w.why) > 0 || nearest.Namespace == w.Namespace):
				f.join(nearest, w)
			case len(w.why) > 0 && r.role == principal:
				f.join(f.include(running(r.addOn, w, r.image)), w)
			case len(w.why) > 0:
				f.join(f.include(ofPart(r.addOn, w, r.image)), w)
			}
		}
	}
	for _, injected := range f.inv.Sidecars {
		matches := f.images.matches(injected.Image)
		if i := slices.IndexFunc(matches, func(m match) bool { return m.role == sidecar && m.likeness > lastPart }); i >= 0 {
			f.addSidecar(matches[i].addOn, injected.Namespace, injected.Image, nil)
		}
	}
}

// findReleases finds the add-ons whose images were not recognised, by their Helm releases.
func (f *finder) findReleases(workloads []*workload) {
	members := map[*inventory.Source][]*workload{}
	for _, w := range workloads {
		if w.helm != nil {
			members[w.helm] = append(members[w.helm], w)
		}
	}
	for i := range f.inv.Sources {
		source := &f.inv.Sources[i]
		addOn := f.catalog.AddOnWithChart(source.Chart)
		if source.Tool != inventory.ToolHelm || addOn == nil || slices.ContainsFunc(f.installed[addOn], func(c *Component) bool { return c.Helm == nil }) {
			continue
		}
		// An application's chart may have an add-on's name.
		if f.seesRights && members[source] != nil && !slices.ContainsFunc(members[source], func(w *workload) bool { return len(w.why) > 0 || w.rights.any() }) {
			continue
		}
		c := f.include(f.retagged(Installation{
			AddOn: addOn, Namespace: source.Namespace, Helm: source,
			Release: cmp.Or(releaseOf(source.AppVersion), releaseOfChart(addOn, source.Chart, source.ChartVersion)),
			Seen:    "Helm release " + source.Namespace + "/" + source.Name + " is of chart " + source.Chart + " with appVersion " + cmp.Or(source.AppVersion, "unset") + ".",
		}, members[source]...))
		for _, w := range members[source] {
			if w.component == nil && w.chart == source.Chart {
				f.join(c, w)
			}
		}
	}
}

// include returns the one component of an add-on's release in a namespace. It is known by a workload
// that states the release and that runs, if there is one.
func (f *finder) include(next Installation) *Component {
	for _, c := range f.installed[next.AddOn] {
		switch {
		case c.Namespace != next.Namespace || c.Sidecar:
		case next.Release.String() == c.Release.String():
			if Idle(c.Object) && !Idle(next.Object) {
				c.Installation = next
			}
			return c
		case otherBuilds(c.Object, next.Object):
		case !next.Release.Known():
			return c
		case !c.Release.Known():
			c.Installation = next
			return c
		}
	}
	return f.add(&Component{Name: next.Name, Installation: next})
}

// otherBuilds reports whether two workloads run different images of one program, so that one's release says nothing of the other's.
func otherBuilds(a, b *inventory.Object) bool {
	if a == nil || b == nil || a.Pods == nil || b.Pods == nil {
		return false
	}
	one, other := MainImage(a.Pods), MainImage(b.Pods)
	return imageName(one) == imageName(other) && path.Base(one) != path.Base(other)
}

// mergeOperands puts what an operator runs from its own image in other namespaces with that operator.
func (f *finder) mergeOperands() {
	operated := func(c *Component) bool {
		return len(c.members) > 0 && !slices.ContainsFunc(c.members, func(w *workload) bool { return !w.operand() })
	}
	for _, c := range slices.Clone(f.all) {
		if !operated(c) {
			continue
		}
		others := f.installed[c.AddOn]
		if i := slices.IndexFunc(others, func(o *Component) bool { return !operated(o) && o.Release.Compare(c.Release) == 0 }); i >= 0 {
			for _, w := range c.members {
				w.component = nil
				f.join(others[i], w)
			}
			f.remove(c)
		}
	}
}

// nearest returns the add-on's component that a workload of it belongs to, or nil.
func (f *finder) nearest(addOn *catalog.AddOn, w *workload) (nearest *Component) {
	best := 0
	for _, c := range f.installed[addOn] {
		if c.Sidecar {
			continue
		}
		score := 1
		if c.Namespace == w.Namespace {
			score += 2
		}
		if _, tag := SplitImage(w.main()); releaseOf(tag).Compare(c.Release) == 0 {
			score++
		}
		if score > best {
			nearest, best = c, score
		}
	}
	return nearest
}

// addSidecar counts a sidecar with its add-on where both are at one release, and otherwise apart. host is
// the workload that names the image, if any does.
func (f *finder) addSidecar(addOn *catalog.AddOn, namespace, image string, host *workload) {
	_, tag := SplitImage(image)
	release, installed := releaseOf(tag).InMajor(addOn.TagMajors), f.installed[addOn]
	// A gateway is the proxy alone, and may have rights of its own.
	gateway := host != nil && host.component == nil && host.main() == image && !host.runner()
	var c *Component
	if i := slices.IndexFunc(installed, func(c *Component) bool { return !release.Known() || c.Release.Compare(release) == 0 }); i >= 0 {
		c = installed[i]
	} else {
		standIn := &inventory.Object{Ref: inventory.Ref{APIVersion: "v1", Kind: "Pod", Namespace: namespace, Name: "sidecars-" + release.String()}}
		if len(installed) > 0 {
			standIn.Namespace = installed[0].Namespace
		}
		if host != nil {
			standIn.Location = host.Location
		}
		c = f.add(&Component{Name: addOn.Name, Sidecar: true, Images: []string{image}, Installation: Installation{
			AddOn: addOn, Namespace: standIn.Namespace, Release: release, Object: standIn,
			Seen:     "Pods in " + cmp.Or(namespace, "these files") + " run " + image + ".",
			Injected: (host == nil || host.Kind == "Pod") && slices.ContainsFunc(installed, func(c *Component) bool { return !c.Sidecar }),
		}})
	}
	if gateway {
		f.join(c, host)
	} else {
		c.SidecarsIn = append(c.SidecarsIn, namespace)
	}
}
