package collect

import (
	"cmp"
	"context"
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"headway/agent/describe"
	"headway/agent/inventory"
)

// sidecarSamples is about how many pods are read whole to find injected sidecars.
const sidecarSamples = 300

type workloadName struct{ kind, namespace, name string }

// sample is the pod that stands for a workload. Only a pod shows what was injected into it, and which digests run.
type sample struct {
	name            types.NamespacedName
	resourceVersion string
	created         time.Time
	// marks stands for the keys of its labels and annotations, among which injectors leave theirs.
	marks uint64

	// containers is nil until the pod is read.
	containers []describe.Container
	digests    map[string]string
}

func (s *sample) compare(other *sample) int {
	return cmp.Or(s.created.Compare(other.created), compareNames(s.name, other.name))
}

// oldestPods holds the oldest pod of each controller, which has its oldest sidecars.
type oldestPods map[workloadName]*sample

func (o oldestPods) note(pod *metav1.ObjectMeta) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner.Kind == "Job" {
		return // Its pods come and go.
	}
	controller := workloadName{owner.Kind, pod.Namespace, owner.Name}
	next := sample{name: nameOf(pod), resourceVersion: pod.ResourceVersion, created: pod.CreationTimestamp.Time}
	if known := o[controller]; known == nil || next.compare(known) <= 0 {
		next.marks = marksOf(pod)
		o[controller] = new(next)
	}
}

// marksOf hashes the keys that have a prefix, in any order.
func marksOf(pod *metav1.ObjectMeta) (marks uint64) {
	for _, pairs := range []map[string]string{pod.Annotations, pod.Labels} {
		for key := range pairs {
			if strings.Contains(key, "/") {
				marks += maphash.String(marksSeed, key)
			}
		}
	}
	return marks
}

var marksSeed = maphash.MakeSeed()

// byWorkload moves the pods of a ReplicaSet that is not among the workloads to its Deployment.
func (o oldestPods) byWorkload(workloads map[workloadName]int) oldestPods {
	moved := oldestPods{}
	for name, pod := range o {
		if _, listed := workloads[name]; !listed && name.kind == "ReplicaSet" {
			name.kind, name.name = "Deployment", describe.DeploymentOf(name.name)
		}
		if _, listed := workloads[name]; listed && (moved[name] == nil || pod.compare(moved[name]) < 0) {
			moved[name] = pod
		}
	}
	return moved
}

// spread picks the workloads to look for sidecars in. Where there are too many, it takes some of each
// namespace's workloads whose pods have the same marks, from the oldest to the newest.
func (o oldestPods) spread() map[workloadName]bool {
	type likeness struct {
		namespace string
		marks     uint64
	}
	alike := map[likeness][]workloadName{}
	for name, pod := range o {
		key := likeness{name.namespace, pod.marks}
		alike[key] = append(alike[key], name)
	}
	picked := map[workloadName]bool{}
	for _, names := range alike {
		slices.SortFunc(names, func(a, b workloadName) int { return o[a].compare(o[b]) })
		share := min(len(names), 1+len(names)*sidecarSamples/len(o))
		for i := range share {
			picked[names[i*(len(names)-1)/max(1, share-1)]] = true
		}
	}
	return picked
}

