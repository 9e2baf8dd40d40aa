package fleet

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
)

// ComponentGroup is the clusters of one minor in which a version of a component stands alike.
type ComponentGroup struct {
	Name, Version string
	Catalogued    bool
	// Provided is set where the provider chooses the release.
	Provided bool
	// Unvouched is set where it needs a basis for the target and has none, and ByPerson where only a person's word gives it one.
	Unvouched, ByPerson bool
	Running, Target     kube.Minor
	// Clusters are numbers that tell the clusters apart, within one answer of the store. There is at least one, and they are in order.
	Clusters []int32
}

// ComponentCounts count clusters. One that runs several versions counts once, with the worst of them.
type ComponentCounts struct {
	Clusters  int `json:"clusters"`
	Unvouched int `json:"unvouched" doc:"Clusters in which nothing vouches for it on the target."`
	ByPerson  int `json:"byPerson"  doc:"Clusters in which only a person's word does."`
	Ended     int `json:"ended"     doc:"Clusters whose release has reached its end of life. Those in which the provider chooses the release are left out."`
}

// ComponentUse is how a fleet runs one component, for a target.
type ComponentUse struct {
	Name       string `json:"name"`
	Catalogued bool   `json:"catalogued"`
	ComponentCounts
	Provided int          `json:"provided"          doc:"Clusters in which the provider chooses the release."`
	Versions []VersionUse `json:"versions"          doc:"The newest first."`
	Best     *BestRelease `json:"best,omitempty"    doc:"Absent if the catalog knows no release that would cover any cluster."`
	Retired  string       `json:"retired,omitempty" doc:"Since when nobody maintains it, and what to use instead."`

	Source       string `json:"source,omitempty"`
	Checked      string `json:"checked,omitempty" doc:"The date of that source."`
	UpgradeGuide string `json:"upgradeGuide,omitempty"`
	ReleaseNotes string `json:"releaseNotes,omitempty"`
}

// VersionUse is how a fleet runs one version of a component.
type VersionUse struct {
	Version string `json:"version" doc:"Empty where it cannot be told."`
	ComponentCounts
	Range     string `json:"range,omitempty"     doc:"The Kubernetes versions that its makers state."`
	EndOfLife string `json:"endOfLife,omitempty" doc:"The last day on which it is maintained."`
}

// ClusterComponent is a component in one cluster, for that cluster's target.
type ClusterComponent struct {
	InCluster
	Target kube.Minor `json:"target"`
	answer.Component
}

// ComponentFilter chooses and orders a fleet's components.
type ComponentFilter struct {
	Selection
	Search string `query:"q"    maxLength:"256" doc:"Text in the name."`
	Show   string `query:"show" enum:"unvouched,unmaintained,uncatalogued" doc:"Unmaintained is retired, or past its end of life in some cluster."`
	Sort   string `query:"sort" enum:"unvouched,clusters,versions,name" default:"unvouched"`
}

// ComponentTotals count components.
type ComponentTotals struct {
	Components   int `json:"components"`
	Unvouched    int `json:"unvouched"    doc:"Those that nothing vouches for in some cluster."`
	Unmaintained int `json:"unmaintained" doc:"Those that are retired, or past their end of life in some cluster."`
	Uncatalogued int `json:"uncatalogued"`
}

// Apply returns the components that the filter shows, in its order, and counts all that it was given.
func (f *ComponentFilter) Apply(all []ComponentUse) (shown []ComponentUse, totals ComponentTotals) {
	for _, use := range all {
		totals.Components++
		show := f.Show == ""
		note := func(class string, count *int, holds bool) {
			if holds {
				*count++
				show = show || f.Show == class
			}
		}
		note("unvouched", &totals.Unvouched, use.Unvouched > 0)
		note("unmaintained", &totals.Unmaintained, use.Retired != "" || use.Ended > 0)
		note("uncatalogued", &totals.Uncatalogued, !use.Catalogued)
		if show {
			shown = append(shown, use)
		}
	}
	slices.SortFunc(shown, func(a, b ComponentUse) int {
		order := 0
		switch f.Sort {
		case "unvouched":
			order = cmp.Or(b.Unvouched-a.Unvouched, b.Clusters-a.Clusters)
		case "clusters":
			order = b.Clusters - a.Clusters
		case "versions":
			order = len(b.Versions) - len(a.Versions)
		}
		return cmp.Or(order, cmp.Compare(a.Name, b.Name))
	})
	return shown, totals
}

