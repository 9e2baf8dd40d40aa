// Package ingest keeps stored findings true. Whatever changes a cluster's answer, be it a report, a
// waiver, an owner, a hub, a catalog or the time, leads to the same transaction: assess, and write
// the difference.
package ingest

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"headway/agent/inventory"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/waiver"
	"headway/backend/internal/service/fair"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/monitor"
	"headway/backend/internal/service/store"
)

// Observer runs inside the transaction of each assessment, once the cluster, its findings and its
// groups are written. The fleet's totals follow it. An error undoes all.
type Observer func(ctx context.Context, tx store.Org, change *fleet.Change) error

// Service is safe for concurrent use, and any number of them may share a database.
type Service struct {
	store     *store.Store
	observers []Observer
	// Budget is the memory for reports and assessments.
	Budget *fair.Budget
	// Soak is how long a move, or a component, has to stay healthy. It is set before any use.
	Soak time.Duration
	// Build names the rules. Only a test sets it, and before any use.
	Build string
	// offered is the catalog that this replica brings, and edition the one that all replicas use.
	offered *catalog.Catalog
	edition atomic.Pointer[edition]
	choice  atomic.Pointer[choice]

	// reporting counts the reports that are being assessed.
	reporting atomic.Int32

	replica     uuid.UUID
	beatsAsLast int
}

// New returns a service that tells the observers, in their order, of each change. It judges by the
// database's active catalog, and by the offered one if there is none.
func New(data *store.Store, offered *catalog.Catalog, observers ...Observer) *Service {
	s := &Service{store: data, observers: observers, Budget: fair.NewBudget(), Soak: monitor.DefaultSoak, Build: thisBuild(), offered: offered, replica: uuid.New()}
	s.edition.Store(&edition{catalog: offered, judges: true})
	return s
}

// assess judges a locked cluster anew, by its stored inventory if inv is nil.
func (s *Service) assess(ctx context.Context, tx store.Org, cluster *fleet.Cluster, inv *inventory.Inventory, at time.Time) error {
	totals := fleet.Totals{}
	if err := s.assessInto(ctx, tx, cluster, inv, at, totals); err != nil {
		return err
	}
	return tx.AddTotals(ctx, totals)
}

// assessInto leaves the fleet's totals unwritten: it may take two rounds, and writing them twice could deadlock.
func (s *Service) assessInto(ctx context.Context, tx store.Org, cluster *fleet.Cluster, inv *inventory.Inventory, at time.Time, totals fleet.Totals) (err error) {
	// This comes before all reads, so that a request which is committed later stays for the next round.
	if _, err = tx.TakeRequests(ctx, cluster.ID); err != nil || cluster.ArchivedAt != nil {
		return err
	}
	change := &fleet.Change{Cluster: cluster, Before: cluster.Standing, At: at.Truncate(time.Microsecond)}
	if cluster.Digest == "" {
		return s.observe(ctx, tx, change)
	}
	active, err := s.active(ctx, tx.Installation())
	if err != nil {
		return err
	}
	if !active.judges {
		return postpone(ctx, tx, cluster)
	}
	change.Rejudged = cluster.Generation != active.generation
	if inv == nil {
		if inv, err = loadInventory(ctx, tx, cluster); err != nil {
			return err
		}
	}
	excusedUntil, err := noteSilence(ctx, tx, cluster, at)
	if err != nil {
		return err
	}
	if err = publish(ctx, tx, cluster, assess.WithUndiscovered(active.catalog, inv)); err != nil {
		return err
	}
	evidence, err := gather(ctx, tx, active.catalog, cluster, inv, at)
	for i := 0; err == nil && i < len(evidence.superseded); i++ {
		err = tx.TrimDelivery(ctx, &evidence.superseded[i])
	}
	if err != nil {
		return err
	}
	judged, err := judge(ctx, tx, change, &evidence)
	if err != nil {
		return fmt.Errorf("assess cluster %s: %w", cluster.ID, err)
	}
	if err := tx.SaveSurvey(ctx, cluster, judged.Survey.Record()); err != nil {
		return err
	}
	if err := tx.SaveComponents(ctx, cluster, judged.Components, judged.Libraries); err != nil {
		return err
	}
	if err := evidence.saveImages(ctx, tx, cluster, judged.Survey); err != nil {
		return err
	}
	cluster.Generation, cluster.GitVersion, cluster.Provider = active.generation, inv.Server.GitVersion, judged.Provider
	cluster.Checklist, cluster.OldestKubelet = judged.Checklist, judged.Survey.OldestKubelet()
	cluster.ExpiresAt, cluster.RecountAt, cluster.ShelvedAt = nil, nil, nil
	cluster.Expire(judged.Expires)
	cluster.Expire(judged.Waived.Expires)
	cluster.Expire(evidence.forgets)
	cluster.Expire(excusedUntil)
	if err := s.follow(ctx, tx, change, &evidence, judged); err != nil {
		return err
	}
	if err := s.save(ctx, tx, change, change.Groups(judged.Causes), totals); err != nil || !evidence.record.Differs(evidence.Setbacks) {
		return err
	}
	// Health is read by what an assessment found, so it takes another to make findings of new regressions.
	return s.assessInto(ctx, tx, cluster, inv, at, totals)
}

