package store

import (
	"slices"
	"strconv"
	"strings"

	"headway/backend/internal/judge/assess"
	"headway/backend/internal/judge/kube"
)

var severities = []assess.Severity{assess.Blocker, assess.Broken, assess.Warning, assess.Info}

// wanted reports whether a severity is among the chosen; none stands for all.
func wanted(chosen []assess.Severity, severity assess.Severity) bool {
	return len(chosen) == 0 || slices.Contains(chosen, severity)
}

// hasSeverity tests a finding, a group or a total for any of the chosen severities.
func hasSeverity(table string, target kube.Version, chosen ...assess.Severity) string {
	if target.Exact {
		return "(" + severityOf(table, target) + " IN " + placesOf(chosen) + ") IS TRUE"
	}
	var columns []string
	for _, severity := range severities {
		if wanted(chosen, severity) {
			columns = append(columns, table+"."+string(severity))
		}
	}
	return holds("("+strings.Join(columns, " | ")+")", target.Minor)
}

// severityOf is the place of a row's severity in severities, or null if it has none for the target.
func severityOf(table string, target kube.Version) string {
	forMinor := placeOfSeverity(func(severity assess.Severity) string { return holds(table+"."+string(severity), target.Minor) })
	if target.Exact {
		return atPatch(table, target, forMinor)
	}
	return forMinor
}

// placeOfSeverity is that of the first for which a test holds.
func placeOfSeverity(test func(assess.Severity) string) string {
	var cases []string
	for place, severity := range severities {
		cases = append(cases, "WHEN "+test(severity)+" THEN "+strconv.Itoa(place))
	}
	return "CASE " + strings.Join(cases, " ") + " END"
}

func placesOf(chosen []assess.Severity) string {
	var places []string
	for place, severity := range severities {
		if wanted(chosen, severity) {
			places = append(places, strconv.Itoa(place))
		}
	}
	return "(" + strings.Join(places, ", ") + ")"
}

// severityColumn selects the severity of a group or a total, g.
func severityColumn(target kube.Version) string {
	if target.Exact {
		return "CASE WHEN " + patched(target) + " THEN " + severityOf("g", target) + " ELSE " + severityOf("g", minorOf(target)) + " END AS severity"
	}
	return severityOf("g", target) + " AS severity"
}

// groupHasSeverity is hasSeverity for a group, g. Like severityColumn, it reads only the patch faults that can matter.
func groupHasSeverity(target kube.Version, chosen ...assess.Severity) string {
	forMinor := hasSeverity("g", minorOf(target), chosen...)
	if !target.Exact {
		return forMinor
	}
	return "(" + forMinor + " AND (" + patched(target) + ") IS NOT TRUE OR " + patched(target) + " AND " + hasSeverity("g", target, chosen...) + ")"
}

// severityIn is hasSeverity for a row with severityColumn.
func severityIn(chosen ...assess.Severity) string { return "severity IN " + placesOf(chosen) }
