package ingest_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
	"headway/backend/internal/judge/answer"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/fleet"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomInventory(r *rand.Rand) *inventory.Inventory {
	var sources []inventory.Source
	for _, chart := range []string{"shop", "blog", "wiki"} {
		source := release(chart, oneOf(r, "1.0.0", "2.0.0"), oldCronJob, []string{"Alpha", "beta", "gamma"}[:r.IntN(4)]...)
		source.Tags = map[string]string{"team": oneOf(r, "", "red", "blue")}
		for i := range source.Objects {
			source.Objects[i].APIVersion = oneOf(r, oldCronJob, oldCronJob, newCronJob)
			source.Objects[i].Namespace = oneOf(r, chart, "shared")
		}
		sources = append(sources, source)
	}
	version := oneOf(r, "1.22", "1.24", "1.24", "1.25")
	if r.IntN(6) == 0 {
		return forbid(running(version), inventory.SectionHelm)
	}
	return running(version, sources[r.IntN(3):]...)
}

// Whatever happens to a fleet, each count and list that comes from a rollup equals the raw rows.
func TestRollupsEqualTheRawRows(t *testing.T) {
	h := apitest.New(t)
	r := rand.New(rand.NewPCG(1, 2))
	var clusters []*cluster
	for n := range 4 {
		clusters = append(clusters, addCluster(t, h, fmt.Sprint("cluster-", n), "env", oneOf(r, "prod", "dev")))
	}
	seen := map[bool]int{}
	for round := range 50 {
		c := oneOf(r, clusters...)
		switch r.IntN(9) {
		case 3:
			waiveOrRevoke(h, c)
		case 0:
			h.Admin.Patch("/clusters/"+c.id, map[string]bool{"archived": r.IntN(2) == 0}).Status(200)
		case 1:
			h.Admin.Post("/assignments", map[string]any{"owner": oneOf(r, "", "green"), "filter": map[string]string{"q": oneOf(r, "beta", "wiki")}}).Status(200)
		case 2:
			wait(t, h, 20*time.Minute)
		default:
			var reports sync.WaitGroup
			for _, c := range clusters[r.IntN(len(clusters)):] {
				report := c.reportOf(randomInventory(r))
				reports.Go(func() {
					if response := c.send(report); response.Code >= 500 {
						t.Error(response.Body)
					}
				})
			}
			reports.Wait()
		}
		minor := oneOf[kube.Minor](r, 0, 20, 24, 25, 26)
		target, rows := minor.String(), rawRows(t, h, minor)
		// A patch is answered by other statements. No finding here depends on it.
		if minor != 0 && round%3 == 0 {
			target += ".99"
		}
		for _, row := range rows {
			seen[row.waived]++
		}
		checkClusters(t, h, target, rows)
		checkCounts(t, h, target, rows, oneOf(r, filters...))
		for _, filter := range []rowFilter{filters[0], oneOf(r, filters[1:]...), oneOf(r, filters[1:]...)} {
			query := "target=" + target + "&" + filter.query
			kept := slices.DeleteFunc(slices.Clone(rows), func(row row) bool { return !filter.keep(row) })
			checkList(t, h, query, oneOf(r, "severity", "cluster", "cause"), kept)
			if !strings.Contains(filter.query, "q=") && !strings.Contains(filter.query, "severity=") {
				checkRankings(t, h, query, rows, kept)
			}
		}
	}
	require.Greater(t, seen[false], 100)
	require.Greater(t, seen[true], 10)
}

func waiveOrRevoke(h *apitest.Harness, c *cluster) {
	if waivers := list[struct{ ID string }](h, "/waivers?state=active"); len(waivers) > 1 {
		h.Admin.Delete("/waivers/" + waivers[0].ID)
	} else if findings := c.findings("target=1.26"); len(findings) > 0 {
		h.Admin.Post("/waivers", map[string]any{
			"type": "accepted", "until": h.Now().AddDate(0, 0, 7).Format(time.DateOnly), "reason": "Later", "causes": []string{findings[0].CauseKey},
		}).Status(201)
	}
}

