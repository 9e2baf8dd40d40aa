package ingest

import (
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"headway/agent/inventory"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/monitor"
	"headway/backend/internal/service/store"
)

// findingBudget bounds the memory that one cluster's findings take. It holds some 250,000.
const findingBudget = 384 << 20

// evidence is all that a cluster is judged by.
type evidence struct {
	assess.Input
	owners *fleet.OwnerSettings
	record *monitor.Record
	// superseded are retired hubs' deliveries, less the Applications that others have taken over.
	superseded []fleet.Delivery
	// forgets is when the first loss of calls ceases to matter.
	forgets time.Time
	// learnsOfImages is set where the organization has registries or SBOMs.
	learnsOfImages bool
}

// Input loads what a cluster is assessed from. It fails for one that has never reported.
func (s *Service) Input(ctx context.Context, cluster *fleet.Cluster, at time.Time) (assess.Input, error) {
	if cluster.Digest == "" {
		return assess.Input{}, fault.Conflict.New("cluster %q has not reported yet", cluster.Name)
	}
	org := s.store.Org(cluster.OrgID)
	inv, err := loadInventory(ctx, org, cluster)
	if err != nil {
		return assess.Input{}, err
	}
	e, err := gather(ctx, org, s.Catalog(), cluster, inv, at)
	return e.Input, err
}

func gather(ctx context.Context, org store.Org, known *catalog.Catalog, cluster *fleet.Cluster, inv *inventory.Inventory, at time.Time) (e evidence, err error) {
	e.Input = assess.Input{Catalog: known, Inventory: inv, Now: at, Budget: findingBudget, Provider: cluster.Labels[fleet.ProviderLabel]}
	e.Expected = cluster.OpenFindings + cluster.OpenFindings/50 // With room for a few new ones.
	if e.CountHistory, err = countHistoryOf(&cluster.Contact); err != nil {
		return e, err
	}
	if e.Calls, err = org.Calls(ctx, cluster); err != nil {
		return e, err
	}
	if e.Audited, err = org.Audited(ctx, cluster.ID); err != nil {
		return e, err
	}
	if e.owners, err = org.OwnerSettings(ctx); err != nil {
		return e, err
	}
	if err = e.addImages(ctx, org); err != nil {
		return e, err
	}
	if err = e.addMoves(ctx, org, cluster); err != nil {
		return e, err
	}
	e.OwnerKeys = e.owners.Keys
	if cluster.Silent {
		e.Coverage = append(e.Coverage, cluster.Silence())
	}
	for _, lost := range cluster.LostCalls {
		if end := lost.Last.Add(assess.CallMemory); at.Before(end) {
			e.Coverage = append(e.Coverage, lost.Coverage())
			if e.forgets.IsZero() || end.Before(e.forgets) {
				e.forgets = end
			}
		}
	}
	return e, e.addDeliveries(ctx, org, cluster)
}

func countHistoryOf(contact *fleet.Contact) (history assess.CountHistory, err error) {
	if contact.CountHistory != nil {
		if err = json.Unmarshal(contact.CountHistory, &history); err != nil {
			err = fmt.Errorf("read the stored request counts: %w", err)
		}
	}
	return history, err
}

func loadInventory(ctx context.Context, org store.Org, cluster *fleet.Cluster) (*inventory.Inventory, error) {
	packed, err := org.Inventory(ctx, cluster)
	if err != nil {
		return nil, err
	}
	return unpack(packed)
}
