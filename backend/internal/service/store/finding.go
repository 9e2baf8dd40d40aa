package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/fleet"
)

var selectFinding = new(findingRow).columns().list("f.")

// findingRow reads and writes findings through pointers to plain types, which pgx handles without reflection.
type findingRow struct {
	fleet.Finding
	waiver, targetAdvice, conversion, otherSubjects, regression []byte
	scopes                                                      []string
}

func (r *findingRow) columns() columns {
	f := &r.Finding
	return severityColumns(&f.Severities).with(columns{
		"id": (*[16]byte)(&f.ID), "cluster_id": (*[16]byte)(&f.ClusterID), "group_key": &f.GroupKey, "fingerprint": &f.Fingerprint,
		"first_seen": &f.FirstSeen, "closed_at": &f.ClosedAt, "regressions": &f.Regressions, "visible": &f.Visible,
		"outcome": (*string)(&f.Outcome), "waiver": &r.waiver, "owner": &f.Owner, "tagged_owner": &f.TaggedOwner,
		"assigned_owner": &f.AssignedOwner, "key": &f.Key, "rule": (*string)(&f.Rule), "api_version": &f.APIVersion, "kind": &f.Kind,
		"namespace": &f.Namespace, "name": &f.Name, "file": &f.File, "line": &f.Line, "writer": &f.Writer, "cause_key": &f.CauseKey,
		"cause_kind": (*string)(&f.Cause.Kind), "cause_name": &f.Cause.Name, "cause_version": &f.Cause.Version, "summary": &f.Summary,
		"evidence": &f.Evidence, "reason": &f.Reason, "mark": &f.Mark, "reference": &f.Reference, "replacement": &f.Advice.Replacement,
		"fix": &f.Advice.Fix, "commands": &f.Advice.Commands, "automatic": &f.Advice.Automatic, "target_advice": &r.targetAdvice,
		"scopes": &r.scopes, "window_from": (*int)(&f.Window.From), "window_to": (*int)(&f.Window.To), "fails": set(&f.Effect.Fails),
		"may_fail": set(&f.Effect.MayFail), "warns": set(&f.Effect.Warns), "notes": set(&f.Effect.Notes), "unapplied": &f.Effect.Unapplied,
		"rejudged": &f.Rejudged, "reason_code": (*string)(&f.ReasonCode), "conversion": &r.conversion,
		"earlier_keys": &f.EarlierKeys, "other_subjects": &r.otherSubjects, "regression": &r.regression,
	})
}

func severityColumns(s *assess.Severities) columns {
	return columns{"blocker": set(&s.Blocker), "broken": set(&s.Broken), "warning": set(&s.Warning), "info": set(&s.Info)}
}

func set(s *kube.Set) *int64 { return (*int64)(s) }

// finding returns a copy of what was scanned.
func (r *findingRow) finding() (*fleet.Finding, error) {
	f := r.Finding
	for _, scope := range r.scopes {
		f.Scopes = append(f.Scopes, assess.Scope(scope))
	}
	return &f, cmp.Or(decodeNullable(r.waiver, &f.Waiver), decodeNullable(r.conversion, &f.Advice.Conversion),
		decodeNullable(r.targetAdvice, &f.TargetAdvice), decodeNullable(r.otherSubjects, &f.OtherSubjects), decodeNullable(r.regression, &f.PatchFault))
}

func decodeNullable(column []byte, into any) error {
	if column == nil {
		return nil
	}
	return json.Unmarshal(column, into)
}

func (r *findingRow) hold(f *fleet.Finding) (err error) {
	*r = findingRow{Finding: *f, scopes: r.scopes[:0]}
	for _, scope := range f.Scopes {
		r.scopes = append(r.scopes, string(scope))
	}
	if f.Waiver != nil {
		r.waiver, err = json.Marshal(f.Waiver)
	}
	if err == nil && f.Advice.Conversion != nil {
		r.conversion, err = json.Marshal(f.Advice.Conversion)
	}
	if err == nil && len(f.TargetAdvice) > 0 {
		r.targetAdvice, err = json.Marshal(f.TargetAdvice)
	}
	if err == nil && len(f.OtherSubjects) > 0 {
		r.otherSubjects, err = json.Marshal(f.OtherSubjects)
	}
	if err == nil {
		r.regression, err = encodePatchFault(f.PatchFault)
	}
	return err
}