// row is an open finding as the findings table has it.
type row struct {
	id                                                      uuid.UUID
	cluster, env, cause, owner, apiVersion, namespace, name string
	severity                                                assess.Severity
	waived                                                  bool
}

func (r row) blocks() bool { return r.severity == assess.Blocker && !r.waived }

type rowFilter struct {
	query string
	keep  func(row) bool
}

var filters = []rowFilter{
	{"", func(row) bool { return true }},
	{"label=" + url.QueryEscape("env=prod"), func(r row) bool { return r.env == "prod" }},
	{"cluster=cluster-1,cluster-3", func(r row) bool { return r.cluster == "cluster-1" || r.cluster == "cluster-3" }},
	{"owner=red", func(r row) bool { return r.owner == "red" }},
	{"unowned=true", func(r row) bool { return r.owner == "" }},
	{"namespace=shared", func(r row) bool { return r.namespace == "shared" }},
	{"apiVersion=" + oldCronJob, func(r row) bool { return r.apiVersion == oldCronJob }},
	{"kind=CronJob&rule=api-version&waived=false", func(r row) bool { return !r.waived }},
	{"waived=true", func(r row) bool { return r.waived }},
	{"severity=blocker,broken", func(r row) bool { return r.severity == assess.Blocker || r.severity == assess.Broken }},
	{"q=d/ALP", func(r row) bool { return r.namespace == "shared" && r.name == "Alpha" }},
	{"q=cronj", func(row) bool { return true }},
	{"q=ter-2", func(r row) bool { return r.cluster == "cluster-2" }},
	{"q=beta&namespace=shop", func(r row) bool { return r.namespace == "shop" && (r.name == "beta" || r.apiVersion == oldCronJob) }},
}

func rawRows(t *testing.T, h *apitest.Harness, target kube.Minor) (all []row) {
	rows, err := h.Org.Installation().Pool().QueryContext(t.Context(), `SELECT f.id, c.name, c.labels ->> 'env', cause_name, owner, api_version, namespace, f.name,
		f.waiver IS NOT NULL, c.running, blocker, f.broken, warning, info FROM findings f JOIN clusters c ON c.id = cluster_id WHERE closed_at IS NULL`)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var r row
		var standing fleet.Standing
		var s assess.Severities
		require.NoError(t, rows.Scan(&r.id, &r.cluster, &r.env, &r.cause, &r.owner, &r.apiVersion, &r.namespace, &r.name,
			&r.waived, &standing.Running, &s.Blocker, &s.Broken, &s.Warning, &s.Info))
		if r.severity = s.For(standing.Target(target)); r.severity != assess.None {
			all = append(all, r)
		}
	}
	require.NoError(t, rows.Err())
	return all
}

func impacts(rows []row, subject func(row) string) map[string]fleet.Impact {
	all, touched, blocked := map[string]fleet.Impact{}, map[[2]string]bool{}, map[[2]string]bool{}
	for _, r := range rows {
		impact, pair := all[subject(r)], [2]string{subject(r), r.cluster}
		count := map[assess.Severity]*int{assess.Blocker: &impact.Blockers, assess.Broken: &impact.Broken, assess.Warning: &impact.Warnings, assess.Info: &impact.Infos}[r.severity]
		if r.waived {
			count = &impact.Waived
		}
		*count++
		if !touched[pair] {
			touched[pair] = true
			impact.Clusters++
		}
		if r.blocks() && !blocked[pair] {
			blocked[pair] = true
			impact.BlockedClusters++
		}
		all[subject(r)] = impact
	}
	return all
}

