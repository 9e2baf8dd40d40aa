package api_test

import (
	"fmt"
	"maps"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/campaign"
	"headway/backend/internal/service/roster"
)

func (w *world) plan() object {
	return object{"name": "Move to 1.25", "target": "1.25", "waves": []object{
		{"name": "Early", "selector": "env in (dev,staging)", "due": w.date(30)},
		{"name": "Late", "selector": "env=prod", "due": w.date(60)},
	}}
}

func (w *world) start() string { return w.Admin.Post("/campaigns", w.plan()).Status(201).Field("id") }

func TestCampaignProjectsItsFinishOnceThereIsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	dev, prod := w.blocked("dev", "dev", 10), w.blocked("prod", "prod", 30)
	id := w.start()
	fix := func(s *site, n int) {
		s.releases["shop"].old -= n
		s.releases["shop"].good += n
		s.report()
	}
	w.pass(6 * day)
	fix(dev, 5)
	view := w.overview(id)
	assert.Equal(t, [3]any{campaign.Started, "", 12}, [3]any{view.Status, view.Projected, view.Blockers.Percent})

	w.pass(4 * day)
	view = w.overview(id)
	assert.Equal(t, [2]any{campaign.OnTrack, w.date(10)}, [2]any{view.Waves[0].Status, view.Waves[0].Projected})
	assert.Equal(t, [2]any{campaign.AtRisk, w.date(70)}, [2]any{view.Status, view.Projected})
	due, err := w.Org.FirstDue(t.Context(), chartKey("shop"), "payments")
	require.NoError(t, err)
	assert.Equal(t, [2]string{"Early", w.date(20)}, [2]string{due.Wave, due.Due})

	w.pass(21 * day)
	assert.Equal(t, campaign.Overdue, w.overview(id).Status)
	fix(dev, 5)
	due, err = w.Org.FirstDue(t.Context(), chartKey("shop"), "payments")
	require.NoError(t, err)
	assert.Equal(t, "Late", due.Wave)

	fix(prod, 30)
	w.add("never-reported", object{"env": "prod"})
	view = w.overview(id)
	assert.Equal(t, [2]any{campaign.Unknown, 99}, [2]any{view.Status, view.Blockers.Percent})
	w.Admin.Delete("/clusters/never-reported").Status(204)
	view = w.overview(id)
	assert.Equal(t, [2]any{campaign.Ready, 100}, [2]any{view.Status, view.Blockers.Percent})
	assert.Contains(t, w.Admin.Get("/campaigns/"+id+"/report").Status(200).Field("markdown"), "100 percent: 40 fixed, 0 deleted")
}

func TestEditingWavesMovesClustersWithTheirHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	dev := w.blocked("dev", "dev", 3)
	w.blocked("prod", "prod", 5)
	id := w.start()
	dev.releases["shop"] = &release{old: 2, good: 1}
	dev.report()

	late := w.overview(id).Waves[1].Wave
	late.Selector = ""
	edit := object{"name": "Renamed", "target": "1.25", "waves": []campaign.Wave{late}}
	w.Admin.Put("/campaigns/"+id, edit).Status(200)
	view := w.overview(id)
	assert.Equal(t, late, view.Waves[0].Wave)
	assert.Equal(t, campaign.Counts{Open: 7, Fixed: 1}, view.Blockers.Counts)

	var teams struct{ Items []campaign.Part }
	w.Admin.Get("/team-progress?unowned=true").Status(200).JSON(&teams)
	require.Len(t, teams.Items, 1)
	assert.Equal(t, 2, teams.Items[0].Blockers.Remaining)

	edit["target"] = "1.26"
	w.Admin.Put("/campaigns/"+id, edit).Status(422)
	other := w.OtherOrg().Admin
	for _, path := range []string{"", "/clusters", "/teams", "/causes", "/report"} {
		other.Get("/campaigns/" + id + path).Status(404)
	}
	other.Delete("/campaigns/" + id).Status(404)
	w.As(roster.Viewer).Delete("/campaigns/" + id).Status(403)
	w.Admin.Delete("/campaigns/" + id).Status(204)
	dev.releases["shop"].old = 0
	dev.report()
}

func TestAClusterThatComesBackBringsItsHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	dev, prod := w.blocked("dev", "dev", 1), w.blocked("prod", "prod", 5)
	id := w.start()
	prod.releases["shop"] = &release{old: 2, good: 3}
	prod.report()
	counts := func() campaign.Counts { return w.overview(id).Blockers.Counts }
	waves := w.overview(id).Waves
	choose := func(selector string) {
		waves[1].Selector = selector
		w.Admin.Put("/campaigns/"+id, object{"name": "Move", "target": "1.25", "waves": []campaign.Wave{waves[0].Wave, waves[1].Wave}}).Status(200)
	}

	choose("env=porod")
	require.Equal(t, campaign.Counts{Open: 1}, counts())
	prod.releases["shop"] = &release{old: 1}
	prod.report()
	choose("env=prod")
	whole := campaign.Counts{Open: 2, Fixed: 3, Deleted: 1}
	require.Equal(t, whole, counts())

	w.Admin.Patch("/clusters/prod", object{"archived": true}).Status(200)
	require.Equal(t, campaign.Counts{Open: 1}, counts())
	dev.report()
	w.Admin.Patch("/clusters/prod", object{"archived": false}).Status(200)
	assert.Equal(t, whole, counts())
}

func TestBadCampaignsNameTheCause(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	w.start()
	for want, change := range map[string]object{
		"already exists":       {},
		"needs a name":         {"name": " "},
		"1.32":                 {"target": "latest"},
		"needs a target":       {"target": ""},
		"not a label selector": {"waves": []object{{"name": "a", "selector": "env: prod", "due": w.date(1)}}},
		"body.waves[0].due":    {"waves": []object{{"name": "a", "due": "2027-02-30"}}},
		"must not be empty":    {"waves": []object{}},
	} {
		plan := w.plan()
		maps.Copy(plan, change)
		refused := w.Admin.Post("/campaigns", plan)
		assert.Contains(t, []int{409, 422}, refused.Code)
		assert.Contains(t, refused.Body, want)
	}

	w.add("a", object{"env": "dev"})
	w.add("b", object{})
	var preview campaign.WavePreview
	w.Admin.Post("/campaigns/preview", object{"selectors": []string{"env: dev", "env", "env=dev"}}).Status(200).JSON(&preview)
	assert.NotEmpty(t, preview.Waves[0].Error)
	assert.Equal(t, [][]string{{"a"}, {}, {"b"}}, [][]string{preview.Waves[1].Names, preview.Waves[2].Names, preview.Left.Names})
}

func TestAWaveThatIsGoneDoesNotReadAsDone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	id := w.start()
	gone := w.overview(id).Waves[0].ID.String()
	plan := w.plan()
	plan["waves"] = []object{{"name": "All", "due": w.date(30)}}
	w.Admin.Put("/campaigns/"+id, plan).Status(200)
	kept := w.overview(id).Waves[0].ID.String()
	for _, part := range []string{"", "/clusters", "/teams", "/causes", "/untested"} {
		assert.Contains(t, w.Admin.Get("/campaigns/"+id+part+"?wave="+gone).Status(404).Body, "no such wave")
		w.Admin.Get("/campaigns/" + id + part + "?wave=" + kept).Status(200)
	}
}

func TestReportsRaceWithCampaignsBeingMadeAndDeleted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	var sites []*site
	for i := range 6 {
		sites = append(sites, w.blocked(fmt.Sprint("c", i), []string{"dev", "prod"}[i%2], 8))
	}
	var group sync.WaitGroup
	for _, s := range sites {
		group.Go(func() {
			for old := 7; old > 0; old-- {
				s.releases["shop"] = &release{old: old, good: 8 - old, team: fmt.Sprint("team-", old%3)}
				s.report()
			}
		})
	}
	w.Admin.Delete("/campaigns/" + w.start()).Status(204)
	id := w.start()
	group.Wait()
	w.pass(0)
	view := w.overview(id)
	assert.Equal(t, [2]int{6, 0}, [2]int{view.Blockers.Open, view.Counting})
}
