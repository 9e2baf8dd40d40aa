package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"headway/agent/inventory"
	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/fleet"
)

// Whatever closes, comes back or is pruned, a search of history lists what the whole history has, in its order.
func TestASearchOfHistoryEqualsReadingAllOfIt(t *testing.T) {
	t.Parallel()
	h := apitest.New(t)
	r := rand.New(rand.NewPCG(3, 4))
	clusters := []*cluster{addCluster(t, h, "North"), addCluster(t, h, "south"), addCluster(t, h, "west")}
	says := func(f *fleet.FindingView, text string) bool {
		return strings.Contains(strings.ToLower(strings.Join([]string{f.Namespace + "/" + f.Name, f.Writer, f.Kind, f.APIVersion, f.Cause.Name, f.Owner, f.ClusterName}, "\n")), text)
	}
	searches := map[string]func(*fleet.FindingView) bool{
		"q=" + url.QueryEscape("d/ALP"): func(f *fleet.FindingView) bool { return says(f, "d/alp") },
		"q=nor":                         func(f *fleet.FindingView) bool { return says(f, "nor") },
		"q=w":                           func(f *fleet.FindingView) bool { return says(f, "w") },
		"q=gamma&owner=red":             func(f *fleet.FindingView) bool { return says(f, "gamma") && f.Owner == "red" },
		"q=wiki&cluster=south":          func(f *fleet.FindingView) bool { return says(f, "wiki") && f.ClusterName == "south" },
		"kind=CronJob&rule=api-version": func(f *fleet.FindingView) bool { return f.Kind == "CronJob" && f.Rule == "api-version" },
		"apiVersion=" + oldCronJob:      func(f *fleet.FindingView) bool { return f.APIVersion == oldCronJob },
	}
	ids := func(findings []fleet.FindingView) (all []uuid.UUID) {
		for i := range findings {
			all = append(all, findings[i].ID)
		}
		return all
	}
	found := map[string]bool{}
	for step := range 12 {
		for _, c := range clusters {
			c.report(randomInventory(r))
		}
		if wait(t, h, time.Minute); step%4 == 3 {
			require.NoError(t, h.Org.Installation().PruneHistory(t.Context(), h.Now().Add(-3*time.Minute)))
		}
		history := list[fleet.FindingView](h, "/findings?state=closed&target=1.26")
		for query, keep := range searches {
			want := ids(slices.DeleteFunc(slices.Clone(history), func(f fleet.FindingView) bool { return !keep(&f) }))
			require.Equal(t, want, ids(list[fleet.FindingView](h, "/findings?state=closed&target=1.26&limit=3&"+query)), "step %d: %s", step, query)
			found[query] = found[query] || len(want) > 0
		}
	}
	for query := range searches {
		require.True(t, found[query], query)
	}
}

func TestFindingsThatComeAndGoLeaveOneClosing(t *testing.T) {
	t.Parallel()
	h := apitest.New(t)
	c := addCluster(t, h, "north")
	for range 4 {
		for _, version := range []string{oldCronJob, newCronJob} {
			h.Advance(time.Minute)
			c.report(running("1.24", release("shop", "1.0.0", version, "job")))
		}
	}
	require.Len(t, c.findings("state=closed&q=shop/job"), 1)
	var closings int
	require.NoError(t, h.Org.Installation().Pool().QueryRow("SELECT count(*) FROM closings").Scan(&closings))
	require.Equal(t, 1, closings)
}

func TestAFilterFindsEveryClusterHoweverManyGroupsHaveItsTerm(t *testing.T) {
	t.Parallel()
	h := apitest.New(t)
	const charts = 1100
	var sources []inventory.Source
	for n := range charts {
		sources = append(sources, release(fmt.Sprint("chart-", n), "1.0.0", oldCronJob, "job"))
	}
	many := addCluster(t, h, "many")
	many.report(running("1.24", sources...))
	addCluster(t, h, "one").report(running("1.24", sources[7]))
	for query, want := range map[string]int{"kind=CronJob": charts + 1, "q=job": charts + 1, "namespace=chart-7": 2, "kind=" + strings.Repeat("x", 200): 0} {
		var count struct{ Total int }
		h.Admin.Get("/findings/count?" + query).Status(200).JSON(&count)
		require.Equal(t, want, count.Total, query)
		require.Len(t, list[fleet.FindingView](h, "/findings?limit=500&"+query), want, query)
	}

	for i := range sources {
		sources[i].Objects[0].APIVersion = newCronJob
	}
	many.report(running("1.24", sources...))
	for version, want := range map[string]int{oldCronJob: charts, newCronJob: 0} {
		require.Len(t, list[fleet.FindingView](h, "/findings?state=closed&limit=500&apiVersion="+version), want, version)
	}
}
