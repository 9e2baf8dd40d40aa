-- The index of closed findings' severities now also finds those of a rare API version, and tells which rules there were.
DROP INDEX findings_org_id_blocker_broken_warning_info_idx;
CREATE INDEX findings_closed_by_api ON findings (org_id, left(api_version, 100), left(rule, 100), blocker, broken, warning, info)
    WHERE closed_at IS NOT NULL;
