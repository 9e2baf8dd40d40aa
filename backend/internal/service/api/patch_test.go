package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"headway/agent/inventory"
	"headway/backend/internal/service/api/apitest"
)

// runsParallelSets reports a GKE cluster with StatefulSets that 1.35.0 to 1.35.3 stall.
func (s *site) runsParallelSets(version string, names ...string) {
	inv := &inventory.Inventory{Sections: inventory.ClusterSections, Server: inventory.Server{GitVersion: version + "-gke.1"}}
	for _, name := range names {
		inv.Objects = append(inv.Objects, inventory.Object{
			Ref:    inventory.Ref{APIVersion: "apps/v1", Kind: "StatefulSet", Namespace: "apps", Name: name},
			Traits: []string{"field:execProbe.timeoutSeconds", "field:podManagementPolicy.Parallel"}, Pods: &inventory.Workload{Images: []string{"shop/store:1"}},
		})
	}
	report := &inventory.Report{Format: inventory.Format, ClusterUID: s.name, CollectedAt: s.Now()}
	require.NoError(s.t, report.SetInventory(inv))
	s.WithToken(s.token).Post("/inventory", report).Status(204)
}

func TestEveryRouteJudgesTheTargetsPatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, apitest.New(t))
	w.add("prod", object{}).runsParallelSets("v1.34.3", "a", "b")
	w.add("there", object{}).runsParallelSets("v1.35.1", "a")
	w.add("clean", object{}).runsParallelSets("v1.34.3")
	const rule = `(rule=="field/parallel-statefulset")#`

	for target, want := range map[string]struct {
		verdict, severities, fleet string
		blockers                   int64
	}{
		"1.35":    {"ready", `["warning","warning"]`, `["warning","warning","info"]`, 0},
		"1.35.0":  {"blocked", `["blocker","blocker"]`, `["blocker","blocker","info"]`, 2},
		"v1.35.3": {"blocked", `["blocker","blocker"]`, `["blocker","blocker","info"]`, 2},
		"1.35.4":  {"ready", `[]`, `[]`, 0},
		"1.36.9":  {"ready", `["warning","warning"]`, `["warning","warning"]`, 0},
	} {
		get := func(path, field string) gjson.Result {
			return gjson.Get(w.Admin.Get(path+"target="+target).Status(200).Body, field)
		}
		assert.Equal(t, want.verdict, get("/clusters/prod/verdict?", "verdict").Str, target)
		assert.Equal(t, want.verdict, get("/clusters/prod/plan?", "verdict").Str, target)
		assert.Equal(t, want.severities, get("/clusters/prod/verdict?", "findings.#"+rule+".severity").Raw, target)
		assert.Equal(t, want.fleet, get("/findings?", "items.#"+rule+".severity").Raw, target)
		assert.Equal(t, want.verdict, get("/clusters?verdict="+want.verdict+"&", `items.#(name=="prod").verdict`).Str, target)
		for path, field := range map[string]string{
			"/clusters/prod?": "blockers", "/summary?": "blockers", "/findings/count?": "blockers", "/causes?": "items.0.blockers", "/clusters/prod/plan?": "steps.0.fixes.0.findings",
		} {
			assert.Equal(t, want.blockers, get(path, field).Int(), "%s %s", path, target)
		}
		for path, field := range map[string]string{"/summary?": "blocked", "/causes?": "items.0.aloneClusters", "/causes?sort=alone&": "items.0.blockedClusters"} {
			assert.Equal(t, min(want.blockers, 1), get(path, field).Int(), "%s %s", path, target)
		}
		assert.Equal(t, want.blockers, get("/findings?sort=cause&severity=blocker&", "items.#").Int(), target)
		if want.blockers > 0 {
			place := get("/causes/"+get("/causes?", "items.0.key").Str+"?", `deployments.#(name=="prod")`)
			assert.Equal(t, `[2,true]`, place.Get("[blockers,alone]").Raw, target)
		}
		assert.Equal(t, get("/findings/count?cluster=prod&", "warnings").Int(), get("/clusters/prod?", "warnings").Int(), target)
		assert.Equal(t, "1.35.4", get("/clusters/prod/plan?", "steps.0.patch").Str, target)
	}

	const probes = "timeoutSeconds of exec probes"
	assert.Contains(t, w.Admin.Get("/clusters/prod/plan?target=1.35").Body, probes)
	assert.Contains(t, w.Admin.Get("/clusters/prod/plan.md?target=1.35").Body, probes)
	assert.NotContains(t, w.Admin.Get("/clusters/clean/plan?target=1.35").Body, probes)
}
