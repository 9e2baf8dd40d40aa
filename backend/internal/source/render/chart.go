package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	"helm.sh/helm/v4/pkg/strvals"
)

// Chart is a release of a chart, to be rendered for each of the clusters.
type Chart struct {
	Files              []File
	Release, Namespace string
	// Values are laid over the chart's own, in order.
	Values []Values
	// PostRenderers are kustomizations without resources, which the objects go through in order.
	PostRenderers [][]byte
	SkipCRDs      bool
	Clusters      []Cluster
	// CustomAPIs are served by each of the clusters, besides its own.
	CustomAPIs []string
}

// File is a file of a chart. Its name starts at the chart's folder.
type File struct {
	Name string
	Data []byte
}

// Values has one of Helm's --values, --set and --set-string.
type Values struct {
	YAML           []byte
	Set, SetString string
}

// Chart renders a chart as `helm template --include-crds` does. It skips the values' schema, which
// can refer to files and URLs, and the chart's kubeVersion, which is judged apart.
func (p *Pool) Chart(ctx context.Context, chart Chart) (*Result, error) {
	return p.run(ctx, job{Chart: &chart}, nil)
}

// Unpack returns the files of a packaged chart.
func Unpack(packaged []byte) ([]File, error) {
	unpacked, err := archive.LoadArchiveFiles(bytes.NewReader(packaged))
	files := make([]File, len(unpacked))
	for i, file := range unpacked {
		files[i] = File{file.Name, file.Data}
	}
	return files, err
}

// release is a chart that is ready to render.
type release struct {
	*Chart
	chart  *helmchart.Chart
	values map[string]any
	// sources maps what Helm calls a file to its name among Files. An alias makes them differ.
	sources map[string]string
	Result
}

func (c *Chart) render(progress func()) (Result, error) {
	r := &release{Chart: c, sources: map[string]string{}}
	if err := r.load(); err != nil {
		return Result{}, err
	}
	known := map[[2]string]int{}
	for _, alike := range c.distinctClusters() {
		outputs, err := r.renderFor(alike.Cluster)
		if err != nil {
			return Result{}, err
		}
		for _, output := range outputs {
			key := [2]string{output.Template, string(output.Text)}
			if _, found := known[key]; !found {
				known[key], r.Outputs = len(r.Outputs), append(r.Outputs, output)
			}
			r.Outputs[known[key]].Minors |= alike.minors
		}
		if size(r.Outputs) > maxOutput {
			return Result{}, errTooMuchOutput
		}
		progress()
	}
	return r.Result, nil
}

func size(outputs []Output) (total int) {
	for _, output := range outputs {
		total += len(output.Text)
	}
	return total
}

func (r *release) load() (err error) {
	// Helm keeps each file's bytes, which is how a file is known again under its new name.
	files, names := make([]*archive.BufferedFile, len(r.Files)), map[*byte]string{}
	for i, file := range r.Files {
		if files[i] = (&archive.BufferedFile{Name: file.Name, Data: file.Data}); len(file.Data) > 0 {
			names[&file.Data[0]] = file.Name
		}
	}
	if r.chart, err = loader.LoadFiles(files); err != nil {
		return err
	}
	if r.values, err = Merge(r.Values); err != nil {
		return fmt.Errorf("its values: %w", err)
	}
	declared := dependencyNames(r.chart)
	if err := chartutil.ProcessDependencies(r.chart, r.values); err != nil {
		return err
	}
	enabled := dependencyNames(r.chart)
	r.Disabled = slices.DeleteFunc(declared, func(name string) bool { return slices.Contains(enabled, name) })
	r.index(r.chart, names)
	return nil
}

func dependencyNames(chart *helmchart.Chart) (names []string) {
	for _, dependency := range chart.Metadata.Dependencies {
		names = append(names, cmp.Or(dependency.Alias, dependency.Name))
	}
	for _, subchart := range chart.Dependencies() {
		names = append(names, dependencyNames(subchart)...)
	}
	return names
}

