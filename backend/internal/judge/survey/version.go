package survey

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"headway/backend/internal/judge/catalog"
)

// IsExact reports whether a declared version names one version, and no range. To Helm, 1.13 is a range.
func IsExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

// releaseIn returns the release that a version names. For a range that is the newest in it, which is
// unknown if the range reaches past all that the catalog lists.
func releaseIn(addOn *catalog.AddOn, version string) catalog.Release {
	limit, top := limitOf(version)
	if top == nil {
		return limit
	}
	newest, endsInCatalog := newestUpTo(limit, addOn, func(release catalog.Release) catalog.Release { return release })
	if top.Minor() == unbounded {
		if !endsInCatalog || !strings.HasPrefix(newest.String(), strconv.FormatUint(top.Major(), 10)+".") {
			return catalog.Release{}
		}
	} else if line := catalog.ParseRelease(semver.New(top.Major(), top.Minor(), 0, "", "").String()); newest.Before(line) {
		return line
	}
	return newest
}

// releaseOfVersion is releaseIn for the version of a chart.
func releaseOfVersion(known catalog.KnownChart, version string) catalog.Release {
	if known.Numbered && known.AddOn.ChartIsRelease {
		return releaseIn(known.AddOn, version)
	}
	limit, top := limitOf(version)
	switch {
	case !limit.Known():
	case top == nil || top.Minor() != unbounded || !known.Numbered:
		return known.ReleaseOf(limit)
	default:
		if newest, endsInCatalog := newestUpTo(limit, known.AddOn, known.AddOn.ChartOf); endsInCatalog {
			return newest
		}
	}
	return catalog.Release{}
}

// limitOf returns the highest version that is allowed, if that can be told. top is nil unless they are a range.
func limitOf(versions string) (limit catalog.Release, top *semver.Version) {
	if versions = strings.TrimSpace(strings.TrimPrefix(versions, "=")); IsExact(versions) {
		return catalog.ParseRelease(versions), nil
	}
	if top = ceiling(versions); top != nil {
		limit = catalog.ParseRelease(top.String())
	}
	return limit, top
}

// newestUpTo returns the last listed release whose version is within a limit, and whether a later one is listed.
func newestUpTo(limit catalog.Release, addOn *catalog.AddOn, versionOf func(catalog.Release) catalog.Release) (newest catalog.Release, endsInCatalog bool) {
	for _, release := range addOn.Candidates() {
		if version := versionOf(release); limit.Before(version) {
			endsInCatalog = true
		} else if version.Known() {
			newest = release
		}
	}
	return newest, endsInCatalog
}

// unbounded stands for a number that a range leaves open.
const unbounded = math.MaxInt32

// ceiling returns the highest version that a range allows, or nil if it is no range. That lies at or just below one that it names.
func ceiling(versions string) *semver.Version {
	allowed, err := semver.NewConstraint(cmp.Or(versions, "*"))
	if err != nil {
		return nil
	}
	probes := []*semver.Version{semver.New(unbounded, unbounded, unbounded, "", "")}
	for _, word := range strings.FieldsFunc(versions, func(r rune) bool { return r != '.' && (r < '0' || r > '9') }) {
		named, err := semver.NewVersion(strings.TrimRight(word, "."))
		if err != nil {
			continue
		}
		major, minor, patch := named.Major(), named.Minor(), named.Patch()
		for _, p := range [][3]uint64{
			{major, minor, patch}, {major, minor, unbounded}, {major, unbounded, unbounded},
			{major, minor, max(patch, 1) - 1}, {major, max(minor, 1) - 1, unbounded}, {max(major, 1) - 1, unbounded, unbounded},
		} {
			probes = append(probes, semver.New(p[0], p[1], p[2], "", ""))
		}
	}
	if probes = slices.DeleteFunc(probes, func(v *semver.Version) bool { return !allowed.Check(v) }); len(probes) == 0 {
		return nil
	}
	return slices.MaxFunc(probes, (*semver.Version).Compare)
}
