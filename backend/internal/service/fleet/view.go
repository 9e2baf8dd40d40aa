package fleet

import (
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/plan"
)

// Cell is a cluster's answer for one target.
type Cell struct {
	Target      kube.Minor     `json:"target"`
	TargetPatch kube.Version   `json:"targetPatch,omitzero" doc:"The target with its patch, if one was given."`
	Verdict     assess.Verdict `json:"verdict" enum:"ready,blocked,unknown"`
	answer.Counts
	WaivedGaps int `json:"waivedGaps" doc:"Gaps that would make the verdict unknown, but for a waiver."`
}

// ClusterView is a cluster as it stands for one target.
type ClusterView struct {
	ID      uuid.UUID  `json:"id"`
	Name    string     `json:"name"`
	Running kube.Minor `json:"running" doc:"Empty until the first report."`
	Cell
	Grid []Cell       `json:"grid" doc:"Every target from the next minor to the newest in the catalog."`
	Move MoveStanding `json:"move"`

	Labels       map[string]string `json:"labels"`
	Aliases      []string          `json:"aliases"`
	Sample       bool              `json:"sample"`
	GitVersion   string            `json:"gitVersion"`
	Provider     string            `json:"provider"`
	Support      plan.Clock        `json:"support"`
	AgentVersion string            `json:"agentVersion"`
	Silent       bool              `json:"silent" doc:"Whether no report is current: the next is overdue or has failed, or the last may be out of date. A gap says which."`
	ReportedAt   *time.Time        `json:"reportedAt,omitempty"`
	CollectedAt  *time.Time        `json:"collectedAt,omitempty"`
	CreatedAt    time.Time         `json:"createdAt"`
	ArchivedAt   *time.Time        `json:"archivedAt,omitempty"`
}

// Cell sums up the answer for a target, or for the next minor.
func (s *Standing) Cell(target kube.Minor) Cell {
	a := s.Answer(target)
	return Cell{Target: a.Target, TargetPatch: a.TargetPatch, Verdict: a.Verdict, Counts: a.Counts, WaivedGaps: s.WaivedGaps.For(a.Target)}
}

// View returns the cluster for a target, with a grid that reaches to the catalog's newest minor.
func (c *Cluster) View(target kube.Version, known *catalog.Catalog, now time.Time) ClusterView {
	view := ClusterView{
		ID: c.ID, Name: c.Name, Running: c.Running, Cell: c.At(target).Cell(target.Minor), Grid: []Cell{}, Move: c.Move,
		Labels: c.Labels, Aliases: c.Aliases, Sample: c.Sample, GitVersion: c.GitVersion, Provider: c.Provider,
		AgentVersion: c.AgentVersion, Silent: c.Silent, ReportedAt: c.ReportedAt, CollectedAt: c.CollectedAt,
		CreatedAt: c.CreatedAt, ArchivedAt: c.ArchivedAt, Support: plan.Support(known, c.Provider, c.Running, now),
	}
	for minor := c.Running + 1; c.Running != 0 && minor <= max(known.Newest, c.Running+1); minor++ {
		view.Grid = append(view.Grid, c.Cell(minor))
	}
	return view
}

// Impact is how much of a fleet something touches, for one target.
type Impact struct {
	answer.Counts
	Clusters        int `json:"clusters"        doc:"Clusters that have any of its findings."`
	BlockedClusters int `json:"blockedClusters" doc:"Clusters that it blocks."`
}

// CauseView is one change that clears findings, and how much it clears.
type CauseView struct {
	Key  string           `json:"key"`
	Kind assess.CauseKind `json:"kind"`
	Name string           `json:"name"`
	Impact
	AloneClusters int      `json:"aloneClusters" doc:"Clusters that no other cause blocks."`
	Owners        []string `json:"owners"        doc:"An empty name stands for findings that have no owner."`
	FixedClusters int      `json:"fixedClusters" doc:"Clusters that have the cause and none of its findings."`
	FixedIn       []string `json:"fixedIn"       doc:"Versions that have no finding in any cluster, the most used first."`
	// Targets are those for which a cluster has to be free of findings to count as fixed.
	Targets kube.Set `json:"-"`
}

// CauseCluster is how one version of a cause stands in one cluster.
type CauseCluster struct {
	ID      uuid.UUID  `json:"id"`
	Name    string     `json:"name"`
	Running kube.Minor `json:"running"`
	Version string     `json:"version"`
	answer.Counts
	Fixed bool `json:"fixed" doc:"Whether it has no finding here for the target."`
	Alone bool `json:"alone" doc:"Whether no other cause blocks the cluster."`
}

// OwnerView is a team and its open work.
type OwnerView struct {
	Name string `json:"name" doc:"Empty for the work that has no owner."`
	Impact
	Causes int `json:"causes"`
}

// UsageView is how much of a fleet one rule finds for one kind and API version.
type UsageView struct {
	Rule       assess.Rule `json:"rule"`
	APIVersion string      `json:"apiVersion"`
	Kind       string      `json:"kind"`
	Impact
}

// Summary is a fleet at a glance, for one target.
type Summary struct {
	Clusters int `json:"clusters"`
	Ready    int `json:"ready"`
	Blocked  int `json:"blocked"`
	Unknown  int `json:"unknown"`
	Silent   int `json:"silent"`
	Samples  int `json:"samples"`
	answer.Counts
	Versions []VersionSpread     `json:"versions" doc:"Oldest first; clusters that have never reported are left out."`
	Labels   map[string][]string `json:"labels"   doc:"The values of each cluster label."`
}

// VersionSpread is the clusters of one provider that run one minor.
type VersionSpread struct {
	Running  kube.Minor `json:"running"`
	Provider string     `json:"provider"`
	Clusters int        `json:"clusters"`
	Support  plan.Clock `json:"support"`
}

// Destination is where a hub's Applications deploy to.
type Destination struct {
	HubID        uuid.UUID  `json:"hubId"`
	HubName      string     `json:"hubName"`
	Destination  string     `json:"destination"`
	Applications int        `json:"applications"`
	ClusterID    *uuid.UUID `json:"clusterId,omitempty" doc:"Absent if no cluster has that name or alias."`
	ClusterName  string     `json:"clusterName,omitempty"`
}

// Add counts clusters of one version and verdict. Those of one version have to come together.
func (s *Summary) Add(spread VersionSpread, verdict assess.Verdict) {
	s.Clusters += spread.Clusters
	*map[assess.Verdict]*int{assess.Ready: &s.Ready, assess.Blocked: &s.Blocked, assess.Unknown: &s.Unknown}[verdict] += spread.Clusters
	if last := len(s.Versions) - 1; last >= 0 && s.Versions[last].Running == spread.Running && s.Versions[last].Provider == spread.Provider {
		s.Versions[last].Clusters += spread.Clusters
	} else if spread.Running != 0 {
		s.Versions = append(s.Versions, spread)
	}
}
