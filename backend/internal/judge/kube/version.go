package kube

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Version is a minor, or exactly one of its patches.
type Version struct {
	Minor Minor
	Patch int
	// Exact is set where the patch is stated.
	Exact bool
}

var patchPattern = regexp.MustCompile(`^[vV]?1\.\d+\.(\d+)`)

// ParseVersion is ParseMinor that keeps the patch.
func ParseVersion(text string) (v Version, err error) {
	if v.Minor, err = ParseMinor(text); err != nil {
		return Version{}, err
	}
	if match := patchPattern.FindStringSubmatch(strings.TrimSpace(text)); match != nil {
		if v.Patch, err = strconv.Atoi(match[1]); err != nil {
			return Version{}, fmt.Errorf("Kubernetes version %q has no such patch", text)
		}
		v.Exact = true
	}
	return v, nil
}

func (v Version) String() string {
	if !v.Exact {
		return v.Minor.String()
	}
	return v.Minor.String() + "." + strconv.Itoa(v.Patch)
}

// MarshalText writes "1.N" or "1.N.P", or nothing for an unknown version.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText is the inverse of MarshalText, and takes all that ParseTyped does.
func (v *Version) UnmarshalText(text []byte) (err error) {
	if *v = written[string(text)]; v.Minor == 0 && len(text) > 0 {
		*v, err = ParseTyped(string(text))
	}
	return err
}

// written has each minor as String writes it. The catalog holds thousands of those, too many to parse at each start.
var written = func() map[string]Version {
	versions := map[string]Version{}
	for minor := range All.Minors() {
		versions[minor.String()] = Version{Minor: minor}
	}
	return versions
}()

// Patches is a run of one minor's patches. Without Fixed, it is the rest of that minor.
type Patches struct {
	From  Version `json:"from"           yaml:"from"`
	Fixed Version `json:"fixed,omitzero" yaml:"fixed"`
}

// Has reports whether an exact version is among the patches.
func (p Patches) Has(v Version) bool {
	return v.Exact && v.Minor == p.From.Minor && v.Patch >= p.From.Patch && !p.EndsBy(v)
}

// EndsBy reports whether v is a patch of the same minor that has the fix.
func (p Patches) EndsBy(v Version) bool {
	return v.Exact && p.Fixed.Exact && v.Minor == p.Fixed.Minor && v.Patch >= p.Fixed.Patch
}

// Check refuses a run that holds no patch, or that spans minors.
func (p Patches) Check() error {
	if !p.From.Exact || p.Fixed != (Version{}) && (!p.Fixed.Exact || p.Fixed.Minor != p.From.Minor || p.Fixed.Patch <= p.From.Patch) {
		return errors.New(`patches need a from such as "1.35.0", and any fixed must be a later patch of that minor`)
	}
	return nil
}
