package api

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/store"
)

const rankingNote = "Here `severity` and `q` choose the rows, by what they have and by their name. The other filters choose the findings that are counted."

func (s *Server) listFindings(ctx context.Context, in *struct {
	fleet.Filter
	State string `query:"state" enum:"open,closed" default:"open" doc:"Closed findings come as they last stood, the latest first."`
	Sort  string `query:"sort"  enum:"severity,cluster,cause" default:"severity"`
	Paging
},
) (*body[page[fleet.FindingView]], error) {
	query := store.FindingPage{Filter: in.Filter, Sort: in.Sort, Limit: in.Limit}
	if err := in.position(&query.After); err != nil {
		return nil, err
	}
	list := s.org(ctx).OpenFindings
	if in.State == "closed" {
		list = s.org(ctx).ClosedFindings
	}
	findings, next, err := list(ctx, query)
	part := page[fleet.FindingView]{Items: findings}
	if next != nil {
		part.Next = cursorAt(next)
	}
	return reply(part), err
}

type findingCount struct {
	Total int `json:"total" doc:"The sum of the other counts. A waived finding counts under no severity."`
	answer.Counts
}

func (s *Server) countFindings(ctx context.Context, filter *fleet.Filter) (*body[findingCount], error) {
	c, err := s.org(ctx).CountFindings(ctx, filter)
	return reply(findingCount{c.Blockers + c.Broken + c.Warnings + c.Infos + c.Waived, c}), err
}

type findingDetail struct {
	fleet.FindingView
	Running  kube.Minor    `json:"running"`
	Timeline []fleet.Event `json:"timeline" doc:"Oldest first."`
}

func (s *Server) getFinding(ctx context.Context, in *struct {
	ID     uuid.UUID     `path:"id"      format:"uuid"`
	Target fleet.Version `query:"target" doc:"A version such as 1.32, or 1.32.4 for exactly that patch. By default, the cluster's next minor."`
},
) (*body[findingDetail], error) {
	org := s.org(ctx)
	finding, err := org.Finding(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	cluster, err := org.Cluster(ctx, finding.ClusterID.String())
	if err != nil {
		return nil, err
	}
	timeline, err := org.Timeline(ctx, finding)
	return reply(findingDetail{FindingView: finding.View(cluster, in.Target), Running: cluster.Running, Timeline: timeline}), err
}

func (s *Server) listCauses(ctx context.Context, in *struct {
	fleet.Filter
	Sort string `query:"sort" enum:"impact,alone,findings,name" default:"impact" doc:"Impact is the number of clusters that a cause blocks."`
	Paging
},
) (*body[countedPage[fleet.CauseView]], error) {
	return paged(&in.Paging, func(offset int) ([]fleet.CauseView, int, error) {
		return s.org(ctx).Causes(ctx, store.RankQuery{Filter: in.Filter, Sort: in.Sort, Offset: offset, Limit: in.Limit})
	})
}

type causeDetail struct {
	fleet.CauseView
	Deployments []fleet.CauseCluster `json:"deployments"`
}

func (s *Server) getCause(ctx context.Context, in *struct {
	Key string `path:"key"`
	fleet.Selection
	OwnerChoice
	Namespace  string `query:"namespace"`
	APIVersion string `query:"apiVersion"`
	Kind       string `query:"kind"`
	Rule       string `query:"rule"`
},
) (*body[causeDetail], error) {
	cause, places, err := s.org(ctx).Cause(ctx, in.Key, fleet.Filter{
		Selection: in.Selection, Owner: in.Owner, Unowned: in.Unowned, Namespace: in.Namespace, APIVersion: in.APIVersion, Kind: in.Kind, Rule: in.Rule,
	})
	if err != nil {
		return nil, err
	}
	return reply(causeDetail{CauseView: *cause, Deployments: places}), nil
}

func (s *Server) listUsage(ctx context.Context, filter *fleet.Filter) (*body[page[fleet.UsageView]], error) {
	return listed(s.org(ctx).Usage(ctx, *filter))
}