// samplePods adds sidecars and digests to an inventory, whose objects are described by all.
func (c *Collector) samplePods(ctx context.Context, p *pass, inv *inventory.Inventory, all []*describe.Description) {
	i := slices.IndexFunc(p.listings, func(l *listing) bool { return l.oldest != nil && l.err == nil })
	if i < 0 {
		return
	}
	pods := p.listings[i]
	workloads := map[workloadName]int{}
	for i := range inv.Objects {
		if object := &inv.Objects[i]; object.Pods != nil {
			workloads[workloadName{object.Kind, object.Namespace, object.Name}] = i
		}
	}
	oldest, wantsDigests := pods.oldest.byWorkload(workloads), digestsWanted(inv)
	picked := oldest.spread()
	samples := map[workloadName]*sample{}
	var reads errgroup.Group
	reads.SetLimit(maxInFlight)
	for name, i := range workloads {
		pod, earlier, object := oldest[name], c.samples[name], &inv.Objects[i]
		switch replicas := object.Pods.Replicas; {
		case pod == nil && earlier != nil && (replicas == nil || *replicas > 0):
			samples[name] = earlier // It is between two pods.
		case pod == nil || !picked[name] && !wantsDigests(object):
		case earlier != nil && earlier.name == pod.name && earlier.resourceVersion == pod.resourceVersion:
			samples[name] = earlier
		default:
			samples[name] = pod
			reads.Go(func() error { return c.client.readSample(ctx, pod, earlier) })
		}
	}
	if err := reads.Wait(); err != nil {
		inv.Unread = append(inv.Unread, unlisted(inventory.SectionComponents, pods.query, err))
	}
	c.samples = samples
	for name, pod := range samples {
		object := &inv.Objects[workloads[name]]
		for _, image := range pod.compareWith(all[workloads[name]].Containers) {
			inv.Sidecars = append(inv.Sidecars, inventory.Sidecar{Namespace: name.namespace, Image: image})
		}
		if len(pod.digests) > 0 && wantsDigests(object) {
			workload := *object.Pods // Descriptions outlive a run, so they stay as they are.
			workload.Digests, object.Pods = pod.digests, &workload
		}
	}
	slices.SortFunc(inv.Sidecars, func(a, b inventory.Sidecar) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Image, b.Image))
	})
	inv.Sidecars = slices.Compact(inv.Sidecars)
}

// readSample keeps what the pod before it told, for as long as this one tells nothing else.
func (c *client) readSample(ctx context.Context, pod, earlier *sample) error {
	if earlier != nil {
		pod.containers, pod.digests = earlier.containers, earlier.digests
	}
	whole, err := one[corev1.Pod](ctx, c, "pods", pod.name, pod.resourceVersion)
	if whole == nil {
		pod.resourceVersion = "" // The next run tries again.
		return err
	}
	pod.containers = describe.Running(whole)
	return nil
}

// compareWith returns the images that the template does not ask for, and notes the digests of those that it does.
func (s *sample) compareWith(template []describe.Container) (injected []string) {
	digests := map[string]string{}
	for _, running := range s.containers {
		i := slices.IndexFunc(template, func(c describe.Container) bool { return c.Name == running.Name })
		// A mesh's gateway asks for the image "auto", and leaves it to the injector to name one.
		if i < 0 || programOf(template[i].Image) != programOf(running.Image) {
			injected = append(injected, running.Image)
			continue
		}
		// Admission may point an image at a mirror. Another tag is that of an earlier rollout.
		image := template[i].Image
		if digest := cmp.Or(running.Digest, digests[image], s.digests[image]); digest != "" && path.Base(image) == path.Base(running.Image) {
			digests[image] = digest
		}
	}
	s.digests = digests
	return injected
}

// programOf returns the last part of an image's repository.
func programOf(image string) string {
	name, _, _ := strings.Cut(path.Base(image), "@")
	name, _, _ = strings.Cut(name, ":")
	return name
}

// digestsWanted picks the workloads that have rights, that Kubernetes calls, or that act on nodes.
func digestsWanted(inv *inventory.Inventory) func(*inventory.Object) bool {
	bound := map[inventory.Account]bool{}
	for i := range inv.Bindings {
		for _, account := range inv.Bindings[i].Accounts {
			bound[account] = true
		}
	}
	return func(workload *inventory.Object) bool {
		return bound[workload.Account()] || bound[inventory.Account{Namespace: workload.Namespace}] ||
			len(workload.Pods.Backs) > 0 || workload.Pods.Privileged && workload.Kind == "DaemonSet"
	}
}
