package tracker

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"headway/backend/internal/service/integration"
)

type jiraTransition struct {
	ID, Name string
	To       jiraStatus
	Fields   map[string]jiraField
}

// A workflow has several ways to be done, and only their names tell "fixed" from "won't do".
var (
	soundsFixed     = regexp.MustCompile(`(?i)^(done|fixed|resolve|complete|close)`)
	soundsAbandoned = regexp.MustCompile(`(?i)won.?t|cancel|reject|declin|abandon|obsolete|duplicate|invalid|cannot`)
)

// suits ranks the name of a transition or a resolution for a status.
func suits(name string, status Status) int {
	switch abandoned := soundsAbandoned.MatchString(name); {
	case abandoned && status == NotPlanned:
		return 3
	case abandoned:
		return 0
	case soundsFixed.MatchString(name):
		return 2
	}
	return 1
}

// rank is negative for a transition that does not lead to the status. Several may lead to a status
// that the route names, so one that has the name itself comes first.
func (t jiraTransition) rank(status Status, wanted string) int {
	switch category := t.To.Category.Key; {
	case wanted != "" && (strings.EqualFold(t.Name, wanted) || t.ID == wanted):
		return math.MaxInt16
	case wanted != "" && strings.EqualFold(t.To.Name, wanted):
		return suits(t.Name, status)
	case wanted != "", (category == "done") == (status == Reopened):
		return -1
	case category == "new":
		return 1
	case status == Reopened:
		return 0
	}
	return suits(t.Name+" "+t.To.Name, status)
}

func bestTransition(offered []jiraTransition, status Status, wanted string) jiraTransition {
	return slices.MaxFunc(offered, func(a, b jiraTransition) int { return a.rank(status, wanted) - b.rank(status, wanted) })
}

func (j *jira) Move(ctx context.Context, to integration.Destination, issue *Issue, status Status) error {
	verb, wanted := "close", to.CloseTransition
	if status == Reopened {
		verb, wanted = "reopen", to.ReopenTransition
	}
	path := issuePath(issue) + "/transitions"
	var offered struct{ Transitions []jiraTransition }
	if err := j.get(ctx, path+"?expand=transitions.fields", &offered); err != nil {
		return err
	}
	if len(offered.Transitions) == 0 {
		return fmt.Errorf("cannot %s %s: Jira offers no transition; check that the account may transition issues", verb, issue.Key)
	}
	best := bestTransition(offered.Transitions, status, wanted)
	if best.rank(status, wanted) < 0 {
		names := make([]string, len(offered.Transitions))
		for i, transition := range offered.Transitions {
			names[i] = transition.Name
		}
		return fmt.Errorf("cannot %s %s: name the transition in the route; Jira offers %s", verb, issue.Key, strings.Join(names, ", "))
	}
	request := fields{"transition": fields{"id": best.ID}}
	if resolutions := best.Fields["resolution"].AllowedValues; len(resolutions) > 0 && status != Reopened {
		resolution := slices.MaxFunc(resolutions, func(a, b jiraChoice) int { return suits(a.label(), status) - suits(b.label(), status) })
		request["fields"] = fields{"resolution": resolution.reference()}
	}
	return j.call(ctx, http.MethodPost, path, request, nil)
}
