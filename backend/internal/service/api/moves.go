package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"headway/backend/internal/service/campaign"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/monitor"
	"headway/backend/internal/service/planning"
	"headway/backend/internal/service/store"
)

func (s *Server) moveRoutes() {
	tags := []string{"Moves"}
	route(s, viewer, huma.Operation{
		OperationID: "listMoves", Method: http.MethodGet, Path: "/clusters/{id}/moves", Tags: tags, Summary: "List a cluster's upgrades and rollbacks",
	}, s.listMoves)
	route(s, viewer, huma.Operation{
		OperationID: "getDrain", Method: http.MethodGet, Path: "/clusters/{id}/drain", Tags: tags, Metadata: wholeCluster,
		Summary: "Show whether a cluster's nodes can be drained", Description: "The same as `headway preflight`, from the last report.",
	}, s.getDrain)
	route(s, viewer, huma.Operation{
		OperationID: "listFailures", Method: http.MethodGet, Path: "/failures", Tags: tags, Summary: "List the components that regressed after a move",
	}, s.listFailures)
	route(s, editor, huma.Operation{
		OperationID: "ruleOnFailure", Method: http.MethodPut, Path: "/failures/{id}", Tags: tags, Summary: "Confirm or dismiss a component's failure",
		Description: "A confirmed one blocks every cluster that runs its images. A dismissed one counts for nothing, until another cluster has it.",
	}, s.ruleOnFailure)
	route(s, viewer, huma.Operation{
		OperationID: "listCampaignUntested", Method: http.MethodGet, Path: "/campaigns/{id}/untested", Tags: []string{"Campaigns"},
		Summary: "List what a wave runs that no earlier wave does",
	}, s.listCampaignUntested)
}

func (s *Server) listMoves(ctx context.Context, in *clusterRef) (*body[planning.MoveList], error) {
	var list planning.MoveList
	err := s.Ingest.Read(ctx, s.org(ctx), in.ID, s.Now(), func(tx store.Org, cluster *fleet.Cluster) (err error) {
		list, err = planning.Moves(ctx, tx, s.Ingest.Catalog(), cluster, s.Ingest.Soak, s.Now())
		return err
	})
	return result(list, err)
}

func (s *Server) getDrain(ctx context.Context, in *clusterRef) (*body[planning.DrainAnswer], error) {
	var answer planning.DrainAnswer
	err := s.Ingest.Read(ctx, s.org(ctx), in.ID, s.Now(), func(tx store.Org, cluster *fleet.Cluster) (err error) {
		answer, err = planning.Drain(ctx, tx, cluster)
		return err
	})
	return result(answer, err)
}

func (s *Server) listFailures(ctx context.Context, in *struct {
	Cluster   string `query:"cluster"   doc:"Only those of images that this cluster runs, by its id or name."`
	Component string `query:"component" doc:"Only those of the component with this name."`
	Paging
},
) (*body[countedPage[monitor.Failure]], error) {
	failures, err := s.org(ctx).Failures(ctx)
	if err != nil {
		return nil, err
	}
	failures = slices.DeleteFunc(failures, func(f monitor.Failure) bool { return in.Component != "" && f.Component != in.Component })
	if in.Cluster != "" {
		cluster, err := s.org(ctx).Cluster(ctx, in.Cluster)
		if err != nil {
			return nil, err
		}
		components, err := s.org(ctx).Components(ctx, cluster)
		if err != nil {
			return nil, err
		}
		failures = slices.DeleteFunc(failures, func(f monitor.Failure) bool { return !f.Concerns(cluster, components) })
	}
	return pageOf(failures, &in.Paging)
}

type failureRuling struct {
	Ruling monitor.Ruling `json:"ruling"           enum:"confirmed,dismissed"`
	Reason string         `json:"reason,omitempty" maxLength:"1000"`
}

func (s *Server) ruleOnFailure(ctx context.Context, in *change[failureRuling]) (*struct{}, error) {
	noteInTrail(ctx, "ruling", string(in.Body.Ruling))
	return nil, s.catchUp(ctx, s.org(ctx).RuleOnFailure(ctx, in.ID, in.Body.Ruling, principal(ctx).Name, in.Body.Reason))
}

func (s *Server) listCampaignUntested(ctx context.Context, in *campaignListQuery) (*body[countedPage[campaign.Untested]], error) {
	return withRecord(ctx, s, in.CampaignWave, func(tx store.Org, r *campaign.Record) (*body[countedPage[campaign.Untested]], error) {
		uses, err := tx.BuildUses(ctx, r.Placed(), r.Target)
		if err != nil {
			return nil, err
		}
		return pageOf(r.Untested(uses, in.Wave), &in.Paging)
	})
}
