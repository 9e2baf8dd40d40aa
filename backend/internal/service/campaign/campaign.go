// Package campaign follows a fleet's move to one version: which wave each cluster is in, what
// became of each blocker, and whether the dates will hold. It does no I/O.
package campaign

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/labels"

	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/etag"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/fleet"
)

// Campaign is a target version, and the waves in which clusters are made ready for it.
type Campaign struct {
	ID        uuid.UUID  `json:"id"`
	Name      string     `json:"name"`
	Target    kube.Minor `json:"target"`
	Sample    bool       `json:"sample"`
	StartedAt time.Time  `json:"startedAt"`
	Waves     []Wave     `json:"-"`
}

// Reaches keeps the sample's campaign from real clusters. A real campaign can be tried on the sample.
func (c *Campaign) Reaches(cluster *fleet.Cluster) bool { return !c.Sample || cluster.Sample }

// Wave is the clusters that match a selector and no earlier wave's.
type Wave struct {
	ID       uuid.UUID `json:"id"       required:"false" doc:"Send it back with an edit, so that the wave keeps its history."`
	Name     string    `json:"name"     minLength:"1" maxLength:"100"`
	Selector string    `json:"selector" required:"false" maxLength:"1000" doc:"A label selector such as env=prod or env in (dev,staging). Empty takes every cluster that is left."`
	Due      string    `json:"due"      format:"date" doc:"The last day, in UTC, for the wave's clusters to be ready."`
}

// HasWave is false for a wave that has been removed.
func (c *Campaign) HasWave(id uuid.UUID) bool {
	return slices.ContainsFunc(c.Waves, func(wave Wave) bool { return wave.ID == id })
}

// CheckWave refuses a wave that the campaign lacks, whose empty lists would read as good news. uuid.Nil stands for all.
func (c *Campaign) CheckWave(id uuid.UUID) error {
	if id != uuid.Nil && !c.HasWave(id) {
		return fault.NotFound.New("the campaign has no such wave")
	}
	return nil
}

// ETag changes with each edit of the campaign.
func (c *Campaign) ETag() string { return etag.Of(c.Name, c.Waves) }

// With returns a copy that has another name and other waves.
func (c Campaign) With(name string, waves []Wave) *Campaign {
	c.Name, c.Waves = name, waves
	return &c
}

// Prepare tidies what a person typed, gives new waves an id, and names the first thing that is wrong.
func (c *Campaign) Prepare() error {
	switch c.Name = strings.TrimSpace(c.Name); {
	case c.Name == "":
		return fault.Invalid.New("a campaign needs a name")
	case c.Target == 0:
		return fault.Invalid.New("a campaign needs a target version, such as 1.36")
	case len(c.Waves) == 0:
		return fault.Invalid.New("a campaign needs at least one wave")
	}
	ids := map[uuid.UUID]bool{uuid.Nil: true}
	for i := range c.Waves {
		wave := &c.Waves[i]
		if ids[wave.ID] {
			wave.ID = uuid.New()
		}
		ids[wave.ID] = true
		if wave.Name, wave.Selector = strings.TrimSpace(wave.Name), strings.TrimSpace(wave.Selector); wave.Name == "" {
			return fault.Invalid.New("wave %d needs a name", i+1)
		}
		if _, err := time.Parse(time.DateOnly, wave.Due); err != nil {
			return fault.Invalid.New("wave %q: due %q is not a date such as 2027-03-31", wave.Name, wave.Due)
		}
		if _, err := fleet.ParseSelector(wave.Selector); err != nil {
			return fault.Invalid.New("wave %q: %w", wave.Name, err)
		}
	}
	return nil
}

// Place is a cluster's wave and its position among the waves. The ID is nil for a cluster that has none.
type Place struct {
	ID    uuid.UUID
	Index int
}

// Sorter returns a function that finds a cluster's wave.
func (c *Campaign) Sorter() func(*fleet.Cluster) Place {
	selectors := make([]labels.Selector, len(c.Waves))
	for i, wave := range c.Waves {
		selectors[i], _ = fleet.ParseSelector(wave.Selector)
	}
	return func(cluster *fleet.Cluster) Place {
		for i, selector := range selectors {
			if c.Reaches(cluster) && selector.Matches(labels.Set(cluster.Labels)) {
				return Place{c.Waves[i].ID, i}
			}
		}
		return Place{}
	}
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }
