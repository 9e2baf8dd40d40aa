package fleet

import (
	"slices"
	"time"

	"headway/backend/internal/judge/catalog"
)

// BestRelease is the one release of a component that would cover the most clusters.
type BestRelease struct {
	Release string `json:"release"`
	Covers  int    `json:"covers" doc:"Clusters whose target the catalog vouches for it on. One that would have to go back a release in order to upgrade is not covered."`
	Of      int    `json:"of"     doc:"Clusters in which the provider does not choose the release."`
	Today   int    `json:"today"  doc:"Covered clusters whose running version it fits too, so that they can take it before they move."`
	OnIt    int    `json:"onIt"   doc:"Covered clusters that run it already."`
}

// bestRelease chooses among the catalog's releases and those in use. Of those that cover as many clusters, it prefers
// one that is maintained, then one that more can take today, then one that more run, then the oldest: the shortest move.
func bestRelease(groups []ComponentGroup, known *catalog.Catalog, addOn *catalog.AddOn, now time.Time) (best *BestRelease) {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g ComponentGroup) bool { return !g.chosenByUsers() })
	candidates, installed := addOn.Candidates(), map[string]catalog.Release{}
	for version := range groupBy(groups, func(g *ComponentGroup) string { return g.Version }) {
		installed[version] = catalog.ParseRelease(version)
		candidates = append(candidates, installed[version])
	}
	slices.SortFunc(candidates, catalog.Release.Compare)

	all := countClusters(groups, func(*ComponentGroup) bool { return true })
	// A cluster counts only if the test holds for each version that it runs.
	where := func(test func(*ComponentGroup) bool) int {
		return all - countClusters(groups, func(g *ComponentGroup) bool { return !test(g) })
	}
	var bestRank []int
	for _, release := range candidates {
		vouched, fits := known.Vouched(addOn, release), addOn.Fits(release)
		covered := func(g *ComponentGroup) bool {
			return vouched.Has(g.Target) && (g.Target < g.Running || !release.Before(installed[g.Version]))
		}
		covers := where(covered)
		if covers == 0 || best != nil && covers < best.Covers {
			continue
		}
		candidate := BestRelease{
			Release: release.String(), Covers: covers, Of: all,
			Today: where(func(g *ComponentGroup) bool { return covered(g) && fits.Has(g.Running) }),
			OnIt:  where(func(g *ComponentGroup) bool { return covered(g) && release.Compare(installed[g.Version]) == 0 }),
		}
		maintained := 1
		if addOn.Unmaintained(release, now) {
			maintained = 0
		}
		if rank := []int{covers, maintained, candidate.Today, candidate.OnIt}; slices.Compare(rank, bestRank) > 0 {
			best, bestRank = &candidate, rank
		}
	}
	return best
}
