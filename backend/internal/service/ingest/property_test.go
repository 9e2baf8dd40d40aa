package ingest_test

import (
	"encoding/json"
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
	inv := running(version, sources[r.IntN(4):]...)
	addPatchFaults(r, inv)
	return inv
}

// addPatchFaults may add workloads that only late patches of 1.24 to 1.27 block, and a route that only early ones of 1.32 spare.
func addPatchFaults(r *rand.Rand, inv *inventory.Inventory) {
	for _, name := range []string{"one", "two"}[r.IntN(3):] {
		ref := inventory.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shared", Name: name}
		inv.Objects = append(inv.Objects, inventory.Object{
			Ref: ref, Traits: []string{"field:localhostProfile.empty"}, Pods: &inventory.Workload{Images: []string{"shop/web:1"}},
		})
		if i := r.IntN(4); i < len(inv.Sources) {
			inv.Sources[i].Objects = append(inv.Sources[i].Objects, inventory.SourceObject{Ref: ref})
		}
	}
	if r.IntN(2) == 0 {
		addOldRoute(inv)
	}
}

func addOldRoute(inv *inventory.Inventory) {
	inv.Server.GitVersion += "+k3s1"
	inv.APIs = append(inv.APIs, inventory.API{APIVersion: "traefik.containo.us/v1alpha1", Kind: "IngressRoute", Resource: "ingressroutes", Namespaced: true, Preferred: true})
	inv.Objects = append(inv.Objects, inventory.Object{
		Ref: inventory.Ref{APIVersion: "traefik.containo.us/v1alpha1", Kind: "IngressRoute", Namespace: "shared", Name: "web"},
	}, inventory.Object{
		Ref:  inventory.Ref{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "kube-system", Name: "traefik"},
		Pods: &inventory.Workload{Images: []string{"rancher/mirrored-library-traefik:2.11.10"}},
	})
}

