package api

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/campaign"
	"headway/backend/internal/service/integration"
	"headway/backend/internal/service/store"
)

// CampaignWave is a campaign, or one wave of it.
type CampaignWave struct {
	ID   uuid.UUID `path:"id"    format:"uuid"`
	Wave uuid.UUID `query:"wave" format:"uuid" doc:"Only this wave."`
}

func (w CampaignWave) load(ctx context.Context, org store.Org) (*campaign.Campaign, error) {
	c, err := org.Campaign(ctx, w.ID)
	if err != nil {
		return nil, err
	}
	return c, c.CheckWave(w.Wave)
}

// OwnerChoice is one owner's work, or all.
type OwnerChoice struct {
	Owner   string `query:"owner"`
	Unowned bool   `query:"unowned" doc:"Only the work that has no owner."`
}

func (o *OwnerChoice) owner() *string {
	if o.Owner == "" && !o.Unowned {
		return nil
	}
	return &o.Owner
}

// withRecord lets read add to a campaign's record from the same moment.
func withRecord[Out any](ctx context.Context, s *Server, which CampaignWave, read func(store.Org, *campaign.Record) (*Out, error)) (out *Out, err error) {
	err = s.org(ctx).Snapshot(ctx, func(tx store.Org) error {
		c, err := which.load(ctx, tx)
		if err != nil {
			return err
		}
		records, err := tx.CampaignRecords(ctx, s.Now(), *c)
		if err == nil {
			out, err = read(tx, &records[0])
		}
		return err
	})
	return out, err
}

type campaignDetail struct {
	campaign.Overview
	ETag     string           `json:"etag" doc:"The same as the ETag header."`
	BurnDown []campaign.Point `json:"burnDown" doc:"A point for each day, of the wave if one was asked for."`
}

func (s *Server) getCampaign(ctx context.Context, in *CampaignWave) (*tagged[campaignDetail], error) {
	return withRecord(ctx, s, *in, func(_ store.Org, r *campaign.Record) (*tagged[campaignDetail], error) {
		return &tagged[campaignDetail]{r.ETag(), campaignDetail{r.Overview(), r.ETag(), r.BurnDown(in.Wave)}}, nil
	})
}

func (s *Server) getCampaignReport(ctx context.Context, in *byID) (*body[campaign.StatusReport], error) {
	return withRecord(ctx, s, CampaignWave{ID: in.ID}, func(tx store.Org, r *campaign.Record) (*body[campaign.StatusReport], error) {
		work, err := tx.CampaignWork(ctx, r.Campaign, store.WorkFilter{})
		return result(r.Report(work, integration.DashboardURL(s.PublicURL, tx.ID)+"/campaigns/"+r.ID.String()), err)
	})
}

type campaignListQuery struct {
	CampaignWave
	Paging
}

func (s *Server) listCampaignClusters(ctx context.Context, in *campaignListQuery) (*body[countedPage[campaign.ClusterProgress]], error) {
	return withRecord(ctx, s, in.CampaignWave, func(_ store.Org, r *campaign.Record) (*body[countedPage[campaign.ClusterProgress]], error) {
		return pageOf(r.Clusters(in.Wave), &in.Paging)
	})
}

// workPage sums a campaign's work in some way, and cuts a page from that.
func workPage[T any](ctx context.Context, org store.Org, in *campaignListQuery, owner *string, sum func(*campaign.Campaign, []campaign.Work) []T) (*body[countedPage[T]], error) {
	c, err := in.load(ctx, org)
	if err != nil {
		return nil, err
	}
	work, err := org.CampaignWork(ctx, c, store.WorkFilter{Wave: in.Wave, Owner: owner})
	if err != nil {
		return nil, err
	}
	return pageOf(sum(c, work), &in.Paging)
}

func (s *Server) listCampaignOwners(ctx context.Context, in *campaignListQuery) (*body[countedPage[campaign.Part]], error) {
	return workPage(ctx, s.org(ctx), in, nil, (*campaign.Campaign).Owners)
}

type campaignCauseQuery struct {
	CampaignWave
	OwnerChoice
	Paging
}

func (s *Server) listCampaignCauses(ctx context.Context, in *campaignCauseQuery) (*body[countedPage[campaign.CauseProgress]], error) {
	return workPage(ctx, s.org(ctx), &campaignListQuery{in.CampaignWave, in.Paging}, in.owner(), (*campaign.Campaign).Causes)
}

type teamProgress struct {
	campaign.Part
	CampaignID uuid.UUID  `json:"campaignId"`
	Campaign   string     `json:"campaign"`
	Target     kube.Minor `json:"target"`
}

func (s *Server) listOwnerProgress(ctx context.Context, in *OwnerChoice) (*body[page[teamProgress]], error) {
	campaigns, err := s.org(ctx).Campaigns(ctx)
	if err != nil {
		return nil, err
	}
	var list page[teamProgress]
	for i := range campaigns {
		c := &campaigns[i]
		work, err := s.org(ctx).CampaignWork(ctx, c, store.WorkFilter{Owner: in.owner()})
		if err != nil {
			return nil, err
		}
		for _, part := range c.Owners(work) {
			list.Items = append(list.Items, teamProgress{part, c.ID, c.Name, c.Target})
		}
	}
	return reply(list), nil
}
