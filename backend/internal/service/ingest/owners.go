package ingest

import (
	"context"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/store"
)

// TaggedOwners returns whom other owner keys would name for each of a cluster's findings, by id. It changes nothing.
func (s *Service) TaggedOwners(ctx context.Context, org store.Org, id uuid.UUID, keys []string, at time.Time) (map[uuid.UUID]string, error) {
	cluster, err := org.Cluster(ctx, id.String())
	if err != nil {
		return nil, err
	}
	size, err := org.ClusterSize(ctx, cluster.ID)
	if err != nil {
		return nil, err
	}
	owners := map[uuid.UUID]string{}
	return owners, s.Budget.Run(ctx, org.ID, size, func(ctx context.Context) error {
		in, err := s.Input(ctx, cluster, at)
		if err != nil {
			return err
		}
		in.OwnerKeys = keys
		result, err := assess.Assess(in)
		if err != nil {
			return err
		}
		for i := range result.Findings {
			owners[fleet.FindingID(cluster.ID, result.Findings[i].Key)] = fleet.OwnerName(result.Findings[i].Owner)
		}
		return nil
	})
}
