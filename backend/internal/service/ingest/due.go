package ingest

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/store"
)

const (
	// patience is how long a request waits for assessments before it leaves the rest to the sweep.
	patience = 2 * time.Second
	// sweepBudget is how long a sweep goes on before it asks anew what is most urgent.
	sweepBudget = 5 * time.Second
	// longestPause is how long a sweep waits for reports between two clusters.
	longestPause = 100 * time.Millisecond
)

// Current returns a cluster, by its id or name, after any assessment that it is due.
func (s *Service) Current(ctx context.Context, org store.Org, idOrName string, at time.Time) (*fleet.Cluster, error) {
	cluster, err := org.Cluster(ctx, idOrName)
	if err != nil {
		return nil, err
	}
	var due bool
	if err = s.store.SpreadNews(ctx, &org.ID); err == nil {
		due, err = s.store.IsDue(ctx, cluster.ID, at)
	}
	if due {
		err = s.refresh(ctx, cluster.ID, at)
	}
	// Without writes the cluster stays due, and says so.
	if err != nil && s.noteUnwritable(err) == "" {
		return nil, err
	}
	// Even if it is not due, someone else may have assessed it since the first read.
	return org.Cluster(ctx, cluster.ID.String())
}

// Read is Current for those who go on to read the cluster's rows: it runs read in one snapshot of both.
func (s *Service) Read(ctx context.Context, org store.Org, idOrName string, at time.Time, read func(store.Org, *fleet.Cluster) error) error {
	current, err := s.Current(ctx, org, idOrName, at)
	if err != nil {
		return err
	}
	return org.Snapshot(ctx, func(tx store.Org) error {
		cluster, err := tx.Cluster(ctx, current.ID.String())
		if err != nil {
			return err
		}
		return read(tx, cluster)
	})
}

// CatchUp assesses an organization's clusters that are due, so that whoever changed something sees
// its effect. In a large fleet it returns early, and the sweep does the rest.
func (s *Service) CatchUp(ctx context.Context, org uuid.UUID, at time.Time) error {
	return s.sweep(ctx, store.Due{Org: &org, At: at}, patience)
}

func (s *Service) sweep(ctx context.Context, which store.Due, budget time.Duration) error {
	spreadErr := s.store.SpreadNews(ctx, which.Org)
	due, err := s.due(ctx, which)
	err = errors.Join(spreadErr, err)
	for start := time.Now(); len(due) > 0 && time.Since(start) < budget && ctx.Err() == nil; due = due[1:] {
		began := time.Now()
		if failure := s.refresh(ctx, due[0], which.At); !errors.Is(failure, fault.NotFound) {
			err = errors.Join(err, failure)
		}
		if which.Org == nil { // No request waits for this sweep.
			s.giveWay(min(3*time.Since(began), longestPause))
		}
	}
	return err
}

// giveWay leaves the cores to reports. The limit keeps a steady stream of them from stopping the sweep.
func (s *Service) giveWay(limit time.Duration) {
	for end := time.Now().Add(limit); s.reporting.Load() > 0 && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
}

// due returns the clusters that this replica is to assess: none, while another build judges.
func (s *Service) due(ctx context.Context, which store.Due) ([]uuid.UUID, error) {
	if active, err := s.active(ctx, s.store); err != nil || !active.judges {
		return nil, err
	}
	return s.store.DueClusters(ctx, which)
}

// refresh assesses a cluster, unless someone else has just done so.
func (s *Service) refresh(ctx context.Context, id uuid.UUID, at time.Time) error {
	assessIfDue := func(tx store.Org, cluster *fleet.Cluster) error {
		if active, err := s.active(ctx, tx.Installation()); err != nil || !active.judges {
			return err
		}
		if due, err := tx.Installation().IsDue(ctx, id, at); !due {
			return err
		}
		return s.assess(ctx, tx, cluster, nil, at)
	}
	// A panic must keep neither the other clusters nor this one's next report from their turn.
	return recovered(func() error { return s.locked(ctx, id, assessIfDue) })
}