// postpone saves what is new about a cluster, and leaves its assessment to the sweep or the next reader.
func postpone(ctx context.Context, tx store.Org, cluster *fleet.Cluster) error {
	if err := tx.SaveStanding(ctx, cluster); err != nil {
		return err
	}
	return tx.RequestAssessment(ctx, cluster.ID)
}

// noteSilence returns until when a silent agent is excused, if it is.
func noteSilence(ctx context.Context, tx store.Org, cluster *fleet.Cluster, at time.Time) (excusedUntil time.Time, err error) {
	var upSince time.Time
	if cluster.Overdue(at) {
		upSince, err = tx.Installation().UpSince(ctx, at)
	}
	return cluster.NoteSilence(upSince, at), err
}

// judge judges a cluster as a scan would, with its stored findings and waivers, and fills in the change.
func judge(ctx context.Context, tx store.Org, change *fleet.Change, e *evidence) (_ *answer.Judgement, err error) {
	cluster := change.Cluster
	stored := fleet.Stored{Load: func(ids []uuid.UUID) ([]*fleet.Finding, error) { return tx.FindingsByID(ctx, ids) }}
	if stored.Open, err = tx.OpenRecords(ctx, cluster); err != nil {
		return nil, err
	}
	if stored.Shelved, err = tx.Shelved(ctx, cluster); err != nil {
		return nil, err
	}
	waivers, matches, err := tx.WaiversInForce(ctx, cluster, change.At)
	if err != nil {
		return nil, err
	}
	judged, err := answer.Judge(e.Input, waiver.For(waivers, cluster.Name, cluster.Labels), func(result *assess.Result) error {
		return change.Recall(result, stored)
	})
	if err != nil {
		return nil, err
	}
	if err := tx.SaveWaiverUses(ctx, cluster.ID, matches, judged.Waived.Uses); err != nil {
		return nil, err
	}
	return judged, change.Settle(judged, stored, e.owners)
}

// save writes a change, and adds to totals what it does to the fleet's.
func (s *Service) save(ctx context.Context, tx store.Org, change *fleet.Change, groups []*fleet.Group, totals fleet.Totals) error {
	if err := tx.SaveFindings(ctx, change); err != nil {
		return err
	}
	added, err := tx.SaveGroups(ctx, change, groups)
	if err != nil {
		return err
	}
	totals.Add(added)
	change.Cluster.OpenFindings = len(change.Open)
	if err := tx.SaveStanding(ctx, change.Cluster); err != nil {
		return err
	}
	if err := tx.SaveGaps(ctx, change.Cluster); err != nil {
		return err
	}
	return s.observe(ctx, tx, change)
}

func (s *Service) observe(ctx context.Context, tx store.Org, change *fleet.Change) error {
	for _, observe := range s.observers {
		if err := observe(ctx, tx, change); err != nil {
			return err
		}
	}
	return nil
}

// locked runs do in a transaction that has a cluster to itself, and the memory to assess it.
func (s *Service) locked(ctx context.Context, id uuid.UUID, do func(tx store.Org, cluster *fleet.Cluster) error) error {
	org, size, err := s.store.OrgOf(ctx, id)
	if err != nil {
		return err
	}
	return s.Budget.Run(ctx, org.ID, size, func(ctx context.Context) error { return lockedLightly(ctx, org, id, do) })
}

// lockedLightly is locked for work that loads neither the inventory nor the findings.
func lockedLightly(ctx context.Context, org store.Org, id uuid.UUID, do func(tx store.Org, cluster *fleet.Cluster) error) error {
	return org.Tx(ctx, func(tx store.Org) error {
		cluster, err := tx.LockCluster(ctx, id)
		if err != nil {
			return err
		}
		return do(tx, cluster)
	})
}

// assessSoon is assess inside lockedLightly. A large cluster is postponed, and then assessed
// once for all that came meanwhile.
func (s *Service) assessSoon(ctx context.Context, tx store.Org, cluster *fleet.Cluster, at time.Time) error {
	size, err := tx.ClusterSize(ctx, cluster.ID)
	if err != nil {
		return err
	}
	if size <= fair.SmallBytes {
		return s.assess(ctx, tx, cluster, nil, at)
	}
	return postpone(ctx, tx, cluster)
}
