package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"headway/agent/inventory"
	"headway/backend/internal/judge/assess"
	"headway/backend/internal/service/fault"
)

const (
	maxHeaderText = 256
	// maxCounters is far above what an API server with thousands of CRDs counts.
	maxCounters = 100_000
)

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func malformed(what string, err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fault.Malformed.New("the %s has a value of the wrong type or form at %.200q", what, wrong.JSONPointer)
	}
	return fault.Malformed.New("the %s is not valid JSON: %.200s", what, strings.TrimPrefix(err.Error(), "jsontext: "))
}

func validate(report *inventory.Report) error {
	switch {
	case report.Format < 1 || report.Format > inventory.Format:
		return fault.Invalid.New("the report has format %d, and this server reads format %d", report.Format, inventory.Format)
	case report.CollectedAt.IsZero():
		return fault.Invalid.New("the report has no collectedAt")
	case report.Digest == "":
		return fault.Invalid.New("the report has no digest")
	case report.Counters != nil && len(report.Counters.Requests) > maxCounters:
		return fault.TooLarge.New("a report may have at most %d request counters", maxCounters)
	case len(report.Calls) > maxCounters:
		return fault.TooLarge.New("a report may have at most %d calls", maxCounters)
	case max(len(report.ClusterUID), len(report.AgentVersion)) > maxHeaderText || strings.Contains(report.ClusterUID+report.AgentVersion, "\x00"):
		return fault.Invalid.New("clusterUID and agentVersion may have at most %d bytes, and no NUL", maxHeaderText)
	}
	return nil
}

// open decodes and checks a report's inventory.
func open(report *inventory.Report) (*inventory.Inventory, error) {
	encoded := newEncodedInventory(len(report.Inventory))
	if err := decode(report.Inventory, encoded); err != nil {
		return nil, malformed("inventory", err)
	}
	inv := encoded.decoded()
	if inv.Has(inventory.SectionFiles) || inv.Namespace != "" {
		return nil, fault.Invalid.New("the inventory is of files or of one namespace, and only a whole cluster can report")
	}
	if _, err := assess.Running(inv); err != nil {
		return nil, fault.Invalid.New("%.300s", err.Error())
	}
	return inv, nil
}

// unpack decodes a stored report's inventory.
func unpack(packed []byte) (*inventory.Inventory, error) {
	u := newUpload()
	defer u.release()
	text, err := u.unzip(packed, math.MaxInt64)
	stored := struct {
		Inventory *encodedInventory `json:"inventory"`
	}{newEncodedInventory(len(text))}
	if err == nil {
		err = decode(text, &stored)
	}
	if err != nil {
		return nil, fmt.Errorf("read the stored inventory: %w", err)
	}
	return stored.Inventory.decoded(), nil
}

// withoutNUL steps over escaped backslashes, after which u0000 is plain text.
var withoutNUL = strings.NewReplacer(`\\`, `\\`, `\u0000`, `\ufffd`)

// decode puts U+FFFD in place of NUL and invalid UTF-8, as Postgres takes neither.
func decode(encoded []byte, into any) error {
	return json.Unmarshal(replaceNUL(encoded), into, lenient)
}

func replaceNUL(encoded []byte) []byte {
	if bytes.Contains(encoded, []byte(`\u0000`)) {
		return []byte(withoutNUL.Replace(string(encoded)))
	}
	return encoded
}