// eachFinding runs a query for selectFinding or some of its columns, and for the extra ones.
func (o Org) eachFinding(ctx context.Context, query string, args []any, extra columns, visit func(*fleet.Finding) error) error {
	var row findingRow
	return o.stream(ctx, query, args, row.columns().with(extra), func() error {
		f, err := row.finding()
		if err != nil {
			return fmt.Errorf("read finding %s: %w", row.ID, err)
		}
		return visit(f)
	})
}

// always makes a visit that cannot fail fit eachFinding.
func always(visit func(*fleet.Finding)) func(*fleet.Finding) error {
	return func(f *fleet.Finding) error {
		visit(f)
		return nil
	}
}

// FindingsByID returns those of the findings that exist, open or closed.
func (o Org) FindingsByID(ctx context.Context, ids []uuid.UUID) ([]*fleet.Finding, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return o.findingsWhere(ctx, "id = ANY($2)", ids)
}

// shelved is the condition that finding f was open when cluster c was last archived.
const shelved = "f.outcome = '" + string(fleet.Archived) + "' AND f.closed_at >= c.shelved_at"

// Shelved returns the findings that archiving closed, until the cluster has been assessed again.
func (o Org) Shelved(ctx context.Context, cluster *fleet.Cluster) ([]*fleet.Finding, error) {
	if cluster.ShelvedAt == nil {
		return nil, nil
	}
	return o.findingsWhere(ctx, "cluster_id = $2 AND EXISTS (SELECT FROM clusters c WHERE c.id = $2 AND "+shelved+")", cluster.ID)
}

func (o Org) findingsWhere(ctx context.Context, condition string, arg any) ([]*fleet.Finding, error) {
	return o.findings(ctx, "SELECT "+selectFinding+" FROM findings f WHERE org_id = $1 AND "+condition, o.ID, arg)
}

func (o Org) findings(ctx context.Context, query string, args ...any) (findings []*fleet.Finding, err error) {
	err = o.eachFinding(ctx, query, args, nil, always(func(f *fleet.Finding) { findings = append(findings, f) }))
	return findings, err
}

// Finding returns one finding, open or closed.
func (o Org) Finding(ctx context.Context, id uuid.UUID) (*fleet.Finding, error) {
	finding, err := first(o.FindingsByID(ctx, []uuid.UUID{id}))
	return finding, explain(err, "finding")
}

// OpenRecords returns a record of each open finding of a cluster, by key.
func (o Org) OpenRecords(ctx context.Context, cluster *fleet.Cluster) (map[string]fleet.Record, error) {
	records := make(map[string]fleet.Record, cluster.OpenFindings)
	var key string
	var r fleet.Record
	into := columns{"key": &key, "fingerprint": &r.Fingerprint, "first_seen": &r.FirstSeen, "regressions": &r.Regressions, "assigned_owner": &r.AssignedOwner}
	return records, o.stream(ctx, "SELECT "+into.list("")+" FROM findings WHERE org_id = $1 AND cluster_id = $2 AND closed_at IS NULL",
		params{o.ID, cluster.ID}, into, func() error {
			records[key] = r
			return nil
		})
}

// SaveFindings writes the findings that a change touched, and their events.
func (o Org) SaveFindings(ctx context.Context, change *fleet.Change) error {
	findings := slices.Concat(change.Opened, change.Regressed, change.Closed)
	for _, revision := range change.Revised {
		findings = append(findings, revision.After)
	}
	if len(findings) == 0 {
		return nil
	}
	// An update would write each row anew as well, and could not use COPY.
	if change.Before.Running != 0 {
		ids := make([]uuid.UUID, len(findings))
		for i, f := range findings {
			ids[i] = f.ID
		}
		if _, err := o.exec(ctx, "DELETE FROM findings WHERE org_id = $1 AND id = ANY($2)", o.ID, ids); err != nil {
			return err
		}
	}
	var row findingRow
	var waived bool
	from := row.columns().with(columns{"org_id": [16]byte(o.ID), "waived": &waived})
	err := o.copyRows(ctx, change.Cluster.OrgID, "findings", from, len(findings), func(i int) error {
		waived = findings[i].Waiver != nil
		return row.hold(findings[i])
	})
	if err == nil {
		err = o.saveClosings(ctx, change)
	}
	if err != nil {
		return err
	}
	var e fleet.Event
	events := change.Events()
	from = columns{"finding_id": (*[16]byte)(&e.FindingID), "at": &e.At, "kind": &e.Kind, "detail": &e.Detail}
	return o.copyRows(ctx, change.Cluster.OrgID, "finding_events", from, len(events), func(i int) error {
		e = events[i]
		return nil
	})
}
