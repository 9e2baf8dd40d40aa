package api

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/campaign"
	"headway/backend/internal/service/campaigning"
	"headway/backend/internal/service/etag"
	"headway/backend/internal/service/store"
)

func (s *Server) listCampaigns(ctx context.Context, _ *struct{}) (*body[page[campaign.Overview]], error) {
	var list page[campaign.Overview]
	err := s.org(ctx).Snapshot(ctx, func(tx store.Org) error {
		campaigns, err := tx.Campaigns(ctx)
		if err != nil {
			return err
		}
		records, err := tx.CampaignRecords(ctx, s.Now(), campaigns...)
		for i := 0; err == nil && i < len(records); i++ {
			list.Items = append(list.Items, records[i].Overview())
		}
		return err
	})
	return reply(list), err
}

type campaignPlan struct {
	Name   string          `json:"name"   minLength:"1" maxLength:"100"`
	Target kube.Minor      `json:"target" doc:"It cannot be changed later."`
	Waves  []campaign.Wave `json:"waves"  minItems:"1" maxItems:"20" doc:"A cluster is in the first wave that it matches."`
}

func (s *Server) createCampaign(ctx context.Context, in *body[campaignPlan]) (*tagged[campaignDetail], error) {
	c := &campaign.Campaign{Name: in.Body.Name, Target: in.Body.Target, Waves: in.Body.Waves, StartedAt: s.Now()}
	if err := s.catchUp(ctx, campaigning.Start(ctx, s.org(ctx), c)); err != nil {
		return nil, err
	}
	return s.getCampaign(ctx, &CampaignWave{ID: c.ID})
}

type campaignEdit struct {
	ID uuid.UUID `path:"id" format:"uuid"`
	etag.Condition
	Body campaignPlan
}

func (s *Server) updateCampaign(ctx context.Context, in *campaignEdit) (*tagged[campaignDetail], error) {
	c := &campaign.Campaign{ID: in.ID, Name: in.Body.Name, Target: in.Body.Target, Waves: in.Body.Waves}
	if err := s.catchUp(ctx, campaigning.Edit(ctx, s.org(ctx), c, in.Condition)); err != nil {
		return nil, err
	}
	return s.getCampaign(ctx, &CampaignWave{ID: in.ID})
}

func (s *Server) deleteCampaign(ctx context.Context, in *byID) (*struct{}, error) {
	c, err := s.org(ctx).Campaign(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	noteInTrail(ctx, "name", c.Name)
	return nil, s.org(ctx).DeleteCampaign(ctx, in.ID)
}

type waveSelectors struct {
	Selectors []string `json:"selectors" maxItems:"20" doc:"One for each wave, in order."`
}

func (s *Server) previewCampaign(ctx context.Context, in *body[waveSelectors]) (*body[campaign.WavePreview], error) {
	clusters, err := s.org(ctx).ClusterOutlines(ctx)
	return reply(campaign.Preview(in.Body.Selectors, clusters)), err
}

// campaignEditPreview gives the schema its name.
type campaignEditPreview campaigning.EditPreview

func (s *Server) previewCampaignEdit(ctx context.Context, in *change[campaignPlan]) (*body[campaignEditPreview], error) {
	return withRecord(ctx, s, CampaignWave{ID: in.ID}, func(tx store.Org, r *campaign.Record) (*body[campaignEditPreview], error) {
		preview, err := campaigning.PreviewEdit(ctx, tx, r, r.With(in.Body.Name, in.Body.Waves))
		return result(campaignEditPreview(preview), err)
	})
}
