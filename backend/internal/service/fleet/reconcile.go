package fleet

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
)

// Record is the few columns of an open finding that tell whether it has changed.
type Record struct {
	Fingerprint   int64
	FirstSeen     time.Time
	Regressions   int32
	AssignedOwner string
}

// Stored is what the database holds of one cluster's findings.
type Stored struct {
	// Open has a record of each open finding, by key.
	Open map[string]Record
	// Shelved are the findings that were open when the cluster was archived, if it has just been restored.
	Shelved []*Finding
	// Load returns those of the findings that are stored, whether open or closed.
	Load func(ids []uuid.UUID) ([]*Finding, error)
}

// Recall lays an assessment over the stored findings. Those that a gap hides stay open, so it adds
// them to the result, where they count and can be waived.
func (c *Change) Recall(result *assess.Result, stored Stored) error {
	if err := c.keepStoredKeys(result.Findings, stored); err != nil {
		return err
	}
	arrived, missing := c.match(result, stored.Open)
	err := c.classify(arrived, missing, result, stored)
	for _, f := range c.Open {
		if !f.Visible {
			result.Findings = append(result.Findings, f.Finding)
		}
	}
	return err
}

// Settle follows Recall. It gives the open findings their waivers and owners, notes those that
// changed, and gives the cluster its new answers.
func (c *Change) Settle(judged *answer.Judgement, stored Stored, owners *OwnerSettings) error {
	var h hasher
	ownerOf := owners.In(c.Cluster).Of
	revised := map[uuid.UUID]*Finding{}
	for _, f := range c.Open {
		f.Owner, f.Waiver = ownerOf(f), judged.Waived.Findings[f.Key]
		f.Severities = gradedWithNext(f.Severities, judged.Running)
		f.seal(&h)
		if record, open := stored.Open[f.Key]; open && record.Fingerprint != f.Fingerprint {
			revised[f.ID] = f
		}
	}
	earlier, err := stored.Load(slices.Collect(maps.Keys(revised)))
	for _, before := range earlier {
		after := revised[before.ID]
		if after.Visible {
			after.Rejudged = before.Rejudged && before.Visible
			if after.Effect != before.Effect {
				after.Rejudged = c.Rejudged
			}
		}
		c.Revised = append(c.Revised, Revision{Before: before, After: after})
	}
	c.Cluster.Running = judged.Running
	c.Cluster.SetGrid(judged.Grid)
	return err
}

// match lays the result over the open findings. It returns those that were not open, and the ids
// of those that are no longer there.
func (c *Change) match(result *assess.Result, open map[string]Record) (arrived map[uuid.UUID]*Finding, missing []uuid.UUID) {
	arrived = map[uuid.UUID]*Finding{}
	present := make(map[string]bool, len(result.Findings))
	// Two findings can have taken the same stored key.
	result.Findings = slices.DeleteFunc(result.Findings, func(f assess.Finding) bool {
		repeated := present[f.Key]
		present[f.Key] = true
		return repeated
	})
	findings := make([]Finding, len(result.Findings))
	c.Open = make([]*Finding, 0, len(findings))
	for i := range findings {
		f := &findings[i]
		f.Finding, f.ID, f.ClusterID = result.Findings[i], FindingID(c.Cluster.ID, result.Findings[i].Key), c.Cluster.ID
		// The findings of one cause mostly come together.
		if i > 0 && f.Cause == findings[i-1].Cause {
			f.CauseKey = findings[i-1].CauseKey
		} else {
			f.CauseKey = f.Cause.Key()
		}
		f.TaggedOwner, f.Visible = OwnerName(f.Owner), true
		if record, found := open[f.Key]; found {
			f.FirstSeen, f.Regressions, f.AssignedOwner = record.FirstSeen, record.Regressions, record.AssignedOwner
		} else {
			f.FirstSeen, arrived[f.ID] = c.At, f
		}
		c.Open = append(c.Open, f)
	}
	for key := range open {
		if !present[key] {
			missing = append(missing, FindingID(c.Cluster.ID, key))
		}
	}
	return arrived, missing
}

