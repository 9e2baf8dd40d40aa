package assess

import "headway/agent/inventory"

// A rule reads the index and reports findings and gaps. It cannot see what other rules report, so
// their order decides nothing but the order of the result.
type rule struct {
	judge  func(*index, *collector)
	inputs inputKind
}

var rules = []rule{
	{judgeVersions, anyInput},
	{judgeComponents, anyInput},
	{judgeCharts, anyInput},
	{judgeRemnants, liveInput},
	{judgeFields, anyInput},
	{judgeChecklist, anyInput},
	{judgeWebhooks, anyInput},
	{judgeWebhookServers, anyInput},
	{judgeAggregatedAPIs, anyInput},
	{judgeNodes, anyInput},
	{judgeNodeImages, files},
	{judgeDistributions, anyInput},
	{judgeHolds, anyInput},
	{judgeControlPlane, liveInput},
	{judgeSettings, anyInput},
	{judgeBudgets, anyInput},
	{judgeSetbacks, wholeCluster},
	{stateUnread, anyInput},
	{stateAbsentCharts, files},
	{stateFileGaps, files},
	{stateNamespaceGap, oneNamespace},
	{stateClusterGaps, wholeCluster},
	{stateCatalogGaps, anyInput},
	{judgeWatch, wholeCluster},
	{judgeHelmStorage, liveInput},
	{judgeLoneAudit, files},
	{judgeCoverage, anyInput},
}

// judgeVersions finds who uses a version that goes away. Weaker evidence is only reported where
// stronger evidence does not explain it, so those rules are given the earlier findings.
func judgeVersions(ix *index, out *collector) {
	earlier := out.sinceNow()
	judgeSources(ix, out)
	judgeObjects(ix, out, earlier())
	judgeCalls(ix, out)
	judgeCounted(ix, out, earlier())
}

func apply(rules []rule, ix *index) *Result {
	out := newCollector(ix)
	for _, rule := range rules {
		if rule.inputs&ix.input != 0 {
			rule.judge(ix, out)
		}
	}
	return out.finish()
}

// inputKind is a set of the things that can be assessed.
type inputKind int

const (
	files inputKind = 1 << iota
	oneNamespace
	wholeCluster

	liveInput = oneNamespace | wholeCluster
	anyInput  = files | liveInput
)

// sight is what an input shows. Rules ask this, and never which kind of input they have.
type sight struct {
	// manifests are objects that are yet to be applied. They can hold one name many times.
	manifests bool
	// server is what the API server really serves, and has installed.
	server bool
	// sources are the records of Helm, Argo CD and Flux.
	sources bool
	// workloads are all that run, as they run.
	workloads bool
}

func sightOf(inv *inventory.Inventory) (inputKind, sight) {
	live := sight{server: true, sources: true, workloads: true}
	switch {
	case inv.Has(inventory.SectionFiles):
		return files, sight{manifests: true}
	case inv.Namespace != "":
		return oneNamespace, live
	}
	return wholeCluster, live
}
