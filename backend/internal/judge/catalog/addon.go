package catalog

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"headway/agent/inventory"
	"headway/backend/internal/judge/kube"
)

// AddOn is a project that runs in a cluster and has its own idea of which Kubernetes it works on.
type AddOn struct {
	Name string `yaml:"name"`
	// Images are the ends of the image repositories whose tag is its release, and NotImages those of look-alikes.
	Images    []string `yaml:"images"`
	NotImages []string `yaml:"notImages"`
	// Parts are the images of its other workloads, and Sidecars those that it injects into others' pods.
	Parts    []string `yaml:"parts"`
	Sidecars []string `yaml:"sidecars"`
	// NeedsRights is set where the image is just as often run for another cluster, so that only cluster-wide rights make it this one's.
	NeedsRights bool `yaml:"needsRights"`
	// TagMajors translates the major of an image tag, where tags count apart from releases.
	TagMajors map[uint64]uint64 `yaml:"tagMajors"`
	Charts    []string          `yaml:"charts"`
	// ChartIsRelease is set where the version of its chart is its release.
	ChartIsRelease bool `yaml:"chartIsRelease"`
	// NewestChart is the last version of its chart that is known to install the newest line, where that has a later major than the first.
	NewestChart Release `yaml:"newestChart"`
	// ChartsWithV are the versions of its charts that are published with a leading v, where the others are not.
	ChartsWithV *Releases `yaml:"chartsWithV"`
	// CRDTag is the annotation that holds the release, for an add-on that is only CRDs.
	CRDTag string `yaml:"crdTag"`

	// Independent says why it does not depend on Kubernetes's version, for one that only seems to.
	Independent string `yaml:"independent"`
	Claim       Claim  `yaml:"claim"`
	// Releases are in order, oldest first.
	Releases []Line    `yaml:"releases"`
	Limits   []Limit   `yaml:"limits"`
	Failures []Failure `yaml:"failures"`
	Drops    []Drop    `yaml:"drops"`
	// Skips says how far one upgrade of it may go, and Stops are releases that none may pass.
	Skips Skips     `yaml:"skips"`
	Stops []Release `yaml:"stops"`
	// Retired says since when, and what to use instead.
	Retired string `yaml:"retired"`

	UpgradeGuide string `yaml:"upgradeGuide"`
	ReleaseNotes string `yaml:"releaseNotes"`
	Source       string `yaml:"source"`
	// MovedFrom is the GitHub repository that it once had, as OWNER/NAME, which files still name.
	MovedFrom string `yaml:"movedFrom"`
	// Checked is the date of the source as it was read.
	Checked Day `yaml:"checked"`
	// ChartIndex is its Helm repository's index, and EndOfLifeProduct its name at endoflife.date.
	ChartIndex       string `yaml:"chartIndex"`
	EndOfLifeProduct string `yaml:"endOfLifeProduct"`
	// RangesFrom is where its makers state its ranges in a form that a program can read.
	RangesFrom RangeSource `yaml:"rangesFrom"`
}

// RangeSource is a file of ranges, and the name of its format.
type RangeSource struct {
	Format string `yaml:"format"`
	URL    string `yaml:"url"`
}

// AddOn returns the add-on of a name, or nil.
func (c *Catalog) AddOn(name string) *AddOn {
	for i := range c.AddOns {
		if c.AddOns[i].Name == name {
			return &c.AddOns[i]
		}
	}
	return nil
}

// Skips is how far makers let one upgrade go. It is empty where they do not say.
type Skips string

// The allowances.
const (
	SkipsNone        Skips = "none"
	SkipsWithinMajor Skips = "major"
	SkipsAny         Skips = "any"
)

// Claim is what a project means by the range that it states.
type Claim string

// The claims. An add-on that states no range has none.
const (
	Supported Claim = "supported"
	Tested    Claim = "tested"
	// Advisory is a tested range so narrow that most installations are outside it.
	Advisory Claim = "advisory"
)

// Releases are those from Since until before Before. Either may be unknown, which leaves that end open.
type Releases struct {
	Since  Release `yaml:"since"`
	Before Release `yaml:"before"`
}

func (r Releases) concerns(release Release) bool {
	return release.Known() && !release.Before(r.Since) && (!r.Before.Known() || release.Before(r.Before))
}

// Limit is the window outside which some releases do not work at all.
type Limit struct {
	Releases    `yaml:",inline"`
	kube.Window `yaml:",inline"`
}

// Failure is the window inside which some releases are known to fail, whatever range their makers stated.
type Failure struct {
	Releases    `yaml:",inline"`
	kube.Window `yaml:",inline"`
	Summary     string `yaml:"summary"`
	Source      string `yaml:"source"`
	// Library names the library whose failure on the same minors this is. For the add-on, this entry alone then counts.
	Library string `yaml:"library"`
}

