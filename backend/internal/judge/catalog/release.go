package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Release is the version of something other than Kubernetes: 1.19, or 1.19.2. The zero value is
// unknown, and comes before all others.
type Release struct {
	// numbers are the major, the minor, the patch and a build's number, of which count are written.
	numbers [4]uint64
	count   int
}

func majorMinor(major, minor uint64) Release { return Release{[4]uint64{major, minor}, 2} }

// ParseRelease reads a tag such as v1.19.2-distroless. It is unknown for one such as latest.
func ParseRelease(tag string) (r Release) {
	rest := strings.TrimPrefix(strings.TrimSpace(tag), "v")
	for more := true; more && r.count < len(r.numbers); rest, more = strings.CutPrefix(rest, ".") {
		digits := 0
		for digits < len(rest) && '0' <= rest[digits] && rest[digits] <= '9' {
			digits++
		}
		if digits == 0 {
			break
		}
		number, err := strconv.ParseUint(rest[:digits], 10, 64)
		if err != nil || r.count == 0 && digits > 1 && rest[0] == '0' {
			return Release{}
		}
		r.numbers[r.count], r.count, rest = number, r.count+1, rest[digits:]
	}
	if r.count < 2 {
		return Release{}
	}
	return r
}

func (r Release) major() uint64 { return r.numbers[0] }
func (r Release) minor() uint64 { return r.numbers[1] }
func (r Release) patch() uint64 { return r.numbers[2] }

// Known reports whether there is a version.
func (r Release) Known() bool { return r.count != 0 }

// Before reports whether r is the earlier release.
func (r Release) Before(other Release) bool { return r.Compare(other) < 0 }

// Compare orders releases, the earlier first.
func (r Release) Compare(other Release) int {
	for i := range r.numbers {
		if r.numbers[i] != other.numbers[i] {
			return cmp.Compare(r.numbers[i], other.numbers[i])
		}
	}
	return cmp.Compare(min(r.count, 1), min(other.count, 1))
}

// InMajor returns the release line that majors maps r to, or r if its major is not there.
func (r Release) InMajor(majors map[uint64]uint64) Release {
	if major, mapped := majors[r.major()]; mapped && r.Known() {
		return majorMinor(major, r.minor())
	}
	return r
}

// Skips reports whether there are release lines between r and a later release.
func (r Release) Skips(later Release) bool {
	return r.Known() && r.Before(later) && (r.major() != later.major() || r.minor()+1 < later.minor())
}

func (r Release) sameMajor(other Release) bool {
	return r.Known() && other.Known() && r.major() == other.major()
}

func (r Release) sameLine(other Release) bool {
	return r.sameMajor(other) && r.minor() == other.minor()
}

// Full writes all three numbers, as a chart's version has them.
func (r Release) Full() string { return Release{r.numbers, 3}.String() }

func (r Release) String() string {
	text := make([]byte, 0, 32)
	for i, number := range r.numbers[:r.count] {
		if i > 0 {
			text = append(text, '.')
		}
		text = strconv.AppendUint(text, number, 10)
	}
	return string(text)
}

// UnmarshalText refuses what is not a version.
func (r *Release) UnmarshalText(text []byte) error {
	if *r = ParseRelease(string(text)); !r.Known() {
		return fmt.Errorf("%q is not a version such as 1.19 or 1.19.2", text)
	}
	return nil
}
