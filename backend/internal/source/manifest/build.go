package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/source/render"
)

// overlay is a folder to build with kustomize.
type overlay struct {
	dir string
	// title and at say what asks for it.
	title string
	at    inventory.Location
	// edit changes the folder's kustomization, as Flux and Argo CD do. A folder that has none gets one for its files.
	edit      func(kustomization map[string]any)
	variables *render.Variables
}

// builder gives kustomize its files. It keeps it to the repository, and stands in where kustomize
// would download something or run Helm.
type builder struct {
	*deployment
	overlay
	out *content
	// repos are the one that is built, and those of its remote bases.
	repos []*repository
	// made holds files that exist only for the build, and charts the renders of its helmCharts.
	made   map[string]madeFile
	charts map[string][]*chartRender
	// minors are those that the current build holds for: a chart can narrow them.
	minors uint64
	opened []string
	// refused is why a file was last withheld, which kustomize buries in its own error.
	refused error
}

type madeFile struct {
	data []byte
	// place gives an object of the file its location.
	place func(*inventory.Object)
}

func (d *deployment) build(o overlay, from *origin) *content {
	b := &builder{deployment: d, overlay: o, out: d.newContent(from), repos: []*repository{from.repo}, charts: map[string][]*chartRender{}}
	b.out.dir = o.dir
	var err error
	for left := d.allMinors(); left != 0 && err == nil; left &^= b.minors {
		b.minors, b.made = left, map[string]madeFile{}
		var outputs []render.Output
		outputs, err = d.pool.Kustomize(d.ctx, render.Build{Dir: absolute(o.dir), Variables: o.variables}, b.open)
		for _, output := range outputs {
			b.readOutput(output)
		}
	}
	if err != nil {
		b.fail(err)
		return b.out
	}
	b.out.used = append(b.out.used, b.builtFrom(from.repo)...)
	return b.out
}

// builtFrom returns the opened files but for manifests that only went into a ConfigMap or a Secret, where no rule looks.
func (b *builder) builtFrom(repo *repository) []string {
	embedded, parts := map[string]bool{}, map[string]bool{}
	for _, path := range b.opened {
		c := b.written[path]
		if c == nil || c.kustomization == nil {
			continue
		}
		for _, ref := range c.kustomization.embedded {
			if found := b.referred(repo, c, ref); found != nil && found.holdsManifests() {
				embedded[found.file.Real] = true
			}
		}
		for _, part := range b.partsOf(repo, c) {
			parts[part.file.Real] = true
		}
	}
	return slices.DeleteFunc(b.opened, func(path string) bool { return embedded[path] && !parts[path] })
}

// absolute is a real path as kustomize knows it. Only on a disk is a real path absolute already.
func absolute(realPath string) string { return path.Join("/", realPath) }

// inRepository undoes absolute.
func (b *builder) inRepository(name string) (*repository, string) {
	for _, repo := range slices.Backward(b.repos) {
		realPath := name
		if len(repo.roots) > 0 && !filepath.IsAbs(repo.roots[0].Real) {
			realPath = path.Clean("." + name)
		}
		if _, inside := repo.rootOf(realPath); inside {
			return repo, realPath
		}
	}
	return b.repos[0], name
}

func (b *builder) open(name string) render.Entry {
	if made, found := b.made[name]; found {
		return render.Entry{Real: name, Data: made.data}
	}
	repo, realPath := b.inRepository(name)
	entry, err := b.openReal(repo, realPath)
	if err != nil {
		err = fmt.Errorf("%s: %w", b.shown(name), err)
		if !isKustomization(name) || !errors.Is(err, fs.ErrNotExist) {
			b.refused = err
		}
		return render.Entry{Err: err.Error()}
	}
	return entry
}

func (b *builder) openReal(repo *repository, realPath string) (render.Entry, error) {
	edited := b.edit != nil && filepath.Dir(realPath) == b.dir
	file, info, err := repo.find(realPath)
	if edited && filepath.Base(realPath) == kustomizationNames[0] && b.kustomizationIn(repo, b.dir) == nil {
		resources := folder{deployment: b.deployment, dir: b.dir, recurse: true, kustomizes: true, out: b.out}.resources()
		k := map[string]any{"resources": resources, "buildMetadata": []string{"originAnnotations"}}
		b.edit(k)
		data, err := json.Marshal(k)
		return render.Entry{Real: absolute(realPath), Data: data}, err
	}
	if err != nil || info.IsDir() {
		return render.Entry{Real: absolute(file.Real), IsDir: err == nil}, err
	}
	b.opened = append(b.opened, file.Real)
	entry := render.Entry{Real: absolute(file.Real)}
	if isKustomization(realPath) {
		if k := b.contentOf(repo, file).kustomization; k != nil && (edited || k.hasCharts || len(k.plugins)+len(k.remoteFiles) > 0 || slices.ContainsFunc(k.resources, reference.isRemote)) {
			entry.Data, err = b.rewrite(repo, realPath, k, edited)
			return entry, err
		}
	}
	entry.Data, err = repo.read(file.Real)
	return entry, err
}

// make adds a file to the build, and returns its path.
func (b *builder) make(file madeFile) string {
	name := fmt.Sprintf("/.headway/%d.yaml", len(b.made))
	b.made[name] = file
	return name
}

func (b *builder) readOutput(output render.Output) {
	repo, realPath := b.inRepository(output.Source)
	place := b.made[output.Source].place
	if b.out.dir = b.dir; place == nil {
		place = func(o *inventory.Object) { o.Location = b.at }
		if file, info, err := repo.find(realPath); err == nil && !info.IsDir() {
			b.out.dir, place = filepath.Dir(file.Real), b.placeIn(repo, file)
		}
	}
	b.out.readRendered(output.Text, func(o *inventory.Object) {
		place(o)
		if o.Minors = b.onMinors(b.minors); filepath.Dir(realPath) != b.dir {
			o.Via = cmp.Or(o.Via, b.repos[0].place(b.dir, 0).File)
		}
	})
}

// placeIn finds an object in its file, although overlays may have changed its version and added to its name.
func (b *builder) placeIn(repo *repository, file File) func(*inventory.Object) {
	source := b.contentOf(repo, file)
	return func(o *inventory.Object) {
		line, best := 1, []int(nil)
		for _, written := range source.objects {
			w := &written.Object
			likeness := []int{count(w.Kind == o.Kind), count(strings.Contains(o.Name, w.Name)) * len(w.Name), count(w.Namespace == o.Namespace)}
			if slices.Compare(likeness, best) > 0 {
				line, best = w.Line, likeness
			}
		}
		if o.Location = b.placeOf(repo, file.Real, line); repo.namedAt != nil {
			o.Form = inventory.Remote
		}
	}
}

// placeOf names a scanned file as the user did.
func (d *deployment) placeOf(repo *repository, realPath string, line int) inventory.Location {
	if c := d.written[realPath]; c != nil {
		return inventory.Location{File: c.file.Name(), Line: line}
	}
	return repo.place(realPath, line)
}
