package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"headway/backend/internal/judge/catalog"
)

// SplitImage returns an image's repository and tag, without its digest.
func SplitImage(image string) (repository, tag string) {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		return image[:colon], image[colon+1:]
	}
	return image, ""
}

// imageName is the last part of an image's repository, without the words that name a build of it.
func imageName(image string) string {
	repository, _ := SplitImage(image)
	return path.Base(original(repository))
}

var buildSuffixes = []string{"-amd64", "-arm64", "-fips", "-rhel8", "-rhel9", "-ubi"}

// original returns the repository that a vendor's or an architecture's build is of.
func original(repository string) string {
	for _, suffix := range buildSuffixes {
		repository = strings.TrimSuffix(repository, suffix)
	}
	return strings.Replace(strings.Replace(repository, "/hardened-", "/", 1), "bitnamilegacy/", "bitnami/", 1)
}

// flavoured matches a tag that names a channel or a base system first, as edge-25.1.2 and ubi9-5.8.9-0 do.
var flavoured = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9.]*[-_])+?(v?\d+\.\d+.*)`)

// releaseOf reads a tag, an appVersion or a version label.
func releaseOf(tag string) catalog.Release {
	release := catalog.ParseRelease(tag)
	if !release.Known() {
		if parts := flavoured.FindStringSubmatch(tag); parts != nil {
			return catalog.ParseRelease(parts[1])
		}
	}
	return release
}

// role is what an image is to its add-on.
type role int

const (
	principal role = iota
	part
	sidecar
)

// likeness is how much of a catalogued repository an image has.
type likeness int

const (
	// lastPart is only the last of several parts, which some mirrors keep.
	lastPart likeness = iota + 1
	// sameWords is a name with no maker, or a path that a mirror has joined with dashes.
	sameWords
	// samePath is the maker and the name.
	samePath
)

// match is a catalogued repository that an image may be.
type match struct {
	addOn    *catalog.AddOn
	pattern  string
	role     role
	likeness likeness
}

// imageIndex remembers what each repository of an inventory may be.
type imageIndex struct {
	catalog *catalog.Catalog
	known   map[string][]match
}

// matches returns what an image may be, the likeliest first.
func (index *imageIndex) matches(image string) []match {
	repository, _ := SplitImage(image)
	found, known := index.known[repository]
	if known {
		return found
	}
	spellings := []string{repository, original(repository)}
	if name := strings.TrimPrefix(repository, "docker.io/"); !strings.Contains(name, "/") {
		spellings = append(spellings, "library/"+name)
	}
	for _, spelling := range slices.Compact(spellings) {
		for _, addOn := range index.catalog.AddOnsWithImageLike(spelling) {
			if !slices.ContainsFunc(addOn.NotImages, func(lookAlike string) bool { return hasPathSuffix(repository, lookAlike) }) {
				found = append(found, matchesIn(addOn, spelling)...)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b match) int {
		if a.likeness != b.likeness {
			return int(b.likeness - a.likeness)
		}
		return len(b.pattern) - len(a.pattern)
	})
	index.known[repository] = found
	return found
}

func matchesIn(addOn *catalog.AddOn, repository string) (found []match) {
	for as, patterns := range [][]string{principal: addOn.Images, part: addOn.Parts, sidecar: addOn.Sidecars} {
		for _, pattern := range patterns {
			if like := compare(repository, pattern); like != 0 {
				found = append(found, match{addOn, pattern, role(as), like})
			}
		}
	}
	return found
}

// compare sees through mirrors, which change the host, join a path with dashes, or keep only its last part.
func compare(repository, pattern string) likeness {
	hasMaker, sameName := strings.Contains(pattern, "/"), path.Base(repository) == path.Base(pattern)
	switch {
	case hasMaker && (repository == pattern || strings.HasSuffix(repository, "/"+pattern)):
		return samePath
	case hasMaker && hasPathSuffix(repository, pattern), !hasMaker && sameName:
		return sameWords
	case sameName:
		return lastPart
	}
	return 0
}

// hasPathSuffix compares whole words from the end, taking any separator for any other.
func hasPathSuffix(repository, suffix string) bool {
	separates := func(char byte) bool { return strings.IndexByte(catalog.ImageSeparators, char) >= 0 }
	start := len(repository) - len(suffix)
	if start < 0 || start > 0 && !separates(repository[start-1]) {
		return false
	}
	for i := range len(suffix) {
		if got, want := repository[start+i], suffix[i]; got != want && (!separates(got) || !separates(want)) {
			return false
		}
	}
	return true
}
