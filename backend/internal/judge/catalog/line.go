package catalog

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"headway/backend/internal/judge/kube"
)

// Line is the releases of an add-on from Release to the last patch of Through, or up to the next line.
type Line struct {
	Release Release `yaml:"release"`
	Through Release `yaml:"through"`
	// Window is the Kubernetes range that its makers state. It is zero where none is known.
	kube.Window `yaml:",inline"`
	// Date is when Release was made.
	Date Day `yaml:"date"`
	// ClientGo is the version of k8s.io/client-go in Release.
	ClientGo Release `yaml:"clientGo"`
	// Chart is the first version of the add-on's chart that installs Release.
	Chart     Release `yaml:"chart"`
	EndOfLife Day     `yaml:"endOfLife"`

	// refreshed marks a line that comes from a table alone, so that a later table may replace it.
	refreshed bool
}

// Last returns the newest release that the line names.
func (l *Line) Last() Release {
	if l.Through.Known() {
		return l.Through
	}
	return l.Release
}

// Ranged reports whether the line's Kubernetes range is known.
func (l *Line) Ranged() bool { return l.Window != kube.Window{} }

func (l *Line) holds(release Release) bool {
	return release.Known() && !release.Before(l.Release) && (release.sameLine(l.Last()) || release.Before(l.Last()))
}

// LineOf returns the line of a release, or nil if the catalog does not list it.
func (a *AddOn) LineOf(release Release) *Line {
	later := sort.Search(len(a.Releases), func(i int) bool { return release.Before(a.Releases[i].Release) })
	if later > 0 && a.Releases[later-1].holds(release) {
		return &a.Releases[later-1]
	}
	return nil
}

// HasMajorOf reports whether the catalog lists any release of the same major.
func (a *AddOn) HasMajorOf(release Release) bool {
	return slices.ContainsFunc(a.Releases, func(line Line) bool { return line.Release.sameMajor(release) })
}

// Line returns the line of a release if that has a stated range, and otherwise nil.
func (a *AddOn) Line(release Release) *Line {
	if line := a.LineOf(release); line != nil && a.Claim != "" && line.Ranged() {
		return line
	}
	return nil
}

// Ranges returns the lines that have a stated range, oldest first.
func (a *AddOn) Ranges() []Line {
	return slices.DeleteFunc(slices.Clone(a.Releases), func(line Line) bool { return a.Claim == "" || !line.Ranged() })
}

// OldestRange returns the first of Ranges, or nil.
func (a *AddOn) OldestRange() *Line {
	for i := range a.Releases {
		if a.Claim != "" && a.Releases[i].Ranged() {
			return &a.Releases[i]
		}
	}
	return nil
}

// ReleaseOfChart returns the release that a version of the add-on's chart installs, or its line. It is
// unknown for a chart that is older than all that are listed, or of a later major than is known.
func (a *AddOn) ReleaseOfChart(chart Release) Release {
	if a.ChartIsRelease {
		return chart
	}
	var found *Line
	later := false
	for i := range a.Releases {
		switch line := &a.Releases[i]; {
		case !line.Chart.Known():
		case chart.Before(line.Chart):
			later = true
		case found == nil || !line.Chart.Before(found.Chart):
			found = line
		}
	}
	if found == nil || !later && !chart.sameMajor(found.Chart) && !chart.sameMajor(a.NewestChart) && !chart.Before(a.NewestChart) {
		return Release{}
	}
	return found.Release
}

// ChartOf returns the first version of the add-on's chart that installs a release, if the catalog knows it.
func (a *AddOn) ChartOf(release Release) Release {
	line := a.LineOf(release)
	switch {
	case a.ChartIsRelease:
		return release
	case line != nil && line.Release.Compare(release) == 0:
		return line.Chart
	}
	return Release{}
}

// SpellChart writes a version of the add-on's chart as it is published, since a registry finds it by no other tag.
// Where the catalog does not say, it follows an earlier version, which may be empty.
func (a *AddOn) SpellChart(version Release, earlier string) string {
	withV := strings.HasPrefix(earlier, "v")
	if a.ChartsWithV != nil {
		withV = a.ChartsWithV.concerns(version)
	}
	if withV {
		return "v" + version.Full()
	}
	return version.Full()
}

func validateLines(lines []Line) error {
	var previous Release
	for _, line := range lines {
		switch {
		case !line.Release.Known():
			return errors.New("each of its releases needs a release")
		case !previous.Before(line.Release) || line.Last().Before(line.Release):
			return fmt.Errorf("release %q is out of order; list releases oldest first", line.Release)
		case line.Set() == 0, !line.Ranged() && line.Date.IsZero() && !line.ClientGo.Known() && !line.Chart.Known() && line.EndOfLife.IsZero():
			return fmt.Errorf("release %s needs a from or a to, with from not after to", line.Release)
		}
		previous = line.Last()
	}
	return nil
}
