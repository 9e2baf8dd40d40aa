package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"headway/backend/sample"
	"headway/e2e/lab"
)

// replicaFlags let a cluster's first report prove its components, as the reports of three days would.
var replicaFlags = []string{"--soak", "0", "--encryption-key", "the key that both replicas share"}

// BenchmarkLargeFleet has two replicas keep many clusters with components, while a campaign runs.
func BenchmarkLargeFleet(b *testing.B) {
	f := serveFleet(b, replicaFlags...)
	f.second = f.startReplica(replicaFlags...)
	campaign := f.loadLargeFleet(max(scaled(10_000), 8))
	f.laterReports()
	f.spreadCatalog()
	f.spreadProof()
	for _, page := range f.timeRequests(slices.Concat(dashboardRequests, componentRequests), campaign) {
		figure(page.name, page.String(), fmt.Sprintf("%d clusters", len(f.agents)), page.goal())
	}
}

func (f *servedFleet) loadLargeFleet(clusters int) (campaign string) {
	const components = 40
	var err error
	f.bulk.Findings = 100
	f.bulk.Components, err = sample.BulkComponents(components)
	require.NoError(f.b, err)
	campaign = f.startCampaign()
	f.grow(clusters)
	f.waiveACause("rule=addon-end-of-life")
	spent := f.cost(func() {
		each(f.agents, 1, f.sendFirst)
		f.settle()
	})
	require.Equal(f.b, clusters*components, f.count("SELECT count(*) FROM cluster_components"))
	findings := f.count("SELECT count(*) FROM findings")
	figure(fmt.Sprintf("First reports, %d clusters, %d findings", clusters, findings), seconds(spent.wall), spent.perItem(clusters), "none")
	return campaign
}

const ownEntry = `addOns:
  - name: acme-operator
    images: [acme/operator]
    releases: [{release: "1.0", date: 2025-01-22, clientGo: 0.31.3}]
    source: https://example.com
`

func (f *servedFleet) spreadCatalog() {
	dir := f.b.TempDir()
	require.NoError(f.b, os.WriteFile(filepath.Join(dir, "own.yaml"), []byte(ownEntry), 0o600))
	path := filepath.Join(dir, "catalog.bundle")
	lab.Command{Path: lab.Binary(f.b, "headway"), Args: []string{"catalog", "pack", dir, "--output", path}}.Must(f.b)
	bundle, err := os.ReadFile(path)
	require.NoError(f.b, err)
	old := f.count("SELECT max(generation) FROM catalog_generations")
	f.spread("A new catalog", func() {
		f.do(http.MethodPut, "/catalog/bundle", lab.AdminToken, bytes.NewReader(bundle))
		f.awaitNone("SELECT count(*) FROM clusters WHERE generation <= $1", old)
	})
}

// spreadProof moves one cluster to the target, where it proves a component that all the others run.
func (f *servedFleet) spreadProof() {
	const unproved = "SELECT count(*) FROM cluster_components WHERE name = $1 AND fleet >> $2 & 1 = 0 AND cluster_id <> $3"
	args := []any{sample.BulkOperator, int(sample.BulkTarget), f.agents[0].id}
	require.Equal(f.b, len(f.agents)-1, f.count(unproved, args...))
	f.spread("A new proof", func() {
		f.move(f.agents[0], int(sample.BulkTarget))
		f.awaitNone(unproved, args...)
	})
	f.settle()
}

// spread times news that reaches every cluster, and the reports that arrive before and meanwhile.
func (f *servedFleet) spread(what string, reachAll func()) {
	stop := f.keepReporting()
	time.Sleep(10 * time.Second)
	before := summarize("", stop())
	stop = f.keepReporting()
	spent := f.cost(reachAll)
	figure(fmt.Sprintf("%s reaches %d clusters", what, len(f.agents)), seconds(spent.wall), spent.perItem(len(f.agents)), "2 minutes")
	figure("Changed reports meanwhile", summarize("", stop()).String(), "before: "+before.String(), "not delayed")
}