// Whatever happens to a fleet, each count and list that comes from a rollup equals the raw rows.
func TestRollupsEqualTheRawRows(t *testing.T) {
	h := apitest.New(t)
	r := rand.New(rand.NewPCG(1, 2))
	var clusters []*cluster
	for n := range 4 {
		clusters = append(clusters, addCluster(t, h, fmt.Sprint("cluster-", n), "env", oneOf(r, "prod", "dev")))
	}
	// Only the route blocks this one, so that a patch can clear a whole cluster.
	spared := running("1.31")
	addOldRoute(spared)
	addCluster(t, h, "spared", "env", "dev").report(spared)
	seen, changes := map[bool]int{}, map[[2]assess.Severity]int{}
	for round := range 50 {
		c := oneOf(r, clusters...)
		switch r.IntN(9) {
		case 3:
			waiveOrRevoke(r, h, c)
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
		target := oneOf(r, "", "1.20", "1.24", "1.25", "1.26")
		if round%2 == 0 {
			target = oneOf(r, "1.24.20", "1.25.9", "1.25.10", "1.27.1", "1.27.20", "1.32.1")
		}
		rows := rawRows(t, h, target, changes)
		for _, row := range rows {
			seen[row.waived]++
		}
		checkClusters(t, h, target, rows)
		checkCounts(t, h, target, rows, oneOf(r, filters...))
		checkList(t, h, "severity=blocker&waived=false&target="+target, "cause", only(rows, row.blocks))
		checkCausePages(t, h, target, rows)
		for _, filter := range []rowFilter{filters[0], filters[1], oneOf(r, filters[2:]...), oneOf(r, filters[2:]...)} {
			query := "target=" + target + "&" + filter.query
			kept := only(rows, filter.keep)
			checkList(t, h, query, oneOf(r, "severity", "cluster", "cause"), kept)
			if !strings.Contains(filter.query, "q=") && !strings.Contains(filter.query, "severity=") {
				checkRankings(t, h, query, rows, kept)
			}
		}
	}
	require.Greater(t, seen[false], 100)
	require.Greater(t, seen[true], 10)
	for _, change := range [][2]assess.Severity{{assess.Warning, assess.Blocker}, {assess.Warning, assess.None}, {assess.Info, assess.None}, {assess.Blocker, assess.None}} {
		require.Positive(t, changes[change], "no patch changed %q to %q: %v", change[0], change[1], changes)
	}
}

func waiveOrRevoke(r *rand.Rand, h *apitest.Harness, c *cluster) {
	if waivers := list[struct{ ID string }](h, "/waivers?state=active"); len(waivers) > 1 {
		h.Admin.Delete("/waivers/" + waivers[0].ID)
	} else if findings := c.findings("target=1.26"); len(findings) > 0 {
		h.Admin.Post("/waivers", map[string]any{
			"type": "accepted", "until": h.Now().AddDate(0, 0, 7).Format(time.DateOnly), "reason": "Later", "causes": []string{oneOf(r, findings...).CauseKey},
		}).Status(201)
	}
}

// row is an open finding as the findings table has it.
type row struct {
	id                                                                  uuid.UUID
	cluster, env, cause, owner, rule, kind, apiVersion, namespace, name string
	severity                                                            assess.Severity
	waived                                                              bool
}

func (r row) blocks() bool { return r.severity == assess.Blocker && !r.waived }

type rowFilter struct {
	query string
	keep  func(row) bool
}

var filters = []rowFilter{
	{"", func(row) bool { return true }},
	{"waived=false", func(r row) bool { return !r.waived }},
	{"label=" + url.QueryEscape("env=prod"), func(r row) bool { return r.env == "prod" }},
	{"cluster=cluster-1,cluster-3", func(r row) bool { return r.cluster == "cluster-1" || r.cluster == "cluster-3" }},
	{"owner=red", func(r row) bool { return r.owner == "red" }},
	{"unowned=true", func(r row) bool { return r.owner == "" }},
	{"namespace=shared", func(r row) bool { return r.namespace == "shared" }},
	{"apiVersion=" + oldCronJob, func(r row) bool { return r.apiVersion == oldCronJob }},
	{"kind=CronJob&rule=api-version&waived=false", func(r row) bool { return r.kind == "CronJob" && r.rule == "api-version" && !r.waived }},
	{"kind=Deployment", func(r row) bool { return r.kind == "Deployment" }},
	{"owner=blue&waived=false", func(r row) bool { return r.owner == "blue" && !r.waived }},
	{"waived=true", func(r row) bool { return r.waived }},
	{"severity=blocker,broken", func(r row) bool { return r.severity == assess.Blocker || r.severity == assess.Broken }},
	{"q=d/ALP", func(r row) bool { return r.namespace == "shared" && r.name == "Alpha" }},
	{"q=cronj", func(r row) bool { return r.kind == "CronJob" }},
	{"q=ter-2", func(r row) bool { return r.cluster == "cluster-2" }},
	{"q=beta&namespace=shop", func(r row) bool { return r.namespace == "shop" && (r.name == "beta" || r.apiVersion == oldCronJob) }},
}

// rawRows also counts the changes of severity that the target's patch makes.
func rawRows(t *testing.T, h *apitest.Harness, named string, changes map[[2]assess.Severity]int) (all []row) {
	target, _ := kube.ParseVersion(named)
	rows, err := h.Org.Installation().Pool().QueryContext(t.Context(), `SELECT f.id, c.name, c.labels ->> 'env', cause_name, owner, rule, kind, api_version, namespace, f.name,
		f.waiver IS NOT NULL, c.running, blocker, f.broken, warning, info, regression FROM findings f JOIN clusters c ON c.id = cluster_id WHERE closed_at IS NULL`)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var r row
		var standing fleet.Standing
		var s assess.Severities
		var regression []byte
		require.NoError(t, rows.Scan(&r.id, &r.cluster, &r.env, &r.cause, &r.owner, &r.rule, &r.kind, &r.apiVersion, &r.namespace, &r.name,
			&r.waived, &standing.Running, &s.Blocker, &s.Broken, &s.Warning, &s.Info, &regression))
		if r.severity = s.For(standing.Target(target.Minor)); regression != nil {
			var fault assess.PatchFault
			require.NoError(t, json.Unmarshal(regression, &fault))
			changes[[2]assess.Severity{r.severity, fault.For(target, r.severity)}]++
			r.severity = fault.For(target, r.severity)
		}
		if r.severity != assess.None {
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
	var order []int
	for _, c := range list[fleet.ClusterView](h, "/clusters?limit=3&sort=-blockers&target="+target) {
		require.Equal(t, want[c.Name].Counts, c.Counts)
		movedOverBlockers := c.Target == c.Running && c.Move.Unfixed > 0
		require.Equal(t, c.Blockers > 0 || movedOverBlockers, c.Verdict == assess.Blocked)
		verdicts[c.Verdict]++
		order = append(order, -c.Blockers)
	}
	require.True(t, slices.IsSorted(order), "%s by blockers: %v", target, order)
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
		kept := only(only(rows, first.keep), second.keep)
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
	var sizes []int
	for _, cause := range list[fleet.CauseView](h, "/causes?sort=findings&"+query) {
		causes[cause.Name] = cause.Impact
		own := only(kept, func(r row) bool { return r.cause == cause.Name })
		sizes = append(sizes, -len(own))
		require.ElementsMatch(t, distinct(own, func(r row) string { return r.owner }), cause.Owners, query)
		require.Len(t, blockedAlone(own, all), cause.AloneClusters, query)
	}
	require.True(t, slices.IsSorted(sizes), "%s by findings: %v", query, sizes)
	for _, owner := range list[fleet.OwnerView](h, "/owners?"+query) {
		owners[owner.Name] = owner.Impact
		own := only(kept, func(r row) bool { return r.owner == owner.Name })
		require.Len(t, distinct(own, func(r row) string { return r.cause }), owner.Causes, query)
	}
	for _, usage := range list[fleet.UsageView](h, "/usage?"+query) {
		versions[string(usage.Rule)+usage.Kind+usage.APIVersion] = usage.Impact
	}
	require.Equal(t, impacts(kept, func(r row) string { return r.cause }), causes, query)
	require.Equal(t, impacts(kept, func(r row) string { return r.owner }), owners, query)
	require.Equal(t, impacts(kept, func(r row) string { return r.rule + r.kind + r.apiVersion }), versions, query)
}

func checkCausePages(t *testing.T, h *apitest.Harness, target string, rows []row) {
	for _, cause := range list[fleet.CauseView](h, "/causes?severity=blocker&target="+target) {
		var page struct{ Deployments []fleet.CauseCluster }
		h.Admin.Get("/causes/" + url.PathEscape(cause.Key) + "?target=" + target).Status(200).JSON(&page)
		alone := map[string]bool{}
		for _, place := range page.Deployments {
			if place.Alone {
				alone[place.Name] = true
			}
		}
		own := only(rows, func(r row) bool { return r.cause == cause.Name })
		require.ElementsMatch(t, blockedAlone(own, rows), slices.Collect(maps.Keys(alone)), "%s at %s", cause.Name, target)
	}
}

// blockedAlone returns the clusters that some of one cause's rows block, and no other cause does.
func blockedAlone(own, all []row) []string {
	return distinct(only(own, func(r row) bool {
		return r.blocks() && !slices.ContainsFunc(all, func(o row) bool { return o.cluster == r.cluster && o.cause != r.cause && o.blocks() })
	}), func(r row) string { return r.cluster })
}

func only(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func distinct(rows []row, subject func(row) string) []string {
	return slices.Collect(maps.Keys(impacts(rows, subject)))
}
