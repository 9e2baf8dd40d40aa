// Package audit reduces Kubernetes audit logs to who called which API version, and when.
package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"headway/agent/inventory"
)

const (
	// MaxCalls limits the distinct calls of a log. Events past it count as unreadable.
	MaxCalls = 200_000
	// maxCallers limits the users and user agents that are kept for calls to the core group. Further ones are left out.
	maxCallers = 20_000
	// maxHeard is some two months of quarters of an hour, which is more than is remembered of calls.
	maxHeard = 6000
	// maxText cuts the names that a caller chooses for itself.
	maxText = 256
)

// ErrTooLarge is the error of a stream that unpacks to more than Log.Limit.
var ErrTooLarge = errors.New("the audit log is too large")

// Extent is how much a log, or one cluster's part of it, holds.
type Extent struct {
	// Events counts the audit events that were read, whether or not they were kept as calls,
	// and Answered those of them that show the server's answer.
	Events, Answered int
	// Newest is the time of the last answered event.
	Newest time.Time
	// Heard holds, in order, each quarter of an hour that has an answered event. A log vouches for no other time.
	Heard []time.Time
}

func (x *Extent) include(other Extent) {
	x.Events, x.Answered = x.Events+other.Events, x.Answered+other.Answered
	if other.Newest.After(x.Newest) {
		x.Newest = other.Newest
	}
	for _, quarter := range other.Heard {
		if i, known := slices.BinarySearchFunc(x.Heard, quarter, time.Time.Compare); !known {
			x.Heard = slices.Insert(x.Heard, i, quarter)
			x.Heard = x.Heard[max(0, len(x.Heard)-maxHeard):]
		}
	}
}

// Log is the sum of all that has been read. The zero value is empty.
type Log struct {
	// Limit, unless it is 0, is how many bytes may be read in all, after decompression.
	Limit int64

	Extent
	// Unreadable counts the records that could not be read, and Problem describes the first.
	Unreadable int
	Problem    string

	// Parsers run side by side within one Read.
	mutex sync.Mutex
	bytes atomic.Int64
	// foreign is set by a value that is neither an event nor a wrapper of events.
	foreign        atomic.Bool
	problemLine    int
	calls, callers map[callKey]*stages
	clusters       map[string]*Extent
}

type callKey struct{ cluster, user, userAgent, verb, group, version, resource string }

// stages counts a call's events by stage. A watch is logged when it starts and again when it
// ends, and a log may hold either, so the greater count is the number of requests.
type stages struct {
	started, ended int64
	last           time.Time
}

func (s *stages) add(other stages) {
	s.started, s.ended = s.started+other.started, s.ended+other.ended
	if other.last.After(s.last) {
		s.last = other.last
	}
}

// Read adds a stream of events: a native log, an EventList, or an export of EKS, GKE or AKS,
// gzipped or not. Its memory does not grow with the stream. It fails if the stream does, or
// if the stream holds records and none is an audit event.
func (l *Log) Read(r io.Reader) error {
	events, unreadable := l.Events, l.Unreadable
	l.foreign.Store(false)
	lines := newBatcher(l)
	err := (&parser{log: l, lines: lines}).stream(r)
	lines.wait()
	switch {
	case l.overLimit():
		return fmt.Errorf("%w: the limit is %d MiB after decompression", ErrTooLarge, l.Limit>>20)
	case err != nil || l.Events > events:
		return err
	case l.Unreadable > unreadable:
		return fmt.Errorf("no audit event could be read: %s", l.Problem)
	case l.foreign.Load():
		return errors.New("this JSON holds no Kubernetes audit event, and is no export of EKS, GKE or AKS audit logs")
	}
	return nil
}

// Calls returns one call for each user, user agent, verb, version and resource, sorted.
func (l *Log) Calls() []inventory.Call { return sorted(l.calls) }

// Callers returns one line, with no verb or API, for each user and user agent that made other calls.
func (l *Log) Callers() []inventory.Call { return sorted(l.callers) }

func sorted(counted map[callKey]*stages) []inventory.Call {
	// A cluster's own files do not name it, while its exports do.
	merged := make(map[callKey]stages, len(counted))
	for key, seen := range counted {
		key.cluster = ""
		sum := merged[key]
		sum.add(*seen)
		merged[key] = sum
	}
	calls := make([]inventory.Call, 0, len(merged))
	for key, seen := range merged {
		calls = append(calls, inventory.Call{
			User: key.user, UserAgent: key.userAgent, Verb: key.verb,
			APIVersion: strings.TrimPrefix(key.group+"/"+key.version, "/"), Resource: key.resource,
			Count: max(seen.started, seen.ended), Last: seen.last.UTC(),
		})
	}
	slices.SortFunc(calls, func(a, b inventory.Call) int {
		return cmp.Or(
			cmp.Compare(a.User, b.User), cmp.Compare(a.UserAgent, b.UserAgent),
			cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Verb, b.Verb),
		)
	})
	return calls
}

func (l *Log) overLimit() bool { return l.Limit > 0 && l.bytes.Load() > l.Limit }

func (l *Log) addUnreadable(line int, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.Unreadable++; l.Problem == "" || line < l.problemLine {
		l.Problem, l.problemLine = fmt.Sprintf("line %d: %v", line, err), line
	}
}

func (l *Log) add(e *event) error {
	at, err := e.time()
	key := callKey{
		clip(e.cluster), clip(cmp.Or(e.impersonated, e.user)), clip(e.userAgent), clip(e.verb),
		clip(e.group), clip(e.version), clip(e.resource),
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	part := l.clusters[key.cluster]
	if part == nil {
		if len(l.clusters) == maxClusters {
			return fmt.Errorf("the log holds more than %d clusters", maxClusters)
		}
		if l.clusters == nil {
			l.clusters, l.calls, l.callers = map[string]*Extent{}, map[callKey]*stages{}, map[callKey]*stages{}
		}
		part = &Extent{}
		l.clusters[key.cluster] = part
	}
	one := Extent{Events: 1}
	if e.stage != stageReceived {
		one.Answered, one.Newest, one.Heard = 1, at, []time.Time{at.Truncate(15 * time.Minute)}
	}
	l.include(one)
	part.include(one)
	switch {
	case one.Answered == 0:
	case e.matters() && err != nil:
		return err
	case e.matters() && !count(l.calls, MaxCalls, key, e.stage, at):
		return fmt.Errorf("the log holds more than %d distinct calls", MaxCalls)
	case !e.matters() && e.namesCaller() && err == nil:
		l.addCaller(callKey{cluster: key.cluster, user: key.user, userAgent: key.userAgent}, e.stage, at)
	}
	return nil
}

// addCaller leaves a service account that finds no room a line without a user agent, so that its others do not pass for all.
func (l *Log) addCaller(key callKey, stage string, at time.Time) {
	if !count(l.callers, maxCallers, key, stage, at) && strings.HasPrefix(key.user, "system:serviceaccount:") {
		key.userAgent = ""
		count(l.callers, 2*maxCallers, key, stage, at)
	}
}

// count adds one event, and reports whether there was room for it.
func count(counted map[callKey]*stages, limit int, key callKey, stage string, at time.Time) bool {
	seen := counted[key]
	if seen == nil {
		if len(counted) >= limit {
			return false
		}
		seen = &stages{}
		counted[key] = seen
	}
	if stage == stageStarted {
		seen.add(stages{started: 1, last: at})
	} else {
		seen.add(stages{ended: 1, last: at})
	}
	return true
}

// clip makes text short, and fit for a database.
func clip(text string) string {
	if len(text) > maxText {
		text = strings.Clone(text[:maxText])
	}
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}
