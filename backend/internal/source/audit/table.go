package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// maxColumns is far above what a table can have.
const maxColumns = 10_000

// table is a part of Log Analytics' answer to a query. It names its columns, and has rows of values.
type table struct {
	// columns is nil if no name leads to events, so that each value is searched for one.
	columns    [][]byte
	hasColumns bool
	// early holds the rows that came before the columns, as after a tool has reordered keys.
	early []byte
}

func (t *table) readColumns(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	var names [][]byte
	gjson.ParseBytes(raw).ForEach(func(_, column gjson.Result) bool {
		names = append(names, []byte(cmp.Or(column.Get("name").Str, column.Str)))
		return len(names) < maxColumns
	})
	if slices.ContainsFunc(names, func(name []byte) bool { return wrapsEvents(name) || strings.EqualFold(string(name), "verb") }) {
		t.columns = names
	}
	t.hasColumns = true
	return err
}

func (p *parser) rows(dec *jsontext.Decoder, t *table) error {
	columns := t.columns
	return elements(dec, func() error {
		if t.hasColumns || dec.PeekKind() != '[' {
			return p.row(dec, columns)
		}
		raw, err := dec.ReadValue()
		if len(t.early) > maxValueBytes {
			p.unreadable(fmt.Errorf("a table has over %d MiB of rows before its columns", maxValueBytes>>20))
		} else {
			t.early = append(t.early, raw...)
		}
		return err
	})
}

func (p *parser) earlyRows(t *table) {
	dec := jsontext.NewDecoder(bytes.NewBuffer(t.early), lenient...)
	var err error
	for err == nil && dec.PeekKind() == '[' {
		err = p.row(dec, t.columns)
	}
	p.unreadable(err)
}

// row reads an array as the object that has the columns for its names.
func (p *parser) row(dec *jsontext.Decoder, columns [][]byte) error {
	defer p.release(len(p.held))
	if columns == nil || dec.PeekKind() != '[' {
		return p.value(dec)
	}
	r := p.open()
	cells := 0
	err := elements(dec, func() error {
		if cells++; cells > len(columns) {
			return dec.SkipValue()
		}
		return p.member(dec, columns[cells-1], r)
	})
	if err == nil && cells != len(columns) {
		p.unreadable(fmt.Errorf("a row has %d values for %d columns", cells, len(columns)))
		r.identified = false
	}
	return p.close(r, err)
}

// queryError notes that an answer says of itself that rows are missing.
func (p *parser) queryError(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if gjson.GetBytes(raw, "code").Str == "PartialError" {
		p.unreadable(errors.New("the query returned only a part of its result (export shorter periods)"))
	}
	return err
}
