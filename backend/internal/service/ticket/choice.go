package ticket

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/judge/markup"
	"headway/backend/internal/service/directory"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/integration"
	"headway/backend/internal/service/store"
)

// WorkChoice is the work to make tickets for. A ticket keeps to the clusters that were chosen.
type WorkChoice struct {
	Campaign   uuid.UUID     `json:"campaign,omitzero"   required:"false" doc:"Its target and its clusters."`
	Wave       uuid.UUID     `json:"wave,omitzero"       required:"false" doc:"Only this wave of the campaign."`
	Causes     []string      `json:"causes,omitempty"    maxItems:"1000" doc:"Cause keys. Needed without a campaign."`
	Target     fleet.Version `json:"target,omitzero"     required:"false" doc:"Without a campaign. By default, the next minor of the clusters that a cause blocks."`
	Labels     []string      `json:"label,omitempty"     maxItems:"50" doc:"Only the clusters that match all of these label selectors, now or later."`
	Clusters   []string      `json:"cluster,omitempty"   maxItems:"1000" doc:"Only these clusters, by id or name."`
	Owner      string        `json:"owner,omitempty"     doc:"Only this team's work."`
	Unowned    bool          `json:"unowned,omitempty"   doc:"Only work that has no owner."`
	Warnings   bool          `json:"warnings,omitempty"  doc:"Take in warnings, beside blockers and what is broken."`
	Connection uuid.UUID     `json:"connection,omitzero" required:"false" doc:"By default, the one that has a route for the team."`
}

func (c *WorkChoice) goal(ctx context.Context, org store.Org) (integration.TicketGoal, error) {
	goal := integration.TicketGoal{Target: c.Target.Minor, Campaign: c.Campaign, Wave: c.Wave, Labels: markup.Tidy(c.Labels), Warnings: c.Warnings}
	if err := directory.Resolve(ctx, org, &fleet.Selection{Labels: goal.Labels}); err != nil {
		return goal, err
	}
	for _, name := range markup.Tidy(c.Clusters) {
		cluster, err := org.Cluster(ctx, name)
		if err != nil {
			return goal, fmt.Errorf("%.260q: %w", name, err)
		}
		goal.Clusters = append(goal.Clusters, cluster.ID)
	}
	switch {
	case c.Campaign != uuid.Nil:
		k, err := org.Campaign(ctx, c.Campaign)
		if err != nil {
			return goal, err
		}
		if err := k.CheckWave(c.Wave); err != nil {
			return goal, err
		}
		goal.Target, goal.Sample = k.Target, k.Sample
	case c.Wave != uuid.Nil:
		return goal, fault.Invalid.New("a wave needs its campaign")
	case len(c.Causes) == 0:
		return goal, fault.Invalid.New("choose a campaign or some causes")
	}
	// Tickets that are only tried out must never take in a real cluster.
	trial, err := org.OnlySamples(ctx)
	goal.Sample = goal.Sample || trial
	return goal, err
}

func chooseShares(ctx context.Context, org store.Org, choice WorkChoice) (integration.TicketGoal, []integration.ShareSize, error) {
	goal, err := choice.goal(ctx, org)
	if err != nil {
		return goal, nil, err
	}
	covered, err := loadCoverage(ctx, org)
	if err != nil {
		return goal, nil, err
	}
	targets := map[uuid.UUID]kube.Minor{}
	for id, cluster := range covered.clusters {
		if covered.covers(goal, cluster) {
			targets[id] = targetIn(goal, cluster)
		}
	}
	filter := fleet.Filter{Causes: choice.Causes, Owner: choice.Owner, Unowned: choice.Unowned}
	shares, err := org.Shares(ctx, targets, filter, severitiesOf(goal))
	return goal, shares, err
}

// Preview is what a choice comes to.
type Preview struct {
	Items   []Proposal `json:"items"   doc:"Those that touch the most clusters first."`
	Sample  bool       `json:"sample" doc:"Whether the work is the sample fleet's, which is made up."`
	Example string     `json:"example" doc:"The text of the first ticket that would be created, in Markdown."`
}

// Preview changes nothing.
func (s *Service) Preview(ctx context.Context, org store.Org, choice WorkChoice) (*Preview, error) {
	proposals, err := propose(ctx, org, choice)
	preview := &Preview{Items: proposals, Sample: len(proposals) > 0 && proposals[0].goal.Sample}
	first := slices.IndexFunc(proposals, func(p Proposal) bool { return p.Action == create || p.Action == unrouted })
	if err != nil || first < 0 {
		return preview, err
	}
	work, err := gather(ctx, org, proposals[first].ticket(s))
	if err == nil && work.Findings > 0 {
		preview.Example = markup.Markdown(work.Describe(integration.DashboardURL(s.PublicURL, org.ID)).Fit(func(blocks []markup.Block) bool { return len(blocks) <= 16 }))
	}
	return preview, err
}
