// Package collect reads a live cluster into an inventory. It only ever lists, and what it cannot
// read is named in the inventory.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"headway/agent/describe"
	"headway/agent/inventory"
)

// ErrLogin is part of the error of a run that the cluster did not let in.
var ErrLogin = errors.New("refused the login")

// Options narrow or widen what is collected.
type Options struct {
	// Namespace limits the run to the objects in one namespace.
	Namespace string
	// FallbackNamespace is read instead of the cluster if no objects may be listed across namespaces.
	FallbackNamespace string
	// OwnerKeys are labels and annotations to keep besides those that commonly name an owner.
	OwnerKeys []string
	// SkipSecrets reports the Helm releases in Secrets as unread, without asking for them.
	SkipSecrets bool
	// Health also reads how the cluster is doing, for which pods are read whole.
	Health bool
	// Progress is told, one call at a time, how many lists and releases have been read. The total grows.
	Progress func(done, total int)
}

// Snapshot is a cluster as one run saw it. It shares memory with later ones, so it is read-only.
type Snapshot struct {
	Inventory *inventory.Inventory
	// Counters is nil where they could not be read.
	Counters *inventory.Counters
	// Calls are those that OpenShift has counted by caller.
	Calls []inventory.Call
	// Health is nil unless it was asked for.
	Health *inventory.Health
	// ClusterUID is that of the kube-system namespace, where that could be read.
	ClusterUID string
}

// Collector reads one cluster, one run at a time. A run does not fetch again what the one before has read.
type Collector struct {
	client  *client
	options Options
	earlier map[inventory.API]records
	samples map[workloadName]*sample
	// shelf holds the records that Rest took out of earlier.
	shelf *shelf
}

// New returns a collector. It does not contact the cluster yet.
func New(config *rest.Config, options Options) (*Collector, error) {
	if name := options.Namespace; name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return nil, fmt.Errorf("%q is not a valid namespace name", name)
	}
	client, err := newClient(config)
	if err != nil {
		return nil, fmt.Errorf("set up the connection to the cluster: %w", err)
	}
	return &Collector{client: client, options: options}, nil
}

// Discover reads only the server's version and the APIs that it serves.
func (c *Collector) Discover(ctx context.Context) (*inventory.Inventory, error) {
	server, err := c.client.server(ctx)
	if err != nil {
		return nil, err
	}
	inv := &inventory.Inventory{Server: server}
	_, err = c.fillAPIs(ctx, inv)
	return inv, err
}

// Collect reads the cluster. It fails if the cluster cannot be reached or refuses the login.
func (c *Collector) Collect(ctx context.Context) (*Snapshot, error) {
	snapshot, err := c.collect(ctx)
	switch address := c.client.base.Redacted(); {
	case err == nil:
		return snapshot, nil
	case hasStatus(err, http.StatusUnauthorized), hasStatus(err, http.StatusForbidden):
		return nil, fmt.Errorf("the cluster at %s %w: %w", address, ErrLogin, err)
	default:
		return nil, fmt.Errorf("cannot read the cluster at %s: %w", address, err)
	}
}

func (c *Collector) collect(ctx context.Context) (*Snapshot, error) {
	server, err := c.client.server(ctx)
	if err != nil {
		return nil, err
	}
	inv := &inventory.Inventory{Server: server}
	snapshot := &Snapshot{Inventory: inv}
	var uncounted error
	gates := map[string]string{}
	var steps errgroup.Group
	steps.Go(func() error {
		snapshot.Counters, uncounted = c.client.counters(ctx, gates)
		return nil
	})
	steps.Go(func() (err error) {
		snapshot.ClusterUID, inv.Created, err = c.identity(ctx)
		return err
	})
	steps.Go(func() error { return c.fill(ctx, snapshot) })
	if err := cmp.Or(steps.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	if uncounted != nil {
		inv.Unread = append(inv.Unread, unreadCounters(uncounted))
	} else {
		markPreferred(snapshot.Counters, inv.APIs)
	}
	if uncounted == nil && len(gates) > 0 && inv.Namespace == "" {
		inv.Setups = append(inv.Setups, describe.MeasuredSetup(gates))
	}
	return snapshot, nil
}

// identity returns the cluster's UID and when it was made. It asks etcd. So an API server that is cut
// off from it, and still answers from its cache, yields no UID, and no report that the server would take.
func (c *Collector) identity(ctx context.Context) (uid string, created time.Time, err error) {
	namespace, err := one[corev1.Namespace](ctx, c.client, "namespaces", types.NamespacedName{Name: metav1.NamespaceSystem}, "")
	switch {
	case namespace != nil:
		return string(namespace.UID), namespace.CreationTimestamp.UTC(), nil
	case unreachable(err):
		return "", time.Time{}, err
	}
	return "", time.Time{}, nil
}

func (c *Collector) fillAPIs(ctx context.Context, inv *inventory.Inventory) ([]served, error) {
	versions, err := c.client.discover(ctx)
	if err != nil {
		return nil, err
	}
	all := rank(versions)
	for _, resource := range all {
		inv.APIs = append(inv.APIs, resource.API)
	}
	inv.Unread = undiscovered(versions)
	slices.SortFunc(inv.Unread, func(a, b inventory.Unread) int { return strings.Compare(a.Group, b.Group) })
	return all, nil
}

func (c *Collector) fill(ctx context.Context, snapshot *Snapshot) error {
	c.unshelve()
	inv := snapshot.Inventory
	all, err := c.fillAPIs(ctx, inv)
	if err != nil {
		return err
	}
	apis := toList(all)
	pass, err := c.read(ctx, apis, c.options.Namespace)
	if err == nil && pass.namespace == "" && c.options.FallbackNamespace != "" && !pass.readNamespacedObjects() {
		if narrow, err := c.read(ctx, apis, c.options.FallbackNamespace); err == nil && narrow.readNamespacedObjects() {
			pass = narrow
		}
	}
	if err != nil {
		return err
	}
	late, err := c.readUndiscovered(ctx, pass, inv.APIs)
	if err != nil {
		return err
	}
	inv.APIs = append(inv.APIs, late...)
	c.earlier = pass.remember(c.earlier)
	c.samplePods(ctx, pass, inv, pass.fill(inv))
	if pass.namespace != c.options.Namespace {
		inv.Unread = append(inv.Unread, inventory.Unread{
			Section: inventory.SectionObjects, Reason: inventory.ReasonForbidden,
			Message: "no right to list objects cluster-wide, so only namespace " + pass.namespace + " was read",
		})
	}
	c.client.addConfigured(ctx, inv)
	c.client.addCalls(ctx, snapshot)
	services := c.client.countEndpoints(ctx, inv.Webhooks)
	if c.options.Health {
		snapshot.Health = pass.health(inv, services)
	}
	return nil
}
