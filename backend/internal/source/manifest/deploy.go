package manifest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"headway/agent/describe"
	"headway/agent/inventory"
	"headway/backend/internal/source/render"
)

// deployment works out what the files put into clusters. It starts from those that nothing else
// refers to, and follows what they render. A file that a render has used is not judged by itself.
type deployment struct {
	*Scanner
	// ctx ends renders and downloads, also when they are out of time. Only interrupt ends the scan.
	ctx, interrupt context.Context

	repo     *repository
	pool     render.Pool
	clusters func() []render.Cluster
	sources  sourceIndex

	// written holds the scanned files by their real path, and others those that were only referred to.
	written map[string]*content
	others  sync.Map
	// chartsByName holds the folders of the scanned charts.
	chartsByName map[string][]string

	// customAPIs are those that the files use or define, which a release's cluster then has.
	customAPIs func() []string
	// delivering remembers chartDelivers.
	delivering map[string]bool

	all Objects
	// deliveries and declarers wait to be followed.
	deliveries, declarers []*Object
	followed              map[[sha256.Size]byte]bool
	used, started         map[string]bool
	// rendered holds what each render has made.
	rendered       []*content
	objects, bytes atomic.Int64
}

// task is one render.
type task func() *content

func (s *Scanner) deploy(ctx context.Context, w *walker, contents []*content) (*deployment, error) {
	repo, wanted, patience := w.repo, w.wanted, cmp.Or(s.Patience, defaultPatience)
	limited, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("rendering has stopped after %v in all", patience))
	defer cancel()
	d := &deployment{
		Scanner: s, ctx: limited, interrupt: ctx, repo: repo, pool: render.Pool{Limits: s.Limits}, clusters: sync.OnceValue(s.Clusters),
		written: make(map[string]*content, len(contents)), chartsByName: map[string][]string{}, all: Objects{byName: map[[2]string][]*Object{}},
		delivering: map[string]bool{}, followed: map[[sha256.Size]byte]bool{}, used: map[string]bool{}, started: make(map[string]bool, len(contents)),
	}
	defer d.pool.Close()
	for _, c := range contents {
		if d.written[c.file.Real] = c; c.chart != nil && !c.chart.packaged {
			d.chartsByName[c.chart.Name] = append(d.chartsByName[c.chart.Name], filepath.Dir(c.file.Real))
		}
	}
	d.customAPIs = sync.OnceValue(func() []string { return customAPIs(contents) })
	d.markPatches(contents)
	for _, c := range contents {
		d.all.add(c.kept)
	}
	d.sources = d.indexSources(contents)
	d.readFiles(contents, wanted)
	d.follow()
	d.startAll(slices.Clone(contents))
	d.startAll(d.ignoredCharts(contents))
	d.readReleases(contents)
	return d, ctx.Err()
}

func (d *deployment) startAll(waiting []*content) {
	for d.interrupt.Err() == nil {
		if waiting = slices.DeleteFunc(waiting, d.isDone); len(waiting) == 0 {
			return
		}
		d.start(d.entrances(waiting))
	}
}

// ignoredCharts returns those that lie in the folder of another, which has not taken them in.
func (d *deployment) ignoredCharts(contents []*content) (charts []*content) {
	for _, c := range contents {
		if c.inChart && filepath.Base(c.file.Real) == chartFile && !d.used[c.file.Real] {
			charts, d.started[c.file.Real] = append(charts, d.contentOf(d.repo, c.file)), false
		}
	}
	return charts
}

func (d *deployment) isDone(c *content) bool {
	return d.started[c.file.Real] || d.used[c.file.Real] && !d.hasValues(c)
}

// start deploys files as they are, and all that follows from them.
func (d *deployment) start(entrances []*content) {
	var tasks []task
	for _, c := range entrances {
		d.started[c.file.Real] = true
		dir := filepath.Dir(c.file.Real)
		from := &origin{repo: d.repo, root: dir}
		switch {
		case c.chart != nil:
			tasks = append(tasks, func() *content { return d.renderAlone(c, from) })
		case c.kustomization != nil && !c.kustomization.component:
			tasks = append(tasks, func() *content {
				return d.build(overlay{dir: dir, at: inventory.Location{File: c.file.Name(), Line: 1}, title: "the kustomization"}, from)
			})
		case len(c.kept) > 0:
			c.from.asWritten = false
			d.enqueue(c.kept)
		}
	}
	d.run(tasks)
	d.follow()
}

func (d *deployment) enqueue(objects []*Object) {
	for _, o := range objects {
		if isFluxDelivery(o) || isApplication(o.Ref) {
			d.deliveries = append(d.deliveries, o)
		}
		if o.is(fluxHelm, "HelmRelease") || slices.ContainsFunc(d.Readers, func(r Reader) bool { return r.WantsObject != nil && r.WantsObject(o.Ref) }) {
			d.declarers = append(d.declarers, o)
		}
	}
}

