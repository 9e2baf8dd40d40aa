package store

import (
	"context"

	"github.com/google/uuid"

	"headway/backend/internal/service/fleet"
)

// OwnerSettings returns how the organization names owners.
func (o Org) OwnerSettings(ctx context.Context) (*fleet.OwnerSettings, error) {
	settings, err := rowOf[fleet.OwnerSettings](ctx, o, "SELECT keys, rules, causes FROM owner_settings WHERE org_id = $1", o.ID)
	return &settings, optional(err)
}

// EditOwnerRules changes the keys and the rules, one edit at a time.
func (o Org) EditOwnerRules(ctx context.Context, edit func(*fleet.OwnerSettings) error) error {
	return o.Tx(ctx, func(tx Org) error {
		// The update changes nothing, and locks the row.
		if _, err := tx.exec(ctx, "INSERT INTO owner_settings (org_id) VALUES ($1) ON CONFLICT (org_id) DO UPDATE SET org_id = $1", o.ID); err != nil {
			return err
		}
		settings, err := tx.OwnerSettings(ctx)
		if err != nil {
			return err
		}
		if err := edit(settings); err != nil {
			return err
		}
		_, err = tx.exec(ctx, "UPDATE owner_settings SET keys = $2, rules = coalesce($3::jsonb, '[]') WHERE org_id = $1", o.ID, settings.Keys, settings.Rules)
		return err
	})
}

// OwnerNames returns the owners that have open findings.
func (o Org) OwnerNames(ctx context.Context) ([]string, error) {
	return valuesOf[string](ctx, o, "SELECT DISTINCT name FROM fleet_totals WHERE org_id = $1 AND facet = 'owner' AND findings > 0 ORDER BY name", o.ID)
}

// EachOwnership visits a cluster's open findings, with only what decides their owner.
func (o Org) EachOwnership(ctx context.Context, cluster uuid.UUID, visit func(*fleet.Finding)) error {
	return o.eachFinding(ctx, `SELECT id, namespace, cause_key, cause_kind, cause_name, owner, tagged_owner, assigned_owner, blocker, broken, warning
		FROM findings WHERE org_id = $1 AND cluster_id = $2 AND closed_at IS NULL`, params{o.ID, cluster}, nil, always(visit))
}

// AssignCauses gives an owner to the present and future findings of those of the causes that the
// fleet has, and returns how many these are. No owner undoes that.
func (o Org) AssignCauses(ctx context.Context, keys []string, owner string) (assigned int, err error) {
	err = o.Tx(ctx, func(tx Org) error {
		known, err := valuesOf[string](ctx, tx, `SELECT DISTINCT key FROM unnest($2::text[]) key
			WHERE EXISTS (SELECT FROM finding_groups WHERE org_id = $1 AND cause_key = key)`, o.ID, keys)
		if assigned = len(known); err != nil {
			return err
		}
		owners := map[string]string{}
		for _, key := range known {
			if owner != "" {
				owners[key] = owner
			}
		}
		_, err = tx.exec(ctx, `INSERT INTO owner_settings AS s (org_id, causes) VALUES ($1, $3)
			ON CONFLICT (org_id) DO UPDATE SET causes = s.causes - $2::text[] || excluded.causes`, o.ID, keys, owners)
		if err != nil {
			return err
		}
		return tx.requestWhere(ctx, "c.id IN (SELECT cluster_id FROM finding_groups WHERE org_id = $1 AND cause_key = ANY($2))", known)
	})
	return assigned, err
}

// AssignFindings gives an owner to those of the findings that exist, and returns how many these
// are. No owner undoes that.
func (o Org) AssignFindings(ctx context.Context, ids []uuid.UUID, owner string) (int, error) {
	p := params{o.ID, ids}
	return o.assignEach(ctx, "SELECT DISTINCT cluster_id FROM findings WHERE org_id = $1 AND id = ANY($2)", p, owner,
		func(p *params) conditions { return conditions{"f.id = ANY(" + p.add(ids) + ")"} })
}

// AssignMatching is AssignFindings for the open findings that match a filter.
func (o Org) AssignMatching(ctx context.Context, filter *fleet.Filter, owner string) (int, error) {
	var p params
	where := anyGroup(&p, o.ID, filter)
	return o.assignEach(ctx, "SELECT c.id FROM clusters c WHERE "+where.String(), planned(p), owner,
		func(p *params) conditions {
			return append(matchingFindings(p, filter, "(SELECT name FROM clusters WHERE id = $1)"), "f.closed_at IS NULL")
		})
}

// UnassignFindingsOf undoes the assignments of single findings of some causes.
func (o Org) UnassignFindingsOf(ctx context.Context, causes []string) error {
	_, err := o.assignEach(ctx, `SELECT DISTINCT cluster_id FROM finding_groups g JOIN findings f USING (cluster_id, group_key)
		WHERE g.org_id = $1 AND g.cause_key = ANY($2) AND f.closed_at IS NULL AND f.assigned_owner <> ''`, params{o.ID, causes}, "",
		func(p *params) conditions {
			return conditions{"f.cause_key = ANY(" + p.add(causes) + ")", "f.assigned_owner <> ''"}
		})
	return err
}

// assignEach takes one cluster at a time, so that no report waits for all of a large assignment.
func (o Org) assignEach(ctx context.Context, selectClusters string, args params, owner string, chosen func(*params) conditions) (assigned int, err error) {
	clusters, err := valuesOf[uuid.UUID](ctx, o, selectClusters, args...)
	for i := 0; i < len(clusters) && err == nil; i++ {
		err = o.Tx(ctx, func(tx Org) error {
			if _, err := tx.LockCluster(ctx, clusters[i]); err != nil {
				return err
			}
			p := params{clusters[i], owner, o.ID}
			where := chosen(&p)
			rows, err := tx.exec(ctx, "UPDATE findings f SET assigned_owner = $2 WHERE f.cluster_id = $1 AND f.org_id = $3 AND "+where.String(), p...)
			if assigned += int(rows); err != nil {
				return err
			}
			return tx.RequestAssessment(ctx, clusters[i])
		})
	}
	return assigned, err
}