func (r *release) index(chart *helmchart.Chart, names map[*byte]string) {
	for _, file := range slices.Concat(chart.Templates, chart.Files) {
		if len(file.Data) > 0 {
			r.sources[path.Join(chart.ChartFullPath(), file.Name)] = names[&file.Data[0]]
		}
	}
	for _, dependency := range chart.Dependencies() {
		r.index(dependency, names)
	}
}

// Merge lays values over one another, as Helm does.
func Merge(layers []Values) (map[string]any, error) {
	merged := map[string]any{}
	for _, layer := range layers {
		values, err := loader.LoadValues(bytes.NewReader(layer.YAML))
		merged = loader.MergeMaps(merged, values)
		if err := cmp.Or(err, strvals.ParseInto(layer.Set, merged), strvals.ParseIntoString(layer.SetString, merged)); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

func (r *release) renderFor(cluster Cluster) ([]Output, error) {
	texts, err := r.execute(cluster, engine.Engine{})
	if err != nil {
		r.Refusal = cmp.Or(r.Refusal, err.Error())
		if texts = r.salvage(cluster); texts == nil {
			return nil, errors.New(r.Refusal)
		}
	}
	var outputs []Output
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !strings.HasSuffix(name, "NOTES.txt") && strings.TrimSpace(texts[name]) != "" {
			// Helm adds a line end, which a block of text then keeps.
			outputs = append(outputs, Output{Source: r.sources[name], Template: name, Text: []byte(withoutUnknownHooks(texts[name]) + "\n")})
		}
	}
	for _, kustomization := range r.PostRenderers {
		if outputs, err = postRender(kustomization, outputs); err != nil {
			return nil, fmt.Errorf("its post-renderer: %w", err)
		}
	}
	if !r.SkipCRDs {
		for _, crd := range r.chart.CRDObjects() {
			outputs = append(outputs, Output{Source: r.sources[crd.Filename], Template: crd.Filename, Text: crd.File.Data})
		}
	}
	return outputs, nil
}

// maxDropped is how many templates of a chart may fail before the rest are given up too.
const maxDropped = 4

// salvage renders what it can of a chart that fails, or returns nil. Helm's linter passes over `required` and `fail`.
func (r *release) salvage(cluster Cluster) map[string]string {
	for {
		texts, err := r.execute(cluster, engine.Engine{LintMode: true})
		if err == nil {
			return texts
		}
		if len(r.Unrendered) == maxDropped || !r.drop(r.chart, err.Error()) {
			return nil
		}
	}
}

// drop takes the template that an error names out of its chart.
func (r *release) drop(chart *helmchart.Chart, failure string) bool {
	for i, file := range chart.Templates {
		name := path.Join(chart.ChartFullPath(), file.Name)
		if strings.Contains(failure, name+":") && !strings.HasPrefix(path.Base(name), "_") {
			chart.Templates, r.Unrendered = slices.Concat(chart.Templates[:i], chart.Templates[i+1:]), append(r.Unrendered, r.sources[name])
			return true
		}
	}
	return slices.ContainsFunc(chart.Dependencies(), func(subchart *helmchart.Chart) bool { return r.drop(subchart, failure) })
}

func (r *release) execute(cluster Cluster, e engine.Engine) (map[string]string, error) {
	version, err := common.ParseKubeVersion(cluster.version())
	if err != nil {
		return nil, err
	}
	capabilities := &common.Capabilities{KubeVersion: *version, APIVersions: slices.Concat(cluster.APIs, r.CustomAPIs), HelmVersion: common.DefaultCapabilities.HelmVersion}
	options := common.ReleaseOptions{Name: cmp.Or(r.Release, "release-name"), Namespace: cmp.Or(r.Namespace, "default"), Revision: 1, IsInstall: true}
	const skipSchema = true
	values, err := commonutil.ToRenderValuesWithSchemaValidation(r.chart, r.values, options, capabilities, skipSchema)
	if err != nil {
		return nil, err
	}
	e.CustomTemplateFuncs = ownFuncs()
	// Only lookups use the context, and there is no cluster to ask.
	return e.RenderWithContext(context.Background(), r.chart, values)
}
