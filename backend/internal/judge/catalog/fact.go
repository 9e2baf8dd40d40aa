package catalog

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
)

// Fact is one "class:value" of a condition. Its class says which of the other fields are set.
type Fact struct {
	Class, Value string
	// Name is the image, add-on or Pod Security level that a value starts with.
	Name     string
	Versions *semver.Constraints
	Pattern  *regexp.Regexp
	Request  Request
	Minor    kube.Minor

	text string
	of   bearer
}

// Request is a verb or an operation on a resource.
type Request struct{ Verb, Group, Resource, Subresource string }

func (f *Fact) String() string { return f.text }

// IsTrait reports whether the fact is one that the agent lists on each object.
func (f *Fact) IsTrait() bool { return slices.Contains(traitClasses, f.Class) }

// OfCluster reports whether the fact is the same for every subject.
func (f *Fact) OfCluster() bool { return f.of == ofCluster }

// Admits reports whether a known release meets the fact's constraint, whatever its build's suffix.
func (f *Fact) Admits(r Release) bool {
	return f.Versions.Check(semver.New(r.major(), r.minor(), r.patch(), "", ""))
}

// bearer is a set of the things that have facts.
type bearer int

const (
	ofObject bearer = 1 << iota
	ofWebhook
	ofNode
	ofCluster
)

type factClass struct {
	of bearer
	// parse is nil where any value will do.
	parse func(*Fact) error
}

var (
	keyClasses   = []string{"annotation", "label", "podAnnotation", "podLabel", "selector", "toleration", "taint"}
	traitClasses = append([]string{"volume", "csi", "provisioner", "field"}, keyClasses...)
)

var factClasses = withTraits(map[string]factClass{
	"kind":        {ofObject, nil},
	"group":       {ofObject, nil},
	"name":        {ofObject, parseGlob},
	"in":          {ofObject, parseGlob},
	"image":       {ofObject, parseRelease},
	"backs":       {ofObject, oneOf(inventory.BacksWebhook, inventory.BacksAPI, inventory.BacksCSI)},
	"right":       {ofObject, parseRequest},
	"podSecurity": {ofObject, parseLevel},

	"intercepts": {ofWebhook, parseOperation},
	"names":      {ofWebhook, func(f *Fact) error { return f.Request.parseResource(f.Value) }},
	"webhook":    {ofWebhook, oneOf("failClosed", "service", "narrowed")},

	"os":        {ofNode, parsePattern},
	"runtime":   {ofNode, parsePattern},
	"kernel":    {ofNode, parseVersions},
	"kubelet":   {ofNode, parseVersions},
	"nodeLabel": {ofNode, nil},
	"cloud":     {ofNode, nil},

	"provider":     {ofCluster, nil},
	"controlPlane": {ofCluster, oneOf("managed", "self-run")},
	"server":       {ofCluster, parseVersions},
	"etcd":         {ofCluster, parseVersions},
	"setting":      {ofCluster, parseSetting},
	"flags":        {ofCluster, oneOf("unread")},
	"addOn":        {ofCluster, parseRelease},
	"api":          {ofCluster, nil},
	"crd":          {ofCluster, nil},
})

func withTraits(classes map[string]factClass) map[string]factClass {
	for _, class := range traitClasses {
		classes[class] = factClass{ofObject, func(f *Fact) error { return validateTrait(f.String()) }}
	}
	return classes
}

// FactClasses returns the classes that a condition can name, in order.
func FactClasses() []string { return slices.Sorted(maps.Keys(factClasses)) }

// ParseFact reads "class:value".
func ParseFact(text string) (*Fact, error) {
	f := &Fact{text: text}
	f.Class, f.Value, _ = strings.Cut(text, ":")
	class, known := factClasses[f.Class]
	if !known || f.Value == "" || f.Value != strings.TrimSpace(f.Value) {
		return nil, fmt.Errorf("fact %q is not class:value with a class among %v", text, FactClasses())
	}
	if f.of = class.of; class.parse != nil {
		if err := class.parse(f); err != nil {
			return nil, fmt.Errorf("fact %q: %w", text, err)
		}
	}
	return f, nil
}

// validateTrait refuses a trait that no object could have, since its entry would pass everything in silence.
func validateTrait(trait string) error {
	class, value, _ := strings.Cut(trait, ":")
	if !slices.Contains(traitClasses, class) || value == "" {
		return fmt.Errorf("trait %q is not class:value with a class among %v", trait, traitClasses)
	}
	if slices.Contains(keyClasses, class) && !inventory.TraitKey(value) && trait != "toleration:*" {
		return fmt.Errorf("trait %q: the agent only reports keys under kubernetes.io, k8s.io and karpenter.sh", trait)
	}
	return nil
}

func oneOf[T ~string](values ...T) func(*Fact) error {
	return func(f *Fact) error {
		if !slices.Contains(values, T(f.Value)) {
			return fmt.Errorf("the value is not one of %v", values)
		}
		return nil
	}
}

func parseGlob(f *Fact) error {
	_, err := path.Match(f.Value, "")
	return err
}

func parsePattern(f *Fact) (err error) {
	f.Pattern, err = regexp.Compile(f.Value)
	return err
}

func parseVersions(f *Fact) (err error) {
	f.Versions, err = semver.NewConstraint(f.Value)
	return err
}

// parseRelease reads a name, and any constraint after it: "etcd <3.5.26".
func parseRelease(f *Fact) (err error) {
	var constraint string
	if f.Name, constraint, _ = strings.Cut(f.Value, " "); constraint != "" {
		f.Versions, err = semver.NewConstraint(constraint)
	}
	return err
}

func parseLevel(f *Fact) (err error) {
	var minor string
	f.Name, minor, _ = strings.Cut(f.Value, "@")
	if f.Minor, err = kube.ParseMinor(minor); err != nil || f.Name != "baseline" && f.Name != "restricted" {
		return errors.New("the value is baseline or restricted with a minor, such as baseline@1.34")
	}
	return nil
}

// parseRequest reads a verb and a resource: "get pods/exec".
func parseRequest(f *Fact) error {
	var resource string
	f.Request.Verb, resource, _ = strings.Cut(f.Value, " ")
	return f.Request.parseResource(resource)
}

func parseOperation(f *Fact) error {
	operation, _, _ := strings.Cut(f.Value, " ")
	if !slices.Contains([]string{"CREATE", "UPDATE", "DELETE", "CONNECT", "*"}, operation) {
		return errors.New("it starts with CREATE, UPDATE, DELETE, CONNECT or *")
	}
	return parseRequest(f)
}

func (r *Request) parseResource(text string) error {
	var qualified string
	qualified, r.Subresource, _ = strings.Cut(text, "/")
	if r.Resource, r.Group, _ = strings.Cut(qualified, "."); r.Resource == "" || strings.ContainsAny(text, " *") {
		return errors.New("a resource is written as pods/exec or deployments.apps/scale")
	}
	return nil
}
