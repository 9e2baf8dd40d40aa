package render

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/yaml"
)

// Build is a kustomization to build.
type Build struct {
	// Dir is the absolute path of its folder.
	Dir string
	// Variables, if set, are substituted in its objects as Flux does.
	Variables *Variables
}

// Kustomize builds a kustomization as `kubectl kustomize` does, and returns an output for each
// object. It may use whichever files open gives it, as under Flux.
func (p *Pool) Kustomize(ctx context.Context, build Build, open Opener) ([]Output, error) {
	result, err := p.run(ctx, job{Build: &build}, open)
	if err != nil {
		return nil, err
	}
	return result.Outputs, nil
}

func (b *Build) run(open Opener) ([]Output, error) {
	// A kustomization's own schema would stay for the next.
	defer func(builtin string) {
		if openapi.GetSchemaVersion() != builtin {
			openapi.ResetOpenAPI()
		}
	}(openapi.GetSchemaVersion())

	hashesObjects := false
	built, err := b.build(func(name string) Entry {
		entry := open(name)
		hashesObjects = hashesObjects || bytes.Contains(entry.Data, []byte(hashRequest))
		if path.Dir(name) == b.Dir && slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) && entry.Err == "" {
			entry.Data = withOrigins(entry.Data)
		}
		return entry
	})
	objects := built
	if err != nil {
		return nil, err
	}
	if hashesObjects {
		// The hash in such an object's name would cover the note of its origin.
		if plain, err := b.build(open); err == nil && len(plain) == len(built) {
			objects = plain
		}
	}
	outputs := make([]Output, len(objects))
	for i, object := range objects {
		if outputs[i], err = b.output(object, built[i]); err != nil {
			return nil, fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	if size(outputs) > maxOutput {
		return nil, errTooMuchOutput
	}
	return outputs, nil
}

// hashRequest is in the annotation by which any object can have a hash in its name, as generated ones do.
const hashRequest = "/needsHashSuffix"

func (b *Build) build(open Opener) ([]*resource.Resource, error) {
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(&askedFS{entries: map[string]Entry{}, open: open}, b.Dir)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

// withOrigins has a kustomization say which file each object comes from. kustomize reports one that does not parse.
func withOrigins(kustomization []byte) []byte {
	var k types.Kustomization
	if k.Unmarshal(kustomization) != nil {
		return kustomization
	}
	k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
	edited, err := yaml.Marshal(k)
	if err != nil {
		return kustomization
	}
	return edited
}

func (b *Build) output(object, withOrigin *resource.Resource) (output Output, err error) {
	origin, err := withOrigin.GetOrigin()
	if err != nil {
		return output, err
	}
	if origin != nil {
		// A generated object has no path but that of the kustomization.
		output.Source = path.Join(b.Dir, origin.Path, origin.ConfiguredIn)
	}
	if err := object.SetOrigin(nil); err != nil {
		return output, err
	}
	if output.Text, err = object.MarshalJSON(); err != nil {
		return output, err
	}
	output.Text, err = b.Variables.substitute(object, output.Text)
	return output, err
}

// postRender passes a chart's outputs through a kustomization.
func postRender(kustomization []byte, outputs []Output) ([]Output, error) {
	var k types.Kustomization
	if err := k.Unmarshal(kustomization); err != nil {
		return nil, err
	}
	files, sources := map[string][]byte{}, map[string]Output{}
	for i, output := range outputs {
		name := "/" + strconv.Itoa(i)
		k.Resources, files[name], sources[name] = append(k.Resources, name), output.Text, output
	}
	var err error
	if files["/kustomization.yaml"], err = yaml.Marshal(k); err != nil {
		return nil, err
	}
	objects, err := (&Build{Dir: "/"}).run(func(name string) Entry {
		if data, found := files[name]; found || name == "/" {
			return Entry{Real: name, IsDir: !found, Data: data}
		}
		return Entry{Err: "a post-renderer has no files"}
	})
	for i, object := range objects {
		objects[i].Source, objects[i].Template = sources[object.Source].Source, sources[object.Source].Template
	}
	return objects, err
}
