package ticket

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/campaign"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/integration"
	"headway/backend/internal/service/store"
)

// coverage is an organization's clusters, and which of them each goal has.
type coverage struct {
	clusters  map[uuid.UUID]*fleet.Cluster
	campaigns map[uuid.UUID]waves
	// selectors has those that goals have named so far.
	selectors map[string]fleet.Selector
}

// waves are one campaign's.
type waves struct {
	*campaign.Campaign
	of func(*fleet.Cluster) campaign.Place
}

func wavesIn(c *campaign.Campaign) waves { return waves{c, c.Sorter()} }

func loadCoverage(ctx context.Context, org store.Org) (*coverage, error) {
	clusters, err := org.ClusterOutlines(ctx)
	if err != nil {
		return nil, err
	}
	campaigns, err := org.EveryCampaign(ctx)
	c := &coverage{clusters: map[uuid.UUID]*fleet.Cluster{}, campaigns: map[uuid.UUID]waves{}, selectors: map[string]fleet.Selector{}}
	for _, cluster := range clusters {
		c.clusters[cluster.ID] = cluster
	}
	for _, k := range campaigns {
		c.campaigns[k.ID] = wavesIn(&k)
	}
	return c, err
}

func (c *coverage) covers(goal integration.TicketGoal, cluster *fleet.Cluster) bool {
	return goal.Admits(cluster) && c.inCampaign(goal, cluster) && c.matches(goal.Labels, cluster)
}

// inCampaign widens a goal whose wave or campaign is no longer known: one that covered nothing would hide blockers.
func (c *coverage) inCampaign(goal integration.TicketGoal, cluster *fleet.Cluster) bool {
	waves, known := c.campaigns[goal.Campaign]
	if !known {
		return true
	}
	wave := waves.of(cluster).ID
	return wave != uuid.Nil && (wave == goal.Wave || !waves.HasWave(goal.Wave))
}

func (c *coverage) matches(selectors []string, cluster *fleet.Cluster) bool {
	return !slices.ContainsFunc(selectors, func(text string) bool {
		if c.selectors[text] == nil {
			c.selectors[text] = fleet.SelectorOrLabel(text)
		}
		return !c.selectors[text](cluster.Labels)
	})
}

// wavesOf returns the waves that some clusters are in, in any campaign that reaches them all.
func (c *coverage) wavesOf(clusters map[*fleet.Cluster]bool) []uuid.UUID {
	ids, all := map[uuid.UUID]bool{}, slices.Collect(maps.Keys(clusters))
	for _, waves := range c.campaigns {
		if slices.ContainsFunc(all, func(cluster *fleet.Cluster) bool { return !waves.Reaches(cluster) }) {
			continue
		}
		for _, cluster := range all {
			ids[waves.of(cluster).ID] = true
		}
	}
	return slices.AppendSeq([]uuid.UUID{}, maps.Keys(ids))
}

// targetIn never asks a cluster that is past a goal's target to go back to it.
func targetIn(goal integration.TicketGoal, cluster *fleet.Cluster) kube.Minor {
	return max(cluster.Target(goal.Target), cluster.Running)
}

func severitiesOf(goal integration.TicketGoal) []assess.Severity {
	if goal.Warnings {
		return []assess.Severity{assess.Blocker, assess.Broken, assess.Warning}
	}
	return []assess.Severity{assess.Blocker, assess.Broken}
}

// belongs returns the target for which a ticket lists a finding. It takes certain evidence to
// enter a ticket, but neither a waiver nor growing doubt takes a finding out: they prove no fix.
func (c *coverage) belongs(goals []integration.TicketGoal, f *fleet.Finding, listed bool) (kube.Minor, bool) {
	cluster := c.clusters[f.ClusterID]
	for _, goal := range goals {
		target := targetIn(goal, cluster)
		wanted := slices.Contains(severitiesOf(goal), f.Severities.For(target))
		if wanted && f.Waiver == nil && c.covers(goal, cluster) || listed && (wanted || f.Doubted(cluster.Running, target)) {
			return target, true
		}
	}
	return 0, false
}
