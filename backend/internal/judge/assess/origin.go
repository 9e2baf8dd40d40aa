package assess

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/survey"
)

// DefaultOwnerKeys are the labels and annotations that commonly name an owner.
var DefaultOwnerKeys = []string{"team", "owner", "app.kubernetes.io/team", "app.kubernetes.io/owner", "a8r.io/owner", "backstage.io/owner", "squad"}

// What users call each kind of source.
const (
	helmRelease       = "Helm release"
	argoApplication   = "Argo CD application"
	fluxKustomization = "Flux Kustomization"
)

// origin is where an object comes from, and so where it has to be fixed.
type origin struct {
	writer string
	cause  Cause
	role   catalog.Role
	// source is set if the tool's own record was read.
	source *inventory.Source
}

func (n sourceName) String() string { return n.kind + " " + qualified(n.namespace, n.name) }

func qualified(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "/" + name
}

func sourceOrigin(source *inventory.Source) origin {
	from := origin{writer: nameOf(source).String(), role: catalog.Role(source.Tool), source: source}
	switch {
	case source.Chart != "":
		from.cause = Cause{Kind: CauseChart, Name: source.Chart, Version: source.ChartVersion}
	case source.Repository != "":
		from.cause = Cause{Kind: CausePath, Name: repositoryPath(source), Version: source.Revision}
	default:
		from.cause = Cause{Kind: CausePath, Name: from.writer, Version: source.Revision}
	}
	return from
}

// repositoryPath spells a repository the same way over HTTPS and SSH, so that a fleet has one cause for it.
func repositoryPath(source *inventory.Source) string {
	repository := source.Repository
	if _, rest, found := strings.Cut(repository, "://"); found {
		repository = rest
	} else {
		repository = strings.Replace(repository, ":", "/", 1)
	}
	repository = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(repository, "git@"), "/"), ".git")
	return path.Join(repository, source.Path)
}

// taggedSource returns the source that a tool has written into an object's labels and annotations.
func taggedSource(object *inventory.Object, tool catalog.Role) (sourceName, bool) {
	var name sourceName
	switch tool {
	case catalog.Helm:
		name = sourceName{helmRelease, object.Tags["meta.helm.sh/release-namespace"], object.Tags["meta.helm.sh/release-name"]}
	case catalog.Flux:
		name = sourceName{fluxKustomization, object.Tags["kustomize.toolkit.fluxcd.io/namespace"], object.Tags["kustomize.toolkit.fluxcd.io/name"]}
	case catalog.ArgoCD:
		application, _, _ := strings.Cut(object.Tags["argocd.argoproj.io/tracking-id"], ":")
		name = sourceName{argoApplication, "", application[strings.IndexByte(application, '_')+1:]}
	}
	return name, name.name != ""
}

var chartLabel = regexp.MustCompile(`^(.+?)-(v?\d+\.\d+.*)$`)

// toolOrigin returns an object's origin in one delivery tool, from its record or else from the object's tags.
func (ix *index) toolOrigin(object *inventory.Object, tool catalog.Role) (origin, bool) {
	name, tagged := taggedSource(object, tool)
	if !tagged {
		return origin{}, false
	}
	if source := ix.sourcesByName[name]; source != nil {
		return sourceOrigin(source), true
	}
	from := origin{writer: name.String(), role: tool, cause: Cause{Kind: CausePath, Name: name.String()}}
	if chart := chartLabel.FindStringSubmatch(object.Tags["helm.sh/chart"]); chart != nil {
		from.cause = Cause{Kind: CauseChart, Name: chart[1], Version: chart[2]}
	}
	return from, true
}

func manualCause(namespace string) Cause {
	return Cause{Kind: CauseManual, Name: "kubectl in " + cmp.Or(namespace, "the cluster scope")}
}

