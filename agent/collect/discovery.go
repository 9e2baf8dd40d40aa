package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"headway/agent/inventory"
)

const acceptDiscovery = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
	"application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList," + acceptJSON

var errNotKubernetes = errors.New("it does not answer like a Kubernetes API server")

// served is a resource as discovery describes it.
type served struct {
	inventory.API
	verbs []string
}

// groupVersion is one version of a group. If its resources are nil, they are yet to be asked for.
type groupVersion struct {
	apiVersion string
	resources  []served
	err        error
	// promised is set if /apis lists the version, unless it is known to have no APIService.
	promised bool
}

// failed is false for a version that is not found and need not be, as after a CRD has dropped it.
func (v groupVersion) failed() bool {
	return v.err != nil && (v.promised || !hasStatus(v.err, http.StatusNotFound))
}

// groupList is the answer at /apis. Since 1.27 it has Items, with every resource; before, Groups.
type groupList struct {
	Groups []metav1.APIGroup `json:"groups"`
	Items  []struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Versions []struct {
			Version   string `json:"version"`
			Freshness string `json:"freshness"`
			Resources []struct {
				Resource     string                  `json:"resource"`
				ResponseKind metav1.GroupVersionKind `json:"responseKind"`
				Scope        string                  `json:"scope"`
				Verbs        []string                `json:"verbs"`
			} `json:"resources"`
		} `json:"versions"`
	} `json:"items"`
}

func (c *client) getJSON(ctx context.Context, path, accept string, into any) error {
	return c.get(ctx, request{path: path, accept: accept, query: url.Values{"timeout": {"15s"}}}, func(body answer) error {
		return json.UnmarshalRead(body, into)
	})
}

func (c *client) server(ctx context.Context) (inventory.Server, error) {
	var info struct {
		GitVersion     string `json:"gitVersion"`
		EmulationMajor string `json:"emulationMajor"`
		EmulationMinor string `json:"emulationMinor"`
	}
	if err := c.getJSON(ctx, "/version", acceptJSON, &info); err != nil {
		return inventory.Server{}, err
	}
	if info.GitVersion == "" {
		return inventory.Server{}, errNotKubernetes
	}
	server := inventory.Server{GitVersion: info.GitVersion}
	if info.EmulationMinor != "" {
		server.Emulated = info.EmulationMajor + "." + strings.TrimSuffix(info.EmulationMinor, "+")
	}
	return server, nil
}

// discover returns every group's versions, the most preferred of each group first.
// It looks again if one is not found, since a version can be listed a moment too long or too soon.
func (c *client) discover(ctx context.Context) ([]groupVersion, error) {
	for attempt := 1; ; attempt++ {
		versions, err := c.discoverOnce(ctx)
		notFound := slices.ContainsFunc(versions, func(v groupVersion) bool { return v.promised && hasStatus(v.err, http.StatusNotFound) })
		if err != nil || !notFound || attempt == maxFailures {
			return versions, err
		}
		time.Sleep(retryDelay)
	}
}

func (c *client) discoverOnce(ctx context.Context) ([]groupVersion, error) {
	registered := make(chan []string, 1)
	go func() { registered <- c.registered(ctx) }()
	var groups groupList
	if err := c.getJSON(ctx, "/apis", acceptDiscovery, &groups); err != nil {
		return nil, err
	}
	versions := append([]groupVersion{{apiVersion: "v1"}}, groups.versions()...)
	if len(versions) == 1 {
		return nil, errNotKubernetes
	}
	versions = withRegistered(versions, <-registered)
	var pending sync.WaitGroup
	for i := range versions {
		if v := &versions[i]; v.resources == nil {
			pending.Go(func() { v.resources, v.err = c.resources(ctx, v.apiVersion) })
		}
	}
	pending.Wait()
	return versions, versions[0].err
}

func (l *groupList) versions() (versions []groupVersion) {
	for _, group := range l.Groups {
		for _, version := range group.Versions {
			versions = append(versions, groupVersion{apiVersion: version.GroupVersion})
		}
	}
	for _, group := range l.Items {
		for _, version := range group.Versions {
			v := groupVersion{apiVersion: path.Join(group.Metadata.Name, version.Version)}
			for _, r := range version.Resources {
				// A stale entry is an aggregated API that did not answer lately, so it is asked now.
				if version.Freshness != "Stale" && r.ResponseKind.Kind != "" {
					api := inventory.API{APIVersion: v.apiVersion, Kind: r.ResponseKind.Kind, Resource: r.Resource, Namespaced: r.Scope == "Namespaced"}
					v.resources = append(v.resources, served{API: api, verbs: r.Verbs})
				}
			}
			versions = append(versions, v)
		}
	}
	return versions
}

func (c *client) resources(ctx context.Context, apiVersion string) (resources []served, err error) {
	var list metav1.APIResourceList
	if err := c.getJSON(ctx, apiPath(apiVersion), acceptJSON, &list); err != nil {
		return nil, err
	}
	// An aggregated API can have no resources, and still says which version it is.
	if len(list.APIResources) == 0 && (apiVersion == "v1" || list.GroupVersion != apiVersion) {
		return nil, errUnreadable
	}
	for _, r := range list.APIResources {
		if !strings.Contains(r.Name, "/") {
			api := inventory.API{APIVersion: apiVersion, Kind: r.Kind, Resource: r.Name, Namespaced: r.Namespaced}
			resources = append(resources, served{API: api, verbs: r.Verbs})
		}
	}
	return resources, nil
}

// rank marks each resource's first version as preferred, and sorts by group and resource.
func rank(versions []groupVersion) []served {
	var all []served
	seen := map[schema.GroupResource]bool{}
	for _, version := range versions {
		for _, resource := range version.resources {
			key := groupResource(resource.API)
			resource.Preferred, seen[key] = !seen[key], true
			all = append(all, resource)
		}
	}
	slices.SortStableFunc(all, func(a, b served) int {
		return cmp.Or(cmp.Compare(inventory.Group(a.APIVersion), inventory.Group(b.APIVersion)), cmp.Compare(a.Resource, b.Resource))
	})
	return all
}

func groupResource(api inventory.API) schema.GroupResource {
	return schema.GroupResource{Group: inventory.Group(api.APIVersion), Resource: api.Resource}
}

// undiscovered names the groups of which a version could not be read.
func undiscovered(versions []groupVersion) (unread []inventory.Unread) {
	for _, v := range versions {
		group := inventory.Group(v.apiVersion)
		if !v.failed() || slices.ContainsFunc(unread, func(u inventory.Unread) bool { return u.Group == group }) {
			continue
		}
		unread = append(unread, inventory.Unread{
			Section: inventory.SectionAPIs, Reason: reason(v.err), Group: group,
			Message: fmt.Sprintf("%s could not be discovered: %s", v.apiVersion, cause(v.err)),
		})
	}
	return unread
}
