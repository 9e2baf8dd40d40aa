package lab

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/discovery"
)

// An API server follows a write to a CRD or to RBAC through caches of its own, some time after it has answered.

// AwaitCRDs waits until discovery offers each CRD at just the versions that it serves, but for those whose
// names were refused. kubectl wait ends before that, and fails on a CRD that has no conditions yet.
func (c *Cluster) AwaitCRDs(tb testing.TB) {
	tb.Helper()
	client := discovery.NewDiscoveryClientForConfigOrDie(c.Config)
	c.apiServer.Await(tb, "the CRDs to be served", func() bool {
		crds, err := client.RESTClient().Get().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions").DoRaw(tb.Context())
		// A group that cannot be discovered offers nothing.
		_, lists, _ := client.ServerGroupsAndResources()
		offered := map[string][]string{}
		for _, list := range lists {
			group, version, _ := strings.Cut(list.GroupVersion, "/")
			for _, resource := range list.APIResources {
				offered[resource.Name+"."+group] = append(offered[resource.Name+"."+group], version)
			}
		}
		return err == nil && !slices.ContainsFunc(gjson.GetBytes(crds, "items").Array(), func(crd gjson.Result) bool {
			served, versions := crd.Get("spec.versions.#(served==true)#.name").Array(), offered[crd.Get("metadata.name").Str]
			settled := len(served) == len(versions) && !slices.ContainsFunc(served, func(v gjson.Result) bool { return !slices.Contains(versions, v.Str) })
			return !settled && crd.Get(`status.conditions.#(type=="NamesAccepted").status`).Str != "False"
		})
	})
}

// AwaitRight waits until a user may do something, given as the arguments of kubectl auth can-i.
func (c *Cluster) AwaitRight(tb testing.TB, user string, request ...string) {
	tb.Helper()
	ask := c.Kubectl(tb, append([]string{"auth", "can-i", "--as=" + user}, request...)...)
	c.apiServer.Await(tb, "the rights of "+user, func() bool { return ask.Run(tb).Code == 0 })
}
