package fleet

import (
	"cmp"
	"slices"
	"strings"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
)

// Group is the open findings of one cluster that differ only in their subject's name and in
// wording. Lists and counts look at groups first, and at findings only where a group matched.
// A version of a cause that is present and has no finding has a group of none.
type Group struct {
	Key, Fingerprint int64
	Cause            assess.Cause
	CauseKey         string
	Owner            string
	Rule             assess.Rule
	APIVersion, Kind string
	Severities       assess.Severities
	PatchFault       *assess.PatchFault
	Waived, Visible  bool

	Findings int32
	// Alone is the targets for which the group's cause, and no other, blocks the cluster.
	Alone      kube.Set
	Namespaces []string
	members    []*Finding
}

func (g *Group) blocks() kube.Set {
	if g.Waived {
		return 0
	}
	return g.Severities.Blocker
}

func (g *Group) concerns() kube.Set {
	return g.Severities.Blocker | g.Severities.Broken | g.Severities.Warning | g.Severities.Info
}

// Groups sorts the open findings, and the causes that the cluster has, into groups.
func (c *Change) Groups(present []assess.Cause) []*Group {
	var groups []*Group
	byKey, counted := map[int64]*Group{}, make(map[assess.Cause]bool, len(present))
	for _, f := range c.Open {
		g := byKey[f.GroupKey]
		if g == nil {
			g = &Group{
				Key: f.GroupKey, Cause: f.Cause, CauseKey: f.CauseKey, Owner: f.Owner, Rule: f.Rule, APIVersion: f.APIVersion,
				Kind: f.Kind, Severities: f.Severities, PatchFault: f.PatchFault, Waived: f.Waiver != nil, Visible: f.Visible,
			}
			groups, byKey[g.Key], counted[f.Cause] = append(groups, g), g, true
		}
		g.members = append(g.members, f)
	}
	for _, cause := range present {
		if !counted[cause] {
			counted[cause] = true
			key := cause.Key()
			groups = append(groups, &Group{Key: Hash(key, cause.Version), Cause: cause, CauseKey: key, Visible: true, Namespaces: []string{}})
		}
	}
	markAlone(groups)
	var h hasher
	for _, g := range groups {
		g.seal(&h, c.Cluster.Running)
	}
	return groups
}

// seal counts the members, and sets a fingerprint of all that is stored or summed of the group.
func (g *Group) seal(h *hasher, running kube.Minor) {
	slices.SortFunc(g.members, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Key, b.Key))
	})
	for i, f := range g.members {
		if i == 0 || f.Namespace != g.members[i-1].Namespace {
			g.Namespaces = append(g.Namespaces, f.Namespace)
		}
		g.Findings++
		h.text(f.Key) // It stands for the namespace, the name and the writer.
	}
	h.sets(kube.Set(g.Key), g.Alone)
	h.numbers(int(running))
	g.Fingerprint = h.sum()
}

func markAlone(groups []*Group) {
	byCause := map[string]kube.Set{}
	for _, g := range groups {
		byCause[g.CauseKey] |= g.blocks()
	}
	var once, twice kube.Set
	for _, blocked := range byCause {
		twice |= once & blocked
		once |= blocked
	}
	for _, g := range groups {
		g.Alone = g.blocks() &^ twice
	}
}