// ComponentUses sums up groups by component, in no order.
func ComponentUses(groups []ComponentGroup, known *catalog.Catalog, now time.Time) (uses []ComponentUse) {
	for name, groups := range groupBy(groups, func(g *ComponentGroup) string { return g.Name }) {
		use := ComponentUse{Name: name, Provided: countClusters(groups, func(g *ComponentGroup) bool { return g.Provided })}
		// An empty entry stands for one that the catalog lacks, or has lost since the clusters were judged.
		addOn := &catalog.AddOn{}
		if listed := known.AddOn(name); listed != nil && slices.ContainsFunc(groups, func(g ComponentGroup) bool { return g.Catalogued }) {
			addOn, use.Catalogued = listed, true
		}
		use.ComponentCounts, use.Versions, use.Best = countsOf(groups, addOn, now), versionsOf(groups, addOn, now), bestRelease(groups, known, addOn, now)
		use.Retired, use.Source, use.Checked = addOn.Retired, addOn.Source, addOn.Checked.String()
		use.UpgradeGuide, use.ReleaseNotes = addOn.UpgradeGuide, addOn.ReleaseNotes
		uses = append(uses, use)
	}
	return uses
}

func versionsOf(groups []ComponentGroup, addOn *catalog.AddOn, now time.Time) (versions []VersionUse) {
	byVersion := groupBy(groups, func(g *ComponentGroup) string { return g.Version })
	releases := map[string]catalog.Release{}
	for version := range byVersion {
		releases[version] = catalog.ParseRelease(version)
	}
	newestFirst := func(a, b string) int { return cmp.Or(releases[b].Compare(releases[a]), cmp.Compare(b, a)) }
	for _, version := range slices.SortedFunc(maps.Keys(byVersion), newestFirst) {
		use := VersionUse{Version: version, ComponentCounts: countsOf(byVersion[version], addOn, now)}
		if line := addOn.LineOf(releases[version]); line != nil {
			use.EndOfLife = line.EndOfLife.String()
		}
		if line := addOn.Line(releases[version]); line != nil {
			use.Range = line.String()
		}
		versions = append(versions, use)
	}
	return versions
}

func countsOf(groups []ComponentGroup, addOn *catalog.AddOn, now time.Time) ComponentCounts {
	unvouched := countClusters(groups, func(g *ComponentGroup) bool { return g.Unvouched })
	return ComponentCounts{
		Clusters:  countClusters(groups, func(*ComponentGroup) bool { return true }),
		Unvouched: unvouched,
		ByPerson:  countClusters(groups, func(g *ComponentGroup) bool { return g.Unvouched || g.ByPerson }) - unvouched,
		Ended: countClusters(groups, func(g *ComponentGroup) bool {
			return g.chosenByUsers() && addOn.Ended(catalog.ParseRelease(g.Version), now)
		}),
	}
}

// chosenByUsers reports whether the catalog's releases are the ones to choose from.
func (g *ComponentGroup) chosenByUsers() bool { return g.Catalogued && !g.Provided }

// countClusters counts each cluster of the chosen groups once.
func countClusters(groups []ComponentGroup, chosen func(*ComponentGroup) bool) int {
	lists := make([][]int32, 0, len(groups))
	for i := range groups {
		if chosen(&groups[i]) {
			lists = append(lists, groups[i].Clusters)
		}
	}
	_, count := MarkClusters(lists)
	return count
}

// MarkClusters says of each cluster's number whether any of the lists has it, and counts those. Each list is in order, and not empty.
func MarkClusters(lists [][]int32) (listed []bool, count int) {
	var end int32
	for _, list := range lists {
		end = max(end, list[len(list)-1]+1)
	}
	listed = make([]bool, end)
	for _, list := range lists {
		for _, number := range list {
			if !listed[number] {
				listed[number] = true
				count++
			}
		}
	}
	return listed, count
}

func groupBy(groups []ComponentGroup, key func(*ComponentGroup) string) map[string][]ComponentGroup {
	by := map[string][]ComponentGroup{}
	for _, group := range groups {
		k := key(&group)
		by[k] = append(by[k], group)
	}
	return by
}

// Judge sets how the group stands on its target, from a component of one of its clusters.
func (g *ComponentGroup) Judge(c *assess.Component, target kube.Minor) {
	g.Name, g.Version, g.Catalogued, g.Provided = c.Name, c.Version, c.Catalogued, c.Managed || c.Shipped
	g.Target = cmp.Or(target, g.Running+1)
	g.Unvouched, g.ByPerson = c.Open.Has(g.Target), c.For(g.Target) == assess.BasisPerson
}
