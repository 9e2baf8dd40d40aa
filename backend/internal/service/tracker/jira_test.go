package tracker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/backend/internal/service/tracker"
	"headway/backend/trackertest"
)

func TestJiraFieldsAndEpic(t *testing.T) {
	for kind, epicField := range map[string]string{"jira-cloud": "parent", "jira-datacenter": "customfield_4"} {
		s := newSuite(t, kind)
		s.to.IssueType, s.to.Parent = "change", trackertest.Epic
		for problem, values := range map[string]map[string]string{
			"Cost centre (customfield_1)":          nil,
			`"HR" is not one of: Retail, Platform`: {"Cost centre": "HR"},
			`no field "Colour"`:                    {"Colour": "red"},
			`"many" is not a number`:               {"Story points": "many"},
			"give labels as the route's own":       {"Labels": "upgrade"},
			"ids customfield_11, customfield_12":   {"Team": "core"},
			"Headway fills this in":                {"description": "Ours"},
		} {
			s.to.Fields = values
			require.ErrorContains(t, s.Check(t.Context(), s.to), problem)
		}
		s.to.Fields = map[string]string{"cost centre": "retail", "customfield_2": "3", "Rollback plan": "None"}
		require.NoError(t, s.Check(t.Context(), s.to))
		s.create(draft("Ours"))
		assert.Subset(t, s.only().Fields, map[string]any{"customfield_1": map[string]any{"id": "501"}, "customfield_2": 3.0})
		assert.Contains(t, s.only().Fields, epicField)
		assert.Equal(t, "2027-03-01", s.only().Due)

		s.to.Parent = "PLAT-404"
		assert.ErrorContains(t, s.Check(t.Context(), s.to), "epic PLAT-404")
	}
}

func TestJiraFieldsGoInTheFormOfTheirType(t *testing.T) {
	for _, kind := range []string{"jira-cloud", "jira-datacenter"} {
		s := newSuite(t, kind)
		for problem, values := range map[string]map[string]string{
			`"Sprint 12" is not an id`:       {"Sprint": "Sprint 12"},
			`"HR" is not one of: Operations`: {"Account": "HR"},
			`"Rome" is not one of: Paris`:    {"Region": "Europe > Rome"},
			`"soon" is not a date`:           {"Review": "soon"},
			`"NaN" is not a number`:          {"Story points": "NaN"},
		} {
			s.to.Fields = values
			require.ErrorContains(t, s.Check(t.Context(), s.to), problem)
		}
		s.to.Fields = map[string]string{
			"Sprint": "37", "Account": "ops", "Region": "Europe > Paris", "Window": "2027-03-01T22:00:00+01:00",
			"Review": "2027-03-02", "Tier": "gold", "Components": "web", "Time tracking": "2d",
		}
		s.create(draft("Ours"))
		assert.Subset(t, s.only().Fields, map[string]any{
			"customfield_5": 37.0, "customfield_6": 61.0, "customfield_8": "2027-03-01T22:00:00.000+0100", "customfield_10": "Gold",
			"customfield_7": map[string]any{"id": "71", "child": map[string]any{"id": "72"}},
		})
	}
}

func TestJiraChoosesTheTransition(t *testing.T) {
	s := newSuite(t, "jira-cloud")
	ref := s.create(draft("Ours"))
	resolution := func(status tracker.Status) string {
		s.server.SetOpen(1, true)
		require.NoError(t, s.Move(t.Context(), s.to, s.get(ref), status))
		return s.only().Resolution
	}
	assert.Equal(t, "Done", resolution(tracker.Completed))
	assert.Equal(t, "Won't Do", resolution(tracker.NotPlanned))
	s.to.CloseTransition = "dropped"
	assert.Equal(t, "Won't Do", resolution(tracker.Completed))
	s.to.ReopenTransition = "Back"
	assert.ErrorContains(t, s.Move(t.Context(), s.to, s.get(ref), tracker.Reopened), "Jira offers Archive, Reopen")
}