// programOrigin returns the origin of what one field manager wrote to an object.
func (ix *index) programOrigin(object *inventory.Object, program string) origin {
	role := ix.role(program)
	if from, found := ix.toolOrigin(object, role); found {
		return from
	}
	switch role {
	case catalog.Kubectl, catalog.Editor:
		return origin{writer: program, role: role, cause: manualCause(object.Namespace)}
	case catalog.Anonymous:
		if object.Controller != nil {
			return origin{writer: program, cause: Cause{Kind: CauseClient, Name: "controller of " + object.Controller.Kind}}
		}
		return origin{writer: program, cause: Cause{Kind: CauseClient, Name: strings.TrimSuffix(program+" in "+object.Namespace, " in ")}}
	}
	return origin{writer: program, role: role, cause: ix.clientCause(program)}
}

func (ix *index) clientCause(program string) Cause {
	if ix.imageTags == nil {
		ix.imageTags = map[string]string{}
		for i := range ix.Inventory.Objects {
			if pods := ix.Inventory.Objects[i].Pods; pods != nil {
				for _, image := range pods.Images {
					name, tag := splitImage(image)
					ix.imageTags[name] = tag
				}
			}
		}
	}
	return Cause{Kind: CauseClient, Name: program, Version: ix.imageTags[program]}
}

// splitImage returns the last part of an image's repository, and its tag.
func splitImage(image string) (name, tag string) {
	repository, tag := survey.SplitImage(image)
	return path.Base(repository), tag
}

// fileOrigin groups files by their folder, where they have one, and piped objects by their chart.
func fileOrigin(object *inventory.Object) origin {
	from := origin{writer: object.File, cause: Cause{Kind: CausePath, Name: path.Dir(object.File)}}
	switch {
	case object.Template != "":
		from.cause.Kind = CauseChart
		from.cause.Name, _, _ = strings.Cut(object.Template, "/")
	case object.File == inventory.Stdin:
		from.cause.Name = "standard input"
	case from.cause.Name == ".":
		from.cause.Name = object.File
	}
	return from
}

// originOf returns who keeps an object as it is: its file, its delivery tool, or else its first writer.
func (ix *index) originOf(object *inventory.Object) origin {
	if ix.isManifest(object) {
		return fileOrigin(object)
	}
	for _, tool := range []catalog.Role{catalog.ArgoCD, catalog.Flux, catalog.Helm} {
		if from, found := ix.toolOrigin(object, tool); found {
			return from
		}
	}
	if claims := ix.claimsOn(object.Ref); len(claims) > 0 {
		return sourceOrigin(claims[0].source)
	}
	program := "kubectl"
	for _, writer := range object.Writers {
		if role := ix.role(writer.Manager); role != catalog.ControlPlane && role != catalog.Editor && writer.Subresource == "" {
			program = programName(writer.Manager)
			break
		}
	}
	return ix.programOrigin(object, program)
}

// about starts a finding whose subject is an object of the inventory.
func about(ix *index, object *inventory.Object) draft {
	from := ix.originOf(object)
	var revision string
	if from.source != nil {
		revision = from.source.Revision
	}
	return draft{
		Mark: revision,
		Ref:  object.Ref, Location: object.Location, Writer: from.writer, Cause: from.cause,
		Owner: ix.owner(object, from.source, object.Namespace), Scopes: []Scope{ix.objectScope(object.Ref)},
		Effect: Effect{Unapplied: ix.isManifest(object)}, rendering: renderingOf(object),
	}
}

// owner returns whom the object, its source or its namespace names. Any may be missing.
func (ix *index) owner(object *inventory.Object, source *inventory.Source, namespace string) string {
	var owner string
	if object != nil {
		owner = ix.ownerIn(object.Tags)
	}
	if owner == "" && source != nil {
		owner = ix.ownerIn(source.Tags)
		if source.Tool == inventory.ToolHelm {
			namespace = cmp.Or(namespace, home(source))
		}
	}
	if owner != "" {
		return owner
	}
	if ix.namespaceOwners == nil {
		ix.namespaceOwners = map[string]string{}
		for _, o := range ix.objectsOf("Namespace") {
			if o.Namespace == "" && inventory.Group(o.APIVersion) == "" {
				ix.namespaceOwners[o.Name] = ix.ownerIn(o.Tags)
			}
		}
	}
	return ix.namespaceOwners[namespace]
}

func (ix *index) ownerIn(tags map[string]string) string {
	for _, key := range ix.OwnerKeys {
		if owner := tags[key]; owner != "" {
			return owner
		}
	}
	return ""
}
