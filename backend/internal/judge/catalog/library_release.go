package catalog

import (
	"fmt"
	"slices"
	"strings"

	"headway/backend/internal/judge/kube"
)

// Numbering is how a library's releases name the minor 1.N that they were made for.
type Numbering string

const (
	afterZero Numbering = "0.N"
	afterOne  Numbering = "1.N"
	asMajor   Numbering = "N.0"

	// firstNumbered is the minor from which client-go and the Python client are numbered so.
	firstNumbered = 17
)

func (n Numbering) release(minor kube.Minor) Release {
	switch number := uint64(max(minor, 0)); n {
	case afterZero:
		return majorMinor(0, number)
	case afterOne:
		return majorMinor(1, number)
	case asMajor:
		return majorMinor(number, 0)
	}
	return Release{}
}

func (n Numbering) minor(release Release) kube.Minor {
	if n == "" || !release.Known() {
		return 0
	}
	number := release.minor()
	if n == asMajor {
		number = release.major()
	}
	if number < firstNumbered || number > uint64(kube.MaxMinor) || !n.release(kube.Minor(number)).sameMajor(release) {
		return 0
	}
	return kube.Minor(number)
}

// LibraryReleases is written as "6.0=1.24 6.2=1.25": the first release for each minor, oldest first.
type LibraryReleases []libraryRelease

type libraryRelease struct {
	first Release
	minor kube.Minor
}

// UnmarshalText refuses releases that are out of order.
func (r *LibraryReleases) UnmarshalText(text []byte) error {
	var previous Release
	for pair := range strings.FieldsSeq(string(text)) {
		release, minor, _ := strings.Cut(pair, "=")
		row := libraryRelease{first: ParseRelease(release)}
		if row.minor.UnmarshalText([]byte(minor)) != nil || row.minor == 0 || !previous.Before(row.first) {
			return fmt.Errorf("write a library's releases oldest first, each like 6.2=1.25, and not %q", pair)
		}
		*r, previous = append(*r, row), row.first
	}
	return nil
}

// MadeFor returns the Kubernetes minor that a release was made for. It is zero for a major that the catalog lacks.
func (l *Library) MadeFor(release Release) kube.Minor {
	for _, row := range slices.Backward(l.Releases) {
		if row.first.sameMajor(release) && !release.Before(row.first) {
			return row.minor
		}
	}
	return l.Numbering.minor(release)
}

// ReleaseFor returns the first release after another that was made for a minor or a later one. It is unknown if there is none.
func (l *Library) ReleaseFor(minor kube.Minor, after Release) Release {
	for _, row := range l.Releases {
		if row.minor >= minor && after.Before(row.first) {
			return row.first
		}
	}
	return l.Numbering.release(max(minor, firstNumbered))
}
