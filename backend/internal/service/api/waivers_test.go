package api_test

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/fleet"
	"headway/backend/internal/service/roster"
)

func (w *world) waivers(query string) []fleet.WaiverView {
	var list struct{ Items []fleet.WaiverView }
	w.Admin.Get("/waivers" + query).Status(200).JSON(&list)
	return list.Items
}

func (w *world) blocked(name, env string, old int) *site {
	s := w.add(name, object{"env": env})
	s.releases["shop"] = &release{old: old, team: "payments"}
	s.report()
	require.Equal(w.t, "blocked", s.verdict())
	return s
}

func TestAcceptedWaiverFollowsLabelsAndEndsOnItsDate(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	dev, prod := w.blocked("dev", "dev", 2), w.blocked("prod", "prod", 1)
	w.As(roster.Editor).Post("/waivers", object{
		"type": "accepted", "until": w.date(1), "reason": "Retired soon", "causes": []string{chartKey("shop")}, "selector": "env=dev",
	}).Status(201)
	assert.Equal(t, [2]string{"ready", "blocked"}, [2]string{dev.verdict(), prod.verdict()})
	assert.Equal(t, "token editor", dev.blockers()[0].Waiver.Author)

	w.Admin.Patch("/clusters/dev", object{"labels": object{"env": "prod"}}).Status(200)
	w.Admin.Patch("/clusters/prod", object{"labels": object{"env": "dev"}}).Status(200)
	w.pass(day)
	assert.Equal(t, [2]string{"blocked", "ready"}, [2]string{dev.verdict(), prod.verdict()})
	assert.Equal(t, 1, w.waivers("?state=active&cluster=prod&q=RETIRED")[0].Covers)
	assert.Empty(t, w.waivers("?cluster=dev"))

	w.pass(day)
	assert.Equal(t, "blocked", prod.verdict())
	assert.Equal(t, "expired", w.waivers("")[0].State)
}

func TestFixedWaiverLapsesForGoodWhereNewerEvidenceArrives(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	quiet, redeployed, reverted := w.blocked("quiet", "a", 1), w.blocked("redeployed", "a", 1), w.blocked("reverted", "a", 1)
	w.Admin.Post("/waivers", object{"type": "fixed", "reason": "Merged", "causes": []string{chartKey("shop")}}).Status(201)
	assert.Equal(t, 3, w.waivers("")[0].Clusters)

	quiet.releases["other"] = &release{good: 1}
	quiet.report()
	for _, revision := range []int{1, 0} {
		redeployed.releases["shop"].revision = revision
		redeployed.report()
		assert.Equal(t, "blocked", redeployed.verdict())
	}
	for _, r := range []*release{{good: 1, revision: 1}, {old: 1}} {
		reverted.releases["shop"] = r
		reverted.report()
	}
	w.blocked("late", "a", 1)
	assert.Equal(t, [2]string{"ready", "blocked"}, [2]string{quiet.verdict(), reverted.verdict()})
	view := w.waivers("")[0]
	assert.Equal(t, [3]any{"active", 1, 3}, [3]any{view.State, view.Clusters, view.LapsedClusters})
}

func TestFindingsAndGapsAreWaivedAndRevoked(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	s := w.blocked("a", "dev", 2)
	ids := []uuid.UUID{s.blockers()[0].ID, s.blockers()[1].ID}
	w.Admin.Post("/waivers", object{"type": "fixed", "reason": "Merged", "findings": ids}).Status(201)
	assert.Equal(t, "ready", s.verdict())
	onFinding := w.waivers("?q=shop-1")[0]
	assert.Equal(t, "CronJob/apps/shop-1", onFinding.Name)
	assert.Contains(t, ids, *onFinding.FindingID)

	s.helmDenied = true
	s.report()
	assert.Equal(t, "unknown", s.verdict())
	w.Admin.Post("/waivers", object{"type": "accepted", "until": w.date(0), "reason": "No Helm here", "gap": "helm", "cluster": "a"}).Status(201)
	assert.Equal(t, "ready", s.verdict())

	w.OtherOrg().Admin.Delete("/waivers/" + onFinding.ID).Status(404)
	w.Admin.Delete("/waivers/" + onFinding.ID).Status(204)
	w.Admin.Delete("/waivers/" + onFinding.ID).Status(404)
	assert.Equal(t, "blocked", s.verdict())
	assert.Equal(t, "token admin", w.waivers("?state=revoked")[0].RevokedBy)
	assert.NotEmpty(t, w.Admin.Get("/waivers?limit=2").Status(200).Field("next"))
}

