package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
)

// tie is something that workloads of the same software have in common.
type tie struct {
	by              string
	namespace, name string
	// provided keeps the provider's workloads apart from its users'.
	provided bool
}

const builtWith = "built with "

// installedWith returns the ties of one installation, which take in even workloads that have no rights.
func (w *workload) installedWith() []tie {
	ties := []tie{w.tie(w.Kind, w.Namespace, w.name())}
	if w.chart != "" {
		instance := cmp.Or(w.Tags[releaseNameTag], w.Tags["app.kubernetes.io/instance"], w.Tags["release"])
		ties = append(ties, w.tie("chart "+w.chart, cmp.Or(w.Tags[releaseNamespaceTag], w.Namespace), instance))
	} else if release := w.Tags[releaseNameTag]; release != "" {
		ties = append(ties, w.tie("release", w.Tags[releaseNamespaceTag], release))
	}
	if bundle := w.Tags[bundleTag]; bundle != "" {
		ties = append(ties, w.tie(bundleTag, w.Namespace, bundle))
	}
	return ties
}

// alike returns the looser ties, for workloads that are components anyway.
func (w *workload) alike() (ties []tie) {
	if owner := w.owner(); owner != nil && !w.static() && w.Tags[bundleTag] == "" {
		ties = append(ties, w.tie(owner.Kind, w.Namespace, owner.Name))
	}
	if account := w.Account().Name; account != "default" {
		ties = append(ties, w.tie("account", w.Namespace, account))
	}
	if name, _, _ := strings.Cut(w.Name, "-"); w.chart == "" && w.main() != "" {
		// Parts that are released together have one maker and one tag, and are named alike.
		repository, tag := SplitImage(w.main())
		ties = append(ties, w.tie(builtWith+path.Dir(repository)+":"+tag, w.Namespace, name))
	}
	for _, tag := range []string{nameTag, partOfTag} {
		if name := w.Tags[tag]; name != "" && w.chart == "" {
			ties = append(ties, w.tie("label", w.Namespace, name))
		}
	}
	return ties
}

func (w *workload) tie(by, namespace, name string) tie {
	return tie{by, namespace, name, w.managed || w.shipped}
}

// group gives each workload that no image placed to its component, and makes one where there is none.
func (f *finder) group(workloads []*workload) {
	for _, c := range f.all {
		for _, w := range c.members {
			f.bind(c, w)
		}
	}
	// Operators come before what they made, and a controller before the Job that only sets it up.
	turn := func(w *workload) int {
		switch {
		case w.runner() || w.Kind == "CronJob":
			return 2
		case w.operand():
			return 1
		}
		return 0
	}
	waiting := slices.DeleteFunc(slices.Clone(workloads), func(w *workload) bool { return len(w.why) == 0 })
	slices.SortStableFunc(waiting, func(a, b *workload) int { return turn(a) - turn(b) })
	operators := map[operated]*Component{}
	for _, w := range waiting {
		if w.component != nil {
			continue
		}
		c := cmp.Or(f.tiedTo(w.installedWith()), f.tiedTo(w.alike()), f.operatorOf(w, operators))
		if addOn := f.catalog.AddOnWithChart(w.chart); c == nil && addOn != nil && f.installed[addOn] == nil {
			c = f.include(f.retagged(declared(addOn, w, w.main()), w))
		} else if c == nil {
			c = f.add(uncatalogued(w))
		}
		f.join(c, w)
		f.bind(c, w)
	}
	for _, w := range workloads {
		if w.component == nil && (w.chart != "" || w.Tags[bundleTag] != "") {
			if c := f.tiedTo(w.installedWith()); c != nil {
				f.join(c, w)
			}
		}
	}
}

// bind lets others find a component by the ties of one of its workloads. An add-on's range says nothing of
// the software that it is bundled or labelled with, so it takes only the charts, labels and accounts that are its own.
func (f *finder) bind(c *Component, w *workload) {
	for _, t := range slices.Concat(w.installedWith(), w.alike()) {
		own := true
		switch {
		case c.AddOn == nil:
			own = !strings.HasPrefix(t.by, builtWith)
		case t.by == "label", t.by == "release", strings.HasPrefix(t.by, builtWith):
			own = akin(t.name, c.Name)
		case t.by == "account":
			own = akin(t.name, c.Name) || akin(t.name, w.Name)
		case t.by == "chart "+w.chart:
			own = isChartOf(c.AddOn, w.chart)
		}
		if f.tied[t] == nil && own {
			f.tied[t] = c
		}
	}
}

func akin(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) }

func isChartOf(addOn *catalog.AddOn, chart string) bool {
	return akin(chart, addOn.Name) || slices.Contains(addOn.Charts, chart)
}

func (f *finder) tiedTo(ties []tie) *Component {
	for _, t := range ties {
		if c := f.tied[t]; c != nil {
			return c
		}
	}
	return nil
}

// operated is a kind of object, as seen from one namespace.
type operated struct{ group, kind, namespace string }

// operatorOf returns the component that made a workload: the controller of the custom resource that owns it,
// or for a Job or pod with no owner, one in its namespace that may start those. known remembers the answers.
func (f *finder) operatorOf(w *workload, known map[operated]*Component) *Component {
	kind := operated{inventory.Group(w.APIVersion), w.Kind, w.Namespace}
	if w.operand() {
		kind.group, kind.kind = inventory.Group(w.owner().APIVersion), w.owner().Kind
	} else if !w.runner() || w.owner() != nil || w.chart != "" {
		return nil
	}
	if c, asked := known[kind]; asked {
		return c
	}
	resource := strings.ToLower(kind.kind) + "s"
	if i := slices.IndexFunc(f.inv.CRDs, func(crd inventory.CRD) bool { return crd.Group == kind.group && crd.Kind == kind.kind }); i >= 0 {
		resource = f.inv.CRDs[i].Resource
	}
	var operator *Component
	best := 0
	for _, c := range f.all {
		for _, member := range c.members {
			score := 2 * member.rights.claim(kind.group, resource)
			if score > 0 && member.Namespace == w.Namespace {
				score++
			} else if !w.operand() {
				continue
			}
			if score > best && !member.runner() {
				operator, best = c, score
			}
		}
	}
	if operator != nil || w.runner() {
		known[kind] = operator
	}
	return operator
}

// uncatalogued starts a component from its first workload.
func uncatalogued(w *workload) *Component {
	name := w.name()
	if account := w.Account().Name; w.Kind == "Pod" && w.runner() && account != "default" {
		name = account // Such a pod's own name is new each time.
	}
	_, tag := SplitImage(w.main())
	release := cmp.Or(releaseOf(tag), releaseOf(w.Tags[versionTag]))
	if w.helm != nil && w.helm.Chart == w.chart {
		release = cmp.Or(release, releaseOf(w.helm.AppVersion))
	}
	return &Component{
		Name: cmp.Or(w.chart, name), Version: tag,
		Installation: Installation{Namespace: w.Namespace, Release: release, Object: w.Object, Seen: w.runs(w.main()), Managed: w.managed},
	}
}