// classify tells regressions from new findings, and closes those of the missing that would have been seen.
func (c *Change) classify(arrived map[uuid.UUID]*Finding, missing []uuid.UUID, result *assess.Result, stored Stored) error {
	var known []*Finding
	if c.Before.Running != 0 {
		var err error
		if known, err = stored.Load(slices.AppendSeq(missing, maps.Keys(arrived))); err != nil {
			return err
		}
	}
	for _, shelved := range stored.Shelved {
		if arrived[shelved.ID] == nil && result.Outcome(&shelved.Finding) == assess.NotVisible {
			shelved.ClosedAt, shelved.Outcome = nil, ""
			c.hide(shelved, result)
			c.Opened = append(c.Opened, shelved)
		}
	}
	for _, earlier := range known {
		if f := arrived[earlier.ID]; f != nil {
			f.FirstSeen, f.Regressions, f.AssignedOwner = earlier.FirstSeen, earlier.Regressions, earlier.AssignedOwner
			if earlier.Outcome != Archived && earlier.Outcome != Withdrawn {
				f.Regressions++
				c.Regressed = append(c.Regressed, f)
				delete(arrived, f.ID)
			}
			continue
		}
		switch outcome := result.Outcome(&earlier.Finding); {
		case outcome == assess.NotVisible:
			c.hide(earlier, result)
		case c.unsupported(earlier), result.AccountsFor(&earlier.Finding):
			c.Close(earlier, Withdrawn)
		default:
			c.Close(earlier, outcome)
		}
	}
	for _, f := range c.Open {
		if arrived[f.ID] != nil {
			c.Opened = append(c.Opened, f)
		}
	}
	return nil
}

// unsupported reports whether a finding that is missing has never been seen by today's catalog and rules.
func (c *Change) unsupported(f *Finding) bool { return c.Rejudged || f.Rejudged && !f.Visible }

// hide keeps a finding open that a gap may be hiding.
func (c *Change) hide(f *Finding, result *assess.Result) {
	f.Rejudged = c.unsupported(f)
	f.Visible, f.Severities = false, f.Effect.Grade(result.Running)
	c.Open = append(c.Open, f)
}

// Close closes a finding, which otherwise stays as it last stood.
func (c *Change) Close(f *Finding, outcome assess.Outcome) {
	f.ClosedAt, f.Outcome = &c.At, outcome
	c.Closed = append(c.Closed, f)
}

// keepStoredKeys gives a finding the earlier key that it is stored under, if any, so that it keeps
// its id, its history, its waiver and its owner.
func (c *Change) keepStoredKeys(findings []assess.Finding, stored Stored) error {
	isOpen := func(key string) bool { _, open := stored.Open[key]; return open }
	var ids []uuid.UUID
	unplaced := map[string]*assess.Finding{}
	for i := range findings {
		f := &findings[i]
		if len(f.EarlierKeys) == 0 || isOpen(f.Key) {
			continue
		}
		if i := slices.IndexFunc(f.EarlierKeys, isOpen); i >= 0 {
			f.Key = f.EarlierKeys[i]
			continue
		}
		for _, key := range append([]string{f.Key}, f.EarlierKeys...) {
			unplaced[key], ids = f, append(ids, FindingID(c.Cluster.ID, key))
		}
	}
	if len(ids) == 0 || c.Before.Running == 0 {
		return nil
	}
	closed, err := stored.Load(ids)
	// Of several, the one that was first seen last is the one that people know.
	slices.SortFunc(closed, func(a, b *Finding) int { return a.FirstSeen.Compare(b.FirstSeen) })
	for _, earlier := range closed {
		unplaced[earlier.Key].Key = earlier.Key
	}
	return err
}
