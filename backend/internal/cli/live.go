package cli

import (
	"context"
	"time"

	"k8s.io/client-go/rest"

	"headway/agent/collect"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/report"
)

// liveCluster can be read again and again, and then fetches only what has changed.
type liveCluster struct {
	*connection
	collector *collect.Collector
}

func (s *scan) openCluster(config kubeconfig, progress func(done, total int)) (*liveCluster, error) {
	collect.PaceGC()
	cluster, err := config.connect()
	if err != nil {
		return nil, err
	}
	collector, err := collect.New(cluster.Config, collect.Options{
		Namespace: s.namespace, FallbackNamespace: cluster.namespace, Health: s.health, Progress: progress,
	})
	return &liveCluster{cluster, collector}, err
}

func (s *scan) read(ctx context.Context, cluster *liveCluster) (*input, error) {
	started := time.Now().UTC()
	snapshot, err := cluster.collector.Collect(ctx)
	if err != nil {
		return nil, err
	}
	inv := snapshot.Inventory
	in := &input{
		Input: assess.Input{Inventory: inv}, counted: snapshot.Calls, cluster: cluster.context,
		scanned: report.Scanned{Objects: len(inv.Objects), Sources: len(inv.Sources)},
		health:  snapshot.Health, readAt: started, identity: identity{snapshot.ClusterUID, cluster.address(), cluster.context},
	}
	// Counters do not tell in which namespace a call was made.
	if inv.Namespace == "" {
		in.CountHistory.Record(s.catalog, snapshot.Counters, time.Now())
	}
	return in, nil
}

// address is the API server's, without a password.
func (c *connection) address() string {
	base, _, err := rest.DefaultServerUrlFor(c.Config)
	if err != nil {
		return ""
	}
	return base.Redacted()
}