// follow leaves each object until those that it may refer to have been rendered.
func (d *deployment) follow() {
	for len(d.deliveries)+len(d.declarers) > 0 && d.interrupt.Err() == nil {
		var tasks []task
		if len(d.deliveries) > 0 {
			var ready []*Object
			ready, d.deliveries = split(d.deliveries, d.hasVariables)
			for _, o := range ready {
				tasks = append(tasks, d.once(o, "delivery", d.deliver)...)
			}
		} else {
			for _, o := range d.declarers {
				tasks = append(tasks, d.once(o, "declarer", d.readDeclarer)...)
			}
			d.declarers = nil
		}
		d.run(tasks)
	}
}

// split returns those that pass a test, and the rest. If none passes, it takes all.
func split[T any](all []T, test func(T) bool) (taken, rest []T) {
	for _, one := range all {
		if test(one) {
			taken = append(taken, one)
		} else {
			rest = append(rest, one)
		}
	}
	if len(taken) == 0 {
		return all, nil
	}
	return taken, rest
}

// once follows an object unless the same has been, as where Flux deploys its own Kustomization.
func (d *deployment) once(o *Object, as string, follow func(*Object) []task) []task {
	if stop := d.stopped(); stop != nil {
		return []task{stop}
	}
	key := sha256.Sum256(fmt.Append(nil, as, o.from.root, o.Ref, o.File, specOf[any](o)))
	switch {
	case d.followed[key]:
		return nil
	case o.from.depth >= maxDeliveryDepth || len(d.followed) >= maxRenders:
		return []task{failing(o.Location, inventory.ReasonUnrendered, "%s is not followed: it comes after %d deliveries in a row, or %d renders", o, maxDeliveryDepth, maxRenders)}
	}
	d.followed[key] = true
	return follow(o)
}

func failing(at inventory.Location, reason inventory.Reason, format string, args ...any) task {
	return func() *content {
		c := &content{}
		c.failAt(at, reason, format, args...)
		return c
	}
}

func (d *deployment) deliver(o *Object) []task {
	if isApplication(o.Ref) {
		return d.application(o)
	}
	return []task{d.fluxKustomization(o)}
}

func (d *deployment) readDeclarer(o *Object) (tasks []task) {
	if o.is(fluxHelm, "HelmRelease") {
		tasks = append(tasks, d.helmRelease(o))
	}
	for _, reader := range d.Readers {
		if reader.WantsObject != nil && reader.WantsObject(o.Ref) {
			declared := d.inTime(func() Declared { return reader.Object(o, &d.all, o.from.repo.read) })
			declared.doubt(o.use)
			tasks = append(tasks, d.declare(declared, o.from.next(), o.Dir)...)
		}
	}
	return tasks
}

func (d *deployment) declare(declared Declared, from *origin, dir string) []task {
	tasks := []task{func() *content {
		c := d.newContent(from)
		c.unread, c.declarations = declared.Unread, declared.Declarations
		for _, manifest := range declared.Manifests {
			if origin := d.written[manifest.Origin]; origin != nil && origin.holdsManifests() && manifest.Verbatim {
				continue
			}
			c.used = append(c.used, manifest.Origin)
			c.dir = cmp.Or(dir, filepath.Dir(locate(d.FS, manifest.File).Real))
			kept, objects := len(c.kept), len(c.objects)
			c.readRendered(manifest.Text, func(o *inventory.Object) {
				o.Location, o.Form, o.Use = manifest.Location, inventory.Template, manifest.Use
			})
			for _, o := range c.kept[kept:] {
				o.use = manifest.Use
			}
			if manifest.Partial {
				for _, described := range c.objects[objects:] {
					*described = describe.Description{Object: described.Object}
				}
			}
		}
		return c
	}}
	for _, release := range declared.Releases {
		tasks = append(tasks, func() *content { return d.install(release, from) })
	}
	return tasks
}

// run renders side by side, and takes the results in order.
func (d *deployment) run(tasks []task) {
	made := make([]*content, len(tasks))
	d.each(d.interrupt, len(tasks), func(i int) {
		if stop := d.stopped(); stop != nil {
			tasks[i] = stop
		}
		made[i] = tasks[i]()
		d.objects.Add(int64(len(made[i].objects)))
		d.bytes.Add(int64(made[i].bytes))
	})
	if d.interrupt.Err() != nil {
		return
	}
	for _, c := range made {
		d.rendered = append(d.rendered, c)
		d.all.add(c.kept)
		d.enqueue(c.kept)
		for _, path := range c.used {
			d.used[path] = true
		}
		for _, path := range c.tried {
			d.started[path] = true
		}
	}
}

// contentOf returns a file as it is written, also one that is not among those scanned.
func (d *deployment) contentOf(repo *repository, file File) *content {
	if c := d.written[file.Real]; c != nil && !c.inChart {
		return c
	}
	read, _ := d.others.LoadOrStore(file.Real, sync.OnceValue(func() *content { return d.read(file, repo) }))
	return read.(func() *content)()
}
