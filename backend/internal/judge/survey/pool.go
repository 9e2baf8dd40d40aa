package survey

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/kube"
)

// Pool is nodes that are upgraded together.
type Pool struct {
	Name  string
	Nodes []*inventory.Node
	// Kubelets holds the minors that the nodes report. No label has a say in it.
	Kubelets kube.Set
	// Serverless is set where the provider alone chooses the nodes' software.
	Serverless bool
	// Declared is set for one that is only in files. Its one node stands for all.
	Declared *inventory.Declaration
}

// pools groups the nodes, in the order of the pools' names.
func (s *Survey) pools() []*Pool {
	pools := map[string]*Pool{}
	for i := range s.inv.Nodes {
		node := &s.inv.Nodes[i]
		// A virtual kubelet reports the version of a library, and runs no pods itself.
		if strings.Contains(node.Kubelet, "-vk") {
			continue
		}
		name, _ := poolOf(s.catalog, node)
		if pools[name] == nil {
			pools[name] = &Pool{Name: name, Serverless: s.Provider != nil && labelled(node, s.Provider.Serverless)}
		}
		pool := pools[name]
		pool.Nodes = append(pool.Nodes, node)
		pool.Kubelets |= kube.Only(Kubelet(node))
	}
	return slices.SortedFunc(maps.Values(pools), func(x, y *Pool) int { return cmp.Compare(x.Name, y.Name) })
}

// Kubelet returns the minor that a node reports. It is unknown until the kubelet has done so.
func Kubelet(node *inventory.Node) kube.Minor {
	minor, _ := kube.ParseMinor(node.Kubelet)
	return minor
}

// OldestKubelet returns the lowest minor among the nodes, or 0 if none is known.
func (s *Survey) OldestKubelet() kube.Minor {
	var minors kube.Set
	for _, pool := range s.Pools {
		minors |= pool.Kubelets
	}
	return minors.First()
}

const rolePrefix = "node-role.kubernetes.io/"

// MarkedBy reports whether one of the labels is what puts a node in the pool. Pools of two kinds can share a name.
func (s *Survey) MarkedBy(pool *Pool, labels []string) bool {
	return slices.ContainsFunc(pool.Nodes, func(node *inventory.Node) bool {
		_, label := poolOf(s.catalog, node)
		return slices.Contains(labels, label)
	})
}

// poolOf returns the name of a node's pool, and the catalog's label that gives it, if one does.
func poolOf(c *catalog.Catalog, node *inventory.Node) (name, label string) {
	for _, label := range c.PoolLabels {
		if name := node.Labels[string(label)]; name != "" {
			return name, string(label)
		}
	}
	if labelled(node, []string{rolePrefix + "control-plane", rolePrefix + "master"}) {
		return "control-plane", ""
	}
	for _, key := range slices.Sorted(maps.Keys(node.Labels)) {
		if role, found := strings.CutPrefix(key, rolePrefix); found {
			return role, ""
		}
	}
	return "nodes", ""
}

// Proxy is a kube-proxy DaemonSet.
type Proxy struct {
	Object  *inventory.Object
	Image   string
	Version kube.Minor
	// Use tells how surely files deploy it.
	Use inventory.Use
}

func (s *Survey) proxies() []Proxy {
	var proxies []Proxy
	for i := range s.inv.Objects {
		object := &s.inv.Objects[i]
		if object.Kind != "DaemonSet" || object.Pods == nil || s.Managed(object) {
			continue
		}
		for _, image := range object.Pods.Images {
			_, tag := SplitImage(image)
			if version, err := kube.ParseMinor(tag); imageName(image) == "kube-proxy" && err == nil {
				proxies = append(proxies, Proxy{Object: object, Image: image, Version: version})
				break
			}
		}
	}
	return proxies
}
