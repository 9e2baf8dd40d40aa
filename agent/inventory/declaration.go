package inventory

import "strings"

// Declaration is software that files name by its version. Its location is that of the version, where that was found.
type Declaration struct {
	Kind DeclarationKind
	// By is what declares it.
	By Ref
	Location
	// Name is that of the chart, of the provider's add-on, or of the node pool.
	Name, Namespace string
	// Repository is a chart's: an address, or only the name that the files give it, or empty.
	Repository string
	// MissingSource is the kind of the object that states the chart, where that is not among the files. Name is then its name.
	MissingSource string
	// Provider is set for its add-ons and node images.
	Provider string
	// Version is as written: exact, a range, computed, or empty for the newest. For nodes it is the type of their image.
	Version, Digest string
	Use             Use

	// AtHand is set for a chart whose objects are in the inventory, and Failed for one that has a gap of its own.
	AtHand, Failed bool
	// Images are those that a chart's values set, and ClusterRights says that the values bind a cluster role.
	Images        []ValueImage
	ClusterRights bool
	// Switches holds the values named enabled or create, by their paths.
	Switches map[string]bool

	// Column is where the version starts on its line, in characters from 1. Held says why it cannot be changed there.
	Column int
	Held   string
}

// DeclarationKind says what is declared.
type DeclarationKind int

// The kinds.
const (
	DeclaresChart DeclarationKind = iota
	DeclaresProviderAddOn
	DeclaresNodeImage
	// DeclaresRelease names a release of the project whose source is at Repository.
	DeclaresRelease
)

// DefaultImage is the version of a node image that is left to the provider.
const DefaultImage = "default"

// ValueImage is an image, or only its tag, at a path of a chart's values such as controller.image.
type ValueImage struct{ Path, Repository, Tag string }

// Computed stands for a part of a text that is known only when it is applied.
const Computed = "$(computed)"

// IsComputed reports whether a name or a version holds a variable or a template's action.
func IsComputed(text string) bool { return strings.ContainsAny(text, "${") }
