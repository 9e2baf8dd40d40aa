package helm

import (
	"cmp"
	"slices"
	"strconv"
)

// Deployed is the status of the revision that runs.
const Deployed = "deployed"

// Revision is what the labels of a storage object say about the release in it.
type Revision struct {
	// Object is the name of the Secret or ConfigMap.
	Object  string
	Release string
	Number  int
	Status  string
}

// ParseRevision reads a storage object's labels. It reports false for an object that merely
// shares the label in Selector.
func ParseRevision(object string, labels map[string]string) (Revision, bool) {
	number, err := strconv.Atoi(labels["version"])
	revision := Revision{Object: object, Release: labels["name"], Number: number, Status: labels["status"]}
	return revision, err == nil && revision.Release != "" && revision.Status != ""
}

// Base returns the revision that a release's next upgrade starts from: the newest deployed one,
// else the newest. An uninstalled release has none.
func Base(history []Revision) (Revision, bool) {
	newestFirst := slices.SortedFunc(slices.Values(history), func(a, b Revision) int { return cmp.Compare(b.Number, a.Number) })
	if len(history) == 0 || newestFirst[0].Status == "uninstalled" {
		return Revision{}, false
	}
	deployed := slices.IndexFunc(newestFirst, func(r Revision) bool { return r.Status == Deployed })
	return newestFirst[max(deployed, 0)], true
}
