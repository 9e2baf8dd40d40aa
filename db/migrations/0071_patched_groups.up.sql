-- The minors in which a group's severity may depend on the patch. Too many do no harm.
ALTER TABLE finding_groups ADD patched_minors smallint[];
UPDATE finding_groups SET patched_minors = ARRAY(SELECT generate_series(1, 62)) WHERE regression IS NOT NULL;

-- These find the few groups by which the stored sums have to be corrected.
CREATE INDEX finding_groups_patched ON finding_groups USING gin (patched_minors) WITH (gin_pending_list_limit = 512) WHERE patched_minors IS NOT NULL;
CREATE INDEX finding_groups_blocking_by_patch ON finding_groups (org_id) WHERE regression IS NOT NULL AND (blocker <> 0 OR regression ->> 'severity' = 'blocker');
CREATE INDEX finding_groups_waived ON finding_groups (cluster_id, org_id) WHERE waived;

-- A correction asks whether a cluster has another group of the same rule.
DROP INDEX finding_groups_with_findings;
CREATE INDEX finding_groups_with_findings ON finding_groups (cluster_id, owner, (left(rule, 100))) WHERE findings > 0;
