package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"

	"headway/agent/inventory"
	"headway/backend/internal/judge/markup"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/store"
)

// Receive takes a report as an agent sends it. It says whether that came from a hub, whose spokes may now be due.
func (s *Service) Receive(ctx context.Context, id uuid.UUID, body io.Reader, at time.Time) (hub bool, err error) {
	u := newUpload()
	defer u.release()
	report, packed, err := u.report(body)
	if err != nil {
		return false, err
	}
	inv, err := s.take(ctx, id, report, packed, at)
	return inv != nil && slices.ContainsFunc(inv.Sources, func(source inventory.Source) bool { return source.Destination != "" }), err
}

// Report takes a cluster's report, received at a time. Once it returns nil, the report is
// committed, or it was late or repeated and changed nothing.
func (s *Service) Report(ctx context.Context, id uuid.UUID, report *inventory.Report, at time.Time) error {
	_, err := s.take(ctx, id, report, nil, at)
	return err
}

// take returns the report's inventory, if it had to be decoded. packed is the report ready for storage, or nil.
func (s *Service) take(ctx context.Context, id uuid.UUID, report *inventory.Report, packed []byte, at time.Time) (inv *inventory.Inventory, err error) {
	if report.Failure != "" {
		s.noteFailure(ctx, id, report, report.Failure, at)
		return nil, nil
	}
	if err := validate(report); err != nil {
		return nil, err
	}
	health, err := readHealth(report.Health)
	if err != nil {
		return nil, err
	}
	at = at.Truncate(time.Microsecond)
	done, superseded, err := s.noteUnchanged(ctx, id, report, health.mark, at)
	if done || err != nil {
		return nil, err
	}
	s.reporting.Add(1)
	defer s.reporting.Add(-1)
	// Judging the old inventory first tells what a new catalog changes from what the report does.
	// If that fails, the report may be the cure.
	if superseded {
		_ = s.refresh(ctx, id, at)
	}
	if report.Inventory != nil {
		if inv, err = open(report); err != nil {
			return nil, err
		}
		if packed == nil {
			packed = pack(report.Inventory)
		}
	}
	stored := false
	err = s.locked(ctx, id, func(tx store.Org, cluster *fleet.Cluster) error {
		if cluster.ArchivedAt != nil {
			return fault.Forbidden.New("cluster %q is archived", cluster.Name)
		}
		contact, news, err := s.accept(&cluster.Contact, report, at)
		if contact == nil {
			return err
		}
		if err := s.noteBreak(ctx, tx, cluster, contact, inv, at); err != nil {
			return err
		}
		if contact.HealthMark = health.mark; health.mark != cluster.HealthMark {
			if err := tx.SaveReportedHealth(ctx, cluster, health.encoded); err != nil {
				return err
			}
		}
		if contact.Digest != cluster.Digest {
			if err := tx.SaveInventory(ctx, cluster, packed, len(report.Inventory)); err != nil {
				return err
			}
		}
		called, err := s.addReportedCalls(ctx, tx, cluster, report.Calls, at)
		if err != nil {
			return err
		}
		news = news || called || cluster.Silent || cluster.Failure != ""
		if cluster.Contact, stored = *contact, true; news {
			return s.assess(ctx, tx, cluster, inv, at)
		}
		return s.look(ctx, tx, cluster, at)
	})
	if stored && err == nil {
		s.store.Outage.Stored(id)
	}
	return inv, err
}

// noteUnchanged settles most reports with one read and one write, and decodes no inventory.
// For the others it reports whether another generation than the active one last judged the cluster.
func (s *Service) noteUnchanged(ctx context.Context, id uuid.UUID, report *inventory.Report, healthMark int64, at time.Time) (done, superseded bool, err error) {
	last, err := s.store.Contact(ctx, id)
	if err != nil {
		return false, false, err
	}
	after, news, err := s.accept(&last.Contact, report, at)
	if after == nil {
		return true, last.Superseded, err
	}
	sameHealth := healthMark == last.HealthMark && last.Unheard(after) == 0 && (last.LookAt == nil || after.CollectedAt.Before(*last.LookAt))
	if !news && sameHealth && len(report.Calls) == 0 && !last.Silent && !s.store.Outage.Has(id) {
		done, err = s.store.ReplaceContact(ctx, id, &last.Contact, after)
	}
	return done, last.Superseded, err
}

// accept returns the contact after a report, or nil if the report is refused, late or repeated.
// news is set if it calls for an assessment.
func (s *Service) accept(before *fleet.Contact, report *inventory.Report, at time.Time) (after *fleet.Contact, news bool, err error) {
	if after, err = before.Accept(report, at); after == nil {
		return nil, false, err
	}
	news = after.Digest != before.Digest
	if news && report.Inventory == nil {
		return nil, false, fault.Stale.New("the server holds another inventory: send the report whole")
	}
	news = news || after.Doubtful || before.Doubtful
	// Counts from an earlier time would make the next ones look like new calls.
	if report.Counters == nil || !after.InOrder() {
		return after, news, nil
	}
	history, err := countHistoryOf(before)
	if err != nil {
		return nil, false, err
	}
	counted := history.Record(s.Catalog(), cleanCounters(report.Counters), *after.CollectedAt)
	if after.CountHistory, err = json.Marshal(&history, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, false, err
	}
	return after, news || counted, nil
}

// cleanCounters leaves out what no API server counts, and Postgres would not take.
func cleanCounters(counters *inventory.Counters) *inventory.Counters {
	return &inventory.Counters{Started: counters.Started, Requests: slices.DeleteFunc(slices.Clone(counters.Requests), func(r inventory.RequestCount) bool {
		return strings.ContainsRune(r.APIVersion, 0) || strings.ContainsRune(r.Resource, 0) || strings.ContainsRune(string(r.Access), 0)
	})}
}

const (
	// HeadBytes is how much of a report's start says whose it is, and from when.
	HeadBytes = 4 << 10
	maxCause  = 500
)

// Refused notes that a cluster's report, which arrived at a time, was not taken. head is the start of its body.
// The cluster is not ready until a good report comes.
func (s *Service) Refused(ctx context.Context, id uuid.UUID, head []byte, refusal error, at time.Time) {
	if errors.Is(refusal, fleet.ErrOtherCluster) {
		return
	}
	cause := cmp.Or(s.noteUnwritable(refusal), "Headway could not store it, and its log says why")
	if known, worded := errors.AsType[*fault.Error](refusal); worded {
		cause = known.Message
	}
	s.noteFailure(ctx, id, readHead(head), cause, at)
}

func (s *Service) noteFailure(ctx context.Context, id uuid.UUID, report *inventory.Report, cause string, at time.Time) {
	failure := fleet.Failure{Cause: markup.Clip(storable(cause), maxCause), ClusterUID: storable(report.ClusterUID), At: at.Truncate(time.Microsecond)}
	if !report.CollectedAt.IsZero() {
		failure.Stamp = new(report.CollectedAt.Truncate(time.Microsecond))
	}
	failure.ByAgent = report.Failure != ""
	if s.saveFailure(context.WithoutCancel(ctx), id, failure) != nil {
		s.store.Outage.Keep(id, failure)
	}
}

// readHead returns the fields that can be read before a report breaks off.
func readHead(head []byte) *inventory.Report {
	var text io.Reader = bytes.NewReader(head)
	if unzipper, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		text = io.LimitReader(unzipper, HeadBytes)
	}
	var report inventory.Report
	_ = json.UnmarshalDecode(jsontext.NewDecoder(text, lenient), &report)
	return &report
}

// storable puts U+FFFD in place of what Postgres does not take.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}