func TestAWaiverOnOneGapLeavesLaterOnesOfItsKind(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	s := w.add("a", nil)
	s.brokenReleases = []string{"first"}
	s.report()
	var cluster struct{ Gaps []struct{ Key string } }
	w.Admin.Get("/clusters/a").Status(200).JSON(&cluster)
	request := object{"type": "accepted", "until": w.Now().Format("2 Jan 2006"), "reason": "Abandoned", "gap": cluster.Gaps[0].Key}
	w.OtherOrg().Admin.Post("/waivers", request).Status(404)
	w.Admin.Post("/waivers", request).Status(201)
	assert.Equal(t, "ready", s.verdict())
	assert.Equal(t, [2]string{"first is damaged", w.date(0)}, [2]string{w.waivers("")[0].Name, w.waivers("")[0].Until})

	s.brokenReleases = []string{"first", "second"}
	w.pass(time.Minute)
	s.report()
	assert.Equal(t, "unknown", s.verdict())
	w.Admin.Post("/waivers", object{"type": "accepted", "until": w.date(1), "reason": "Abandoned", "path": "helm/apps"}).Status(201)
	assert.Equal(t, "ready", s.verdict())
	assert.Equal(t, 2, w.waivers("?q=helm/apps")[0].Covers)
}

func TestBadWaiversAreRefusedWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	s := w.blocked("a", "dev", 1)
	s.brokenReleases = []string{"first"}
	s.report()
	var cluster struct{ Gaps []struct{ Key string } }
	w.Admin.Get("/clusters/a").Status(200).JSON(&cluster)
	finding := s.blockers()[0].ID
	shop := []string{chartKey("shop")}
	for want, request := range map[string]object{
		"exactly one":         {"type": "fixed"},
		"a cause, a gap and":  {"type": "accepted", "causes": shop, "gap": cluster.Gaps[0].Key, "until": w.date(1)},
		"needs a last day":    {"type": "accepted", "causes": shop},
		"lies in the past":    {"type": "accepted", "causes": shop, "until": w.date(-1)},
		"not a label":         {"type": "fixed", "causes": shop, "selector": "env in dev"},
		"selector is blank":   {"type": "fixed", "causes": shop, "selector": " "},
		"not both":            {"type": "fixed", "causes": shop, "selector": "env=dev", "cluster": "a"},
		"no such cluster":     {"type": "fixed", "causes": shop, "cluster": "b"},
		"no such cause":       {"type": "fixed", "causes": append(shop, chartKey("none"))},
		"no such finding":     {"type": "fixed", "findings": []uuid.UUID{finding, uuid.New()}},
		"only be accepted":    {"type": "fixed", "gap": "helm"},
		"not a kind of gap":   {"type": "accepted", "gap": "Secrets", "until": w.date(1)},
		"takes no causes, cl": {"type": "fixed", "findings": []uuid.UUID{finding}, "selector": "env=dev"},
	} {
		request["reason"] = "Because"
		assert.Contains(t, w.Admin.Post("/waivers", request).Field("detail"), want)
	}
	request := object{"type": "fixed", "reason": "Because", "findings": []uuid.UUID{finding}}
	w.As(roster.Viewer).Post("/waivers", request).Status(403)
	w.OtherOrg().Admin.Post("/waivers", request).Status(404)
	assert.Empty(t, w.waivers(""))
}