func checkClusters(t *testing.T, h *apitest.Harness, target string, rows []row) {
	want := impacts(rows, func(r row) string { return r.cluster })
	verdicts := map[assess.Verdict]int{}
	for _, c := range list[fleet.ClusterView](h, "/clusters?limit=3&sort=-blockers&target="+target) {
		require.Equal(t, want[c.Name].Counts, c.Counts)
		movedOverBlockers := c.Target == c.Running && c.Move.Unfixed > 0
		require.Equal(t, c.Blockers > 0 || movedOverBlockers, c.Verdict == assess.Blocked)
		verdicts[c.Verdict]++
	}
	var summary fleet.Summary
	h.Admin.Get("/summary?target=" + target).Status(200).JSON(&summary)
	require.Equal(t, impacts(rows, func(row) string { return "" })[""].Counts, summary.Counts)
	require.Equal(t, []int{verdicts[assess.Ready], verdicts[assess.Blocked], verdicts[assess.Unknown]}, []int{summary.Ready, summary.Blocked, summary.Unknown})
}

// checkCounts tries a filter with each other one, since where a count comes from depends on both.
func checkCounts(t *testing.T, h *apitest.Harness, target string, rows []row, first rowFilter) {
	asked, err := url.ParseQuery(first.query)
	require.NoError(t, err)
	for _, second := range filters {
		also, _ := url.ParseQuery(second.query)
		if slices.ContainsFunc(slices.Collect(maps.Keys(also)), asked.Has) {
			continue
		}
		kept := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !first.keep(r) || !second.keep(r) })
		path := "/findings/count?target=" + target + "&" + first.query + "&" + second.query
		var counts answer.Counts
		h.Admin.Get(path).Status(200).JSON(&counts)
		require.Equal(t, impacts(kept, func(row) string { return "" })[""].Counts, counts, path)
	}
}

func checkList(t *testing.T, h *apitest.Harness, query, sort string, rows []row) {
	var want, got []uuid.UUID
	for _, r := range rows {
		want = append(want, r.id)
	}
	var order []string
	for _, f := range list[fleet.FindingView](h, "/findings?"+query+"&limit=4&sort="+sort) {
		rank := slices.Index([]assess.Severity{assess.Blocker, assess.Broken, assess.Warning, assess.Info}, f.Severity)
		if f.Waiver != nil {
			rank = 4
		}
		got, order = append(got, f.ID), append(order, map[string]string{
			"severity": fmt.Sprint(rank, f.ClusterName, f.Cause.Name), "cluster": f.ClusterName + f.Cause.Name, "cause": f.Cause.Name + f.ClusterName,
		}[sort])
	}
	require.True(t, slices.IsSorted(order), "%s by %s: %v", query, sort, order)
	require.ElementsMatch(t, want, got, query)
}

func checkRankings(t *testing.T, h *apitest.Harness, query string, all, kept []row) {
	causes, owners, versions := map[string]fleet.Impact{}, map[string]fleet.Impact{}, map[string]fleet.Impact{}
	for _, cause := range list[fleet.CauseView](h, "/causes?"+query) {
		causes[cause.Name] = cause.Impact
		alone := map[string]bool{}
		for _, r := range kept {
			if r.cause == cause.Name && r.blocks() && !slices.ContainsFunc(all, func(o row) bool { return o.cluster == r.cluster && o.cause != r.cause && o.blocks() }) {
				alone[r.cluster] = true
			}
		}
		require.Len(t, alone, cause.AloneClusters, query)
	}
	for _, owner := range list[fleet.OwnerView](h, "/owners?"+query) {
		owners[owner.Name] = owner.Impact
	}
	for _, usage := range list[fleet.UsageView](h, "/usage?"+query) {
		versions[usage.APIVersion] = usage.Impact
	}
	require.Equal(t, impacts(kept, func(r row) string { return r.cause }), causes, query)
	require.Equal(t, impacts(kept, func(r row) string { return r.owner }), owners, query)
	require.Equal(t, impacts(kept, func(r row) string { return r.apiVersion }), versions, query)
}
