package audit

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"headway/agent/inventory"
)

const (
	stageReceived = "RequestReceived"
	stageStarted  = "ResponseStarted"

	// GKE reports a refusal as a gRPC code.
	rpcPermissionDenied = 7
	rpcUnauthenticated  = 16
)

// event is what is needed of one audit event, whichever format it came in.
type event struct {
	cluster, stage, verb                  string
	user, impersonated, userAgent         string
	group, version, resource, subresource string
	received, logged                      string
	refused                               bool
	// identified is set by a field that only audit events have.
	identified bool
}

// timeLayouts start with Kubernetes' own. Shippers write the others, and mean UTC by no zone.
var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"}

func (e *event) time() (time.Time, error) {
	text := cmp.Or(e.received, e.logged)
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("the event's time is %.40q, and not like 2006-01-02T15:04:05Z", text)
}

// matters reports whether the event says something about a version that could be removed.
func (e *event) matters() bool {
	return e.group != "" && e.version != "" && e.resource != "" && !e.refused &&
		!e.borrowsGroup() && !e.isOwn()
}

// namesCaller reports whether the event's user agent could name a client library. Nodes are many, and theirs never do.
func (e *event) namesCaller() bool {
	return e.userAgent != "" && e.user != "" && !e.refused && !e.isOwn() && !strings.HasPrefix(e.user, "system:node:")
}

// isOwn recognises Headway's user agents, and not others whose names start alike.
func (e *event) isOwn() bool {
	product, _, _ := strings.Cut(e.userAgent, "/")
	return product == inventory.UserAgent || product == inventory.UserAgent+"-agent"
}

// borrowsGroup recognises a call to a core resource, such as pods/eviction, that is logged
// with the group of its body.
func (e *event) borrowsGroup() bool {
	return e.subresource != "" &&
		(e.resource == "pods" || e.resource == "replicationcontrollers" || e.resource == "serviceaccounts")
}

// setter returns what reads one field of an event, or nil if the field is not needed. The
// capitalised names are the columns of AKS's tables.
func setter(name []byte) func(*event, gjson.Result) {
	switch string(name) {
	case "stage", "Stage":
		return func(e *event, v gjson.Result) { e.stage, e.identified = v.Str, true }
	case "verb", "Verb":
		return func(e *event, v gjson.Result) { e.verb = v.Str }
	case "userAgent", "UserAgent":
		return func(e *event, v gjson.Result) { e.userAgent = v.Str }
	case "user", "User":
		return func(e *event, v gjson.Result) { e.user = object(v).Get("username").Str }
	case "impersonatedUser", "ImpersonatedUser":
		return func(e *event, v gjson.Result) { e.impersonated = object(v).Get("username").Str }
	case "requestReceivedTimestamp", "RequestReceivedTime":
		return func(e *event, v gjson.Result) { e.received = v.Str }
	case "stageTimestamp", "timestamp", "TimeGenerated":
		return func(e *event, v gjson.Result) { e.logged = v.Str }
	case "objectRef", "ObjectRef":
		return (*event).setObject
	case "responseStatus", "ResponseStatus":
		return (*event).setStatus
	case "RequestUri":
		return (*event).setURI
	case "resource":
		return (*event).setGKECluster
	case "resourceId", "ResourceId", "_ResourceId":
		return (*event).setAKSCluster
	case "logGroup":
		return (*event).setEKSCluster
	case "protoPayload":
		return (*event).setGKEPayload
	case "operation":
		return (*event).setGKEOperation
	}
	return nil
}

// object unwraps an object that an export has written as a string.
func object(v gjson.Result) gjson.Result {
	if v.Type == gjson.String {
		return gjson.Parse(v.Str)
	}
	return v
}

func (e *event) setObject(ref gjson.Result) {
	var group, version, resource, subresource string
	for name, value := range object(ref).ForEach {
		switch name.Str {
		case "apiGroup":
			group = value.Str
		case "apiVersion":
			version = value.Str
		case "resource":
			resource = value.Str
		case "subresource":
			subresource = value.Str
		}
	}
	if e.identified = true; group != "" {
		e.group, e.version, e.resource, e.subresource = group, version, resource, subresource
	}
}

// setURI stands in for an ObjectRef that is empty, or that a query left out.
func (e *event) setURI(uri gjson.Result) {
	path, _, _ := strings.Cut(uri.Str, "?")
	if path, found := strings.CutPrefix(path, "/apis/"); found && e.group == "" {
		e.setPath(path)
	}
}

// setPath reads GROUP/VERSION/[watch/][namespaces/NS/]RESOURCE[/NAME[/SUBRESOURCE]].
func (e *event) setPath(text string) {
	path := strings.Split(text, "/")
	if len(path) > 3 && path[2] == "watch" {
		path = slices.Delete(path, 2, 3)
	}
	if len(path) < 3 || path[0] == "core" || !strings.HasPrefix(path[1], "v") {
		return
	}
	e.group, e.version, e.resource = path[0], path[1], path[2]
	if e.resource == "namespaces" && len(path) > 4 {
		e.resource = path[4]
	}
}

func (e *event) setStatus(status gjson.Result) {
	code := object(status).Get("code").Int()
	e.refused = code == http.StatusUnauthorized || code == http.StatusForbidden
}

// setGKEPayload reads a Cloud Audit Logs entry. Its methodName mangles the group, so that
// comes from resourceName.
func (e *event) setGKEPayload(payload gjson.Result) {
	if service := payload.Get("serviceName").Str; service != "" && service != "k8s.io" {
		return
	}
	method := payload.Get("methodName").Str
	code := payload.Get("status.code").Int()
	e.identified = true
	e.verb = method[strings.LastIndexByte(method, '.')+1:]
	e.user = payload.Get("authenticationInfo.principalEmail").Str
	e.userAgent = payload.Get("requestMetadata.callerSuppliedUserAgent").Str
	e.refused = code == rpcPermissionDenied || code == rpcUnauthenticated
	e.setPath(payload.Get("resourceName").Str)
}

func (e *event) setGKEOperation(operation gjson.Result) {
	if operation.Get("first").Bool() && !operation.Get("last").Bool() {
		e.stage = stageStarted
	}
}
