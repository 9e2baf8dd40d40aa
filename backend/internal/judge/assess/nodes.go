package assess

import (
	"slices"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/phrase"
	"headway/backend/internal/judge/remedy"
	"headway/backend/internal/judge/survey"
)

// The rules about nodes.
const (
	// RuleSkew is a kubelet or kube-proxy that a move leaves too far behind, or ahead of, the API server.
	RuleSkew Rule = "skew"
	// RuleNode is followed by the name of a node entry of the catalog: "node/dockershim".
	RuleNode Rule = "node/"
)

// judgeNodes goes by what kubelets report, never by labels, which can name a version that is only wished for.
func judgeNodes(ix *index, out *collector) {
	for _, pool := range ix.survey.Pools {
		about := aboutPool(pool)
		out.addCause(about.Cause)
		if pool.Kubelets != 0 {
			f := about
			f.seen = phrase.Of("kubelets-report", pool.Kubelets)
			out.add(skewed(ix, f, "kubelet", phrase.Of("pool", pool.Name), pool.Kubelets, pool.Serverless))
		}
		if pool.Serverless {
			continue
		}
		for i := range ix.Catalog.Nodes {
			judgeSoftware(ix, out, about, pool, &ix.Catalog.Nodes[i])
		}
	}
	for _, proxy := range ix.survey.Proxies {
		f := about(ix, proxy.Object)
		f.Cause, f.seen = Cause{Kind: CauseAddOn, Name: "kube-proxy", Version: proxy.Version.String()}, phrase.Of("runs-image", proxy.Image)
		out.addCause(f.Cause)
		f = skewed(ix, f, "kube-proxy", phrase.Of("proxy", proxy.Version), kube.Only(proxy.Version), controlPlanes(ix, proxy.Object))
		doubtUse(&f, proxy.Use)
		if key := out.add(f); key != "" && proxy.Use == inventory.MaybeUsed {
			stateUndecided(ix, out, f, key)
		}
	}
}

func aboutPool(pool *survey.Pool) draft {
	return draft{
		Ref:    inventory.Ref{Kind: "NodePool", Name: pool.Name},
		Cause:  Cause{Kind: CauseNodePool, Name: pool.Name, Version: pool.Kubelets.First().String()},
		Scopes: []Scope{Scope(inventory.SectionNodes)},
	}
}

// skewed blocks a move whose first step leaves the component's window. Where a later step would, moving
// the component is a step of the plan. One that follows the control plane by itself only blocks once it has failed to.
func skewed(ix *index, f draft, component string, who *phrase.Phrase, versions kube.Set, follows bool) draft {
	oldest, newest := versions.First(), versions.Last()
	policy := ix.Catalog.Skew(oldest, ix.survey.Provider)
	f.Rule, f.Reference = RuleSkew, policy.Source
	f.Window = kube.Window{From: newest, To: oldest + kube.Minor(policy.Minors)}
	f.reason = phrase.Of("skew-policy", component, oldest, policy.Minors)
	switch {
	case f.Window.Set() == 0:
		f.problem = phrase.Of("mixed-kubelets", who, oldest, newest)
	case ix.Running > f.Window.To:
		f.problem = phrase.Of("is-behind", who, int(ix.Running-oldest))
	case ix.Running != 0 && ix.Running < newest:
		f.problem = phrase.Of("is-ahead", who)
	default:
		f.problem = phrase.Of("would-be-skewed", who, policy.Minors+1, f.Window.To+1, newest)
	}

	behind, ahead := kube.From(f.Window.To+1), kube.All&^kube.From(newest)
	f.Effect = Effect{Notes: ahead | behind}
	if ix.Running == 0 || behind.Has(ix.Running+1) {
		f.Effect.Fails, f.Effect.Warns = behind&kube.From(ix.Running+1), behind
	}
	if ix.Running == 0 || ahead.Has(ix.Running-1) {
		f.Effect.Fails, f.Effect.Warns = f.Effect.Fails|ahead&^kube.From(ix.Running), f.Effect.Warns|ahead
	}
	f.fix = remedy.Remedy{Steps: phrase.Of("upgrade-on-the-way", f.Window.To)}
	switch {
	case follows && versions == kube.Only(ix.Running):
		f.Effect = Effect{Notes: ahead | behind}
	case oldest < ix.Running:
		f.Effect.Notes = kube.All
		f.seen = f.seen.Then(phrase.Of("partly-upgraded", ix.Running))
		f.fix = remedy.Remedy{Replacement: ix.Running.String(), Steps: phrase.Of("catch-up", ix.Running)}
	}
	f.fixes = []targetFix{{ahead, remedy.Remedy{Steps: phrase.Of("go-back-first")}}}
	return f
}

func judgeSoftware(ix *index, out *collector, f draft, pool *survey.Pool, entry *catalog.NodeSoftware) {
	provider := ix.survey.ProviderName()
	if pool.Declared != nil {
		provider = pool.Declared.Provider
	}
	if !concerns(entry, provider) {
		return
	}
	nodes := slices.DeleteFunc(slices.Clone(pool.Nodes), func(node *inventory.Node) bool { return !entry.Matches(node) })
	// A kubelet that is past the change and still reports has evidently been set up to cope.
	waiting := slices.DeleteFunc(slices.Clone(nodes), func(node *inventory.Node) bool { return survey.Kubelet(node) >= entry.From })
	if entry.Change == catalog.Fails {
		nodes = waiting
	}
	if len(nodes) == 0 {
		return
	}
	f.Rule, f.problem, f.Reference, f.fix = RuleNode+Rule(entry.Name), phrase.Quote(entry.Summary), entry.Source, remedy.Remedy{Steps: phrase.Quote(entry.Fix)}
	f.Window.To = entry.From - 1
	reported := nodes[0].OSImage
	if entry.Runtime != nil {
		reported = nodes[0].Runtime
	}
	f.seen = phrase.Of("node-reports", nodes[0].Name, reported, len(nodes), len(pool.Nodes))
	f.reason = phrase.Of("nodes-must-follow")
	// The nodes still run today, even under a control plane that is past the change.
	f.Effect = Effect{Fails: kube.From(max(entry.From, ix.Running+1)), Warns: kube.From(entry.From)}
	if doubt := doubtSoftware(ix, entry, nodes, len(waiting)); doubt != nil {
		f.Effect, f.reason = f.Effect.doubted(), doubt
	}
	if d := pool.Declared; d != nil {
		f.seen = phrase.Of("node-image-declared", d.By.Kind, d.By.Name, d.Version)
		doubtUse(&f, d.Use)
	}
	out.add(f)
}

func concerns(entry *catalog.NodeSoftware, provider string) bool {
	return len(entry.Providers) == 0 || slices.Contains(entry.Providers, provider)
}

func doubtSoftware(ix *index, entry *catalog.NodeSoftware, nodes []*inventory.Node, waiting int) *phrase.Phrase {
	oldKernel := func(node *inventory.Node) bool {
		kernel := catalog.ParseRelease(node.Kernel)
		return kernel.Known() && kernel.Before(entry.UncertainFromKernel)
	}
	switch {
	case waiting == 0:
		return phrase.Of("nodes-past-change")
	case ix.survey.On(entry.ReplacedBy):
		return phrase.Of("provider-replaces", ix.survey.Provider.Title)
	case entry.UncertainFromKernel.Known() && !slices.ContainsFunc(nodes, oldKernel):
		return phrase.Of("only-os-seen")
	}
	return nil
}