func (f *Failure) validate() error {
	if f.Window == (kube.Window{}) || f.Set() == 0 || f.Summary == "" || validateSource(f.Source) != nil {
		return errors.New("a failure needs a from or a to, a summary and a source")
	}
	return nil
}

// Drop is a custom resource version on its way out, dated by the add-on's releases.
type Drop struct {
	APIVersions []string `yaml:"apiVersions"`
	// Kinds is empty for all kinds.
	Kinds []string `yaml:"kinds"`
	// Unserved is the first release that refuses the version, and Removed the first whose CRD
	// no longer lists it. One is enough.
	Unserved Release `yaml:"unserved"`
	Removed  Release `yaml:"removed"`
	// Replacement is a version of the same group, or an apiVersion.
	Replacement string `yaml:"replacement"`
	// RenameFrom is set where the add-on says that only the apiVersion changes. It is the
	// first release that serves the replacement.
	RenameFrom Release `yaml:"renameFrom"`
	// Note says what else changes.
	Note string `yaml:"note"`
}

// Replacing returns the apiVersion that replaces one of the entry's.
func (d *Drop) Replacing(apiVersion string) string {
	if strings.Contains(d.Replacement, "/") {
		return d.Replacement
	}
	return inventory.Group(apiVersion) + "/" + d.Replacement
}

// Ends returns the first release that does not serve the version.
func (d *Drop) Ends() Release {
	if d.Unserved.Known() {
		return d.Unserved
	}
	return d.Removed
}

// Drop returns the entry for a kind at a version, or nil.
func (a *AddOn) Drop(apiVersion, kind string) *Drop {
	for i := range a.Drops {
		drop := &a.Drops[i]
		if slices.Contains(drop.APIVersions, apiVersion) && (len(drop.Kinds) == 0 || slices.Contains(drop.Kinds, kind)) {
			return drop
		}
	}
	return nil
}

// DropsBetween reports whether some version goes away after one release, up to another.
func (a *AddOn) DropsBetween(after, upTo Release) bool {
	return len(a.DroppedBetween(after, upTo)) > 0
}

// DroppedBetween returns the versions that go away after one release, up to another.
func (a *AddOn) DroppedBetween(after, upTo Release) (drops []Drop) {
	between := func(release Release) bool { return after.Before(release) && !upTo.Before(release) }
	for _, drop := range a.Drops {
		if between(drop.Unserved) || between(drop.Removed) {
			drops = append(drops, drop)
		}
	}
	return drops
}

func (a AddOn) id() string { return a.Name }

func (a AddOn) validate() error {
	switch {
	case a.Name == "":
		return errors.New("an add-on needs a name")
	case len(a.Images)+len(a.Sidecars)+len(a.Charts) == 0 && a.CRDTag == "":
		return fmt.Errorf("add-on %s needs images, charts or a crdTag to be recognised by", a.Name)
	case !slices.Contains([]Claim{"", Supported, Tested, Advisory}, a.Claim), a.Claim == "" && slices.ContainsFunc(a.Releases, func(l Line) bool { return l.Ranged() }):
		return fmt.Errorf("add-on %s has releases, so its claim must be supported, tested or advisory, and not %q", a.Name, a.Claim)
	case !slices.Contains([]Skips{"", SkipsNone, SkipsWithinMajor, SkipsAny}, a.Skips):
		return fmt.Errorf("add-on %s: skips must be none, major or any, and not %q", a.Name, a.Skips)
	}
	for _, image := range slices.Concat(a.Images, a.NotImages, a.Parts, a.Sidecars) {
		if strings.ContainsAny(path.Base(image), ":@*") {
			return fmt.Errorf("add-on %s: write image %q as the end of its repository, with no tag, digest or wildcard", a.Name, image)
		}
	}
	if err := validateLines(a.Releases); err != nil {
		return fmt.Errorf("add-on %s: %w", a.Name, err)
	}
	for _, failure := range a.Failures {
		if err := failure.validate(); err != nil {
			return fmt.Errorf("add-on %s: %w", a.Name, err)
		}
	}
	for _, limit := range a.Limits {
		if limit.Window == (kube.Window{}) || limit.Set() == 0 {
			return fmt.Errorf("add-on %s: a limit needs a from or a to, with from not after to", a.Name)
		}
	}
	for _, drop := range a.Drops {
		if len(drop.APIVersions) == 0 || !drop.Ends().Known() {
			return fmt.Errorf("add-on %s: a drop needs apiVersions, and unserved or removed", a.Name)
		}
		if i := slices.IndexFunc(drop.APIVersions, func(apiVersion string) bool { return inventory.Group(apiVersion) == "" }); i >= 0 {
			return fmt.Errorf("add-on %s: %q is not an apiVersion such as example.com/v1alpha1", a.Name, drop.APIVersions[i])
		}
	}
	return validateSource(a.Source)
}
