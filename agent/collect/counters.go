package collect

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"headway/agent/inventory"
)

const requestTotal, featureEnabled, processStart = "apiserver_request_total", "kubernetes_feature_enabled", "process_start_time_seconds"

var errNoCounters = errors.New("it holds no request counters, or not when they started")

// counters reads the request counters of the API server process that answers, and adds the state of its feature gates to gates.
func (c *client) counters(ctx context.Context, gates map[string]string) (counters *inventory.Counters, err error) {
	err = c.get(ctx, request{path: "/metrics", accept: acceptMetrics}, func(body answer) (err error) {
		counters, err = parseCounters(body, gates)
		return err
	})
	if err == nil && counters == nil {
		return nil, errNoCounters
	}
	return counters, err
}

func markPreferred(counters *inventory.Counters, apis []inventory.API) {
	preferred := map[[2]string]bool{}
	for _, api := range apis {
		preferred[[2]string{api.APIVersion, api.Resource}] = api.Preferred
	}
	for i, count := range counters.Requests {
		counters.Requests[i].Preferred = preferred[[2]string{count.APIVersion, count.Resource}]
	}
}

func unreadCounters(err error) inventory.Unread {
	unread := inventory.Unread{Section: inventory.SectionCounters, Reason: reason(err), Message: "/metrics could not be read: " + cause(err)}
	if unread.Reason == inventory.ReasonForbidden {
		unread.Message = "no right to get /metrics"
	}
	return unread
}

// parseCounters returns nil if the counters or their start is missing: the start comes after the
// counters, and without it nothing says how long they have counted.
func parseCounters(metrics answer, gates map[string]string) (*inventory.Counters, error) {
	var counters inventory.Counters
	var found bool
	totals := map[inventory.RequestCount]int64{}
	err := readMetrics(metrics, []string{requestTotal, featureEnabled, processStart}, func(m metric) {
		switch m.name {
		case processStart:
			counters.Started = time.Unix(int64(m.value), 0).UTC()
		case featureEnabled:
			gates[m.labels["name"]] = strconv.Itoa(int(m.value))
		default:
			found = true
			if kind, counts := classify(m.labels); counts {
				totals[kind] += int64(m.value)
			}
		}
	})
	if err != nil || !found || counters.Started.IsZero() {
		return nil, err
	}
	for _, kind := range slices.SortedFunc(maps.Keys(totals), compareCounts) {
		kind.Count = totals[kind]
		counters.Requests = append(counters.Requests, kind)
	}
	return &counters, nil
}

// ownKinds are the subresources whose bodies are of another group, so they say nothing about
// the version of their parent.
var ownKinds = []string{"eviction", "scale", "token"}

func classify(labels map[string]string) (kind inventory.RequestCount, counts bool) {
	kind = inventory.RequestCount{APIVersion: labels["group"] + "/" + labels["version"], Resource: labels["resource"], Access: inventory.AccessWrite}
	switch labels["verb"] {
	case "DELETE":
		kind.Access = inventory.AccessDelete
	case "GET":
		kind.Access = inventory.AccessGet
	case "LIST", "WATCH", "WATCHLIST":
		kind.Access = inventory.AccessList
		if labels["scope"] == "resource" {
			kind.Access = inventory.AccessGet
		}
	}
	headwaysOwn := !kind.Access.Writes() && labels["dry_run"] != ""
	return kind, labels["group"] != "" && kind.Resource != "" && !headwaysOwn && !slices.Contains(ownKinds, labels["subresource"])
}

func compareCounts(a, b inventory.RequestCount) int {
	return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Access, b.Access))
}
