package audit

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// maxDepth limits the wrappers around an event. Exports have up to six.
const maxDepth = 32

// maxHeld limits the events that wait for their record to end.
const maxHeld = 1000

// lenient takes JSON as shippers write it, and spares the decoder two checks.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// packedPrefix starts every gzip stream in base64, which is how CloudWatch delivers subscriptions.
var packedPrefix = []byte("H4sI")

// wrapsEvents reports whether a field is one in which an export or a shipper keeps events.
func wrapsEvents(name []byte) bool {
	switch string(name) {
	case "items", // EventList
		"events", "logEvents", "message", "@message", "results", "value", "awslogs", "data", "Records", "kinesis", // EKS
		"entries", "jsonPayload", "textPayload", // GKE
		"records", "properties", "log", "log_s", "tables", "rows": // AKS
		return true
	}
	return false
}

// parser finds events in JSON, however deeply exports have wrapped them.
type parser struct {
	log *Log
	// lines, if set, takes the records that have a line to themselves.
	lines *batcher
	// line is the line of the outermost stream, which a user can look up.
	line  *int
	depth int
	// packed is set inside a base64 payload, where no other is unpacked.
	packed bool
	// spare holds decoders for the JSON inside strings.
	spare []*jsontext.Decoder
	// closed are entries to use again.
	closed []*entry
	// held are the events of the records that are open, since a record can name their cluster last.
	held []event
	// cluster is the one that an open record has named.
	cluster string
}

// entry is an object or a row that is being read. It is an event, or wraps some, or is neither.
type entry struct {
	event
	wrapper bool
	table
	// firstHeld is where its events start in parser.held.
	firstHeld int
}

// stream reads top-level values. After a broken one it goes on with the next line.
func (p *parser) stream(r io.Reader) error {
	in, err := newFeed(r, p.log)
	if err != nil {
		return err
	}
	if p.line == nil {
		p.line = &in.line
	}
	var dec jsontext.Decoder
	for in.nextLine() {
		// The first line may open a document and close only a part of it.
		if p.lines != nil && !p.packed && in.line > 1 && in.isRecord() {
			p.lines.add(in.line, in.rest())
			continue
		}
		if bytes.HasPrefix(in.rest(), packedPrefix) {
			p.unreadable(p.unpack(in.restOfLine()))
			continue
		}
		if !in.seekValue() && !in.blank() {
			p.unreadable(errors.New("not JSON (write or export the log as JSON)"))
		}
		for in.seekValue() {
			dec.Reset(in, lenient...)
			if err := p.whole(&dec); err != nil {
				p.unreadable(err)
				break
			}
			in.unread(len(dec.UnreadBuffer()))
		}
	}
	return in.failure()
}

func (p *parser) unreadable(err error) {
	if err == nil {
		return
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("broken JSON: %w", syntax.Err)
	}
	p.log.addUnreadable(*p.line, err)
}

func (p *parser) value(dec *jsontext.Decoder) error {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		return fmt.Errorf("events are wrapped more than %d levels deep", maxDepth)
	}
	switch dec.PeekKind() {
	case '{':
		return p.object(dec)
	case '[':
		return elements(dec, func() error { return p.whole(dec) })
	case '"':
		return p.text(dec)
	}
	return dec.SkipValue()
}

// whole reads a value whose events need nothing that follows it.
func (p *parser) whole(dec *jsontext.Decoder) error {
	defer p.release(len(p.held))
	return p.value(dec)
}

// release adds the held events from an index on to the log.
func (p *parser) release(first int) {
	first = min(first, len(p.held))
	for i := first; i < len(p.held); i++ {
		p.held[i].cluster = cmp.Or(p.held[i].cluster, p.cluster)
		p.unreadable(p.log.add(&p.held[i]))
	}
	p.held = p.held[:first]
}

// elements calls read at each element of an array.
func elements(dec *jsontext.Decoder, read func() error) error {
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != ']' {
		err = read()
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return err
}

func (p *parser) object(dec *jsontext.Decoder) error {
	r := p.open()
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = dec.ReadValue(); err == nil {
			err = p.member(dec, name[1:len(name)-1], r)
		}
	}
	if err == nil {
		_, err = dec.ReadToken()
	}
	return p.close(r, err)
}

func (p *parser) open() (r *entry) {
	if len(p.held) >= maxHeld {
		p.release(0)
	}
	if last := len(p.closed) - 1; last >= 0 {
		r, p.closed = p.closed[last], p.closed[:last]
	} else {
		r = new(entry)
	}
	*r = entry{firstHeld: len(p.held)}
	return r
}

// member reads the value of one of an entry's names.
func (p *parser) member(dec *jsontext.Decoder, name []byte, r *entry) (err error) {
	switch set := setter(name); {
	case set != nil:
		var raw jsontext.Value
		raw, err = dec.ReadValue()
		set(&r.event, gjson.ParseBytes(raw))
	case string(name) == "rows" && dec.PeekKind() == '[':
		r.wrapper = true
		err = p.rows(dec, &r.table)
	case wrapsEvents(name):
		outer := p.cluster
		r.wrapper, p.cluster = true, cmp.Or(r.cluster, outer)
		err = p.value(dec)
		p.cluster = outer
	case string(name) == "columns":
		err = r.readColumns(dec)
	case string(name) == "error":
		err = p.queryError(dec)
	case string(name) == "responseObject":
		err = dec.SkipValue() // It can be any size, and this does not hold it whole.
	default:
		_, err = dec.ReadValue()
	}
	return err
}

// close ends an entry, which err may have cut short.
func (p *parser) close(r *entry, err error) error {
	if len(r.early) > 0 {
		p.earlyRows(&r.table)
	}
	switch {
	case err != nil:
	case r.identified && r.verb != "":
		p.held = append(p.held, r.event)
	case !r.wrapper:
		p.log.foreign.Store(true)
	}
	for i := r.firstHeld; i < len(p.held); i++ {
		p.held[i].cluster = cmp.Or(p.held[i].cluster, r.cluster)
	}
	p.closed = append(p.closed, r)
	return err
}

// text reads a string that may hold an event. Prose is another log of the same export.
func (p *parser) text(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	// Unquoting fails only on invalid UTF-8, which it replaces.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
	switch text = bytes.TrimSpace(text); {
	case bytes.HasPrefix(text, []byte("{")):
		p.unreadable(p.embedded(text))
	case bytes.HasPrefix(text, packedPrefix):
		p.unreadable(p.unpack(text))
	default:
		p.log.foreign.Store(true)
	}
	return nil
}

// embedded reads the objects in a line or a string.
func (p *parser) embedded(text []byte) error {
	for len(p.spare) <= p.depth {
		p.spare = append(p.spare, new(jsontext.Decoder))
	}
	dec := p.spare[p.depth]
	dec.Reset(bytes.NewBuffer(text), lenient...)
	err := p.value(dec)
	for err == nil && dec.PeekKind() == '{' {
		err = p.value(dec)
	}
	if rest := bytes.TrimSpace(text[dec.InputOffset():]); err == nil && len(rest) > 0 {
		return errors.New("text follows the JSON")
	}
	return err
}

func (p *parser) unpack(text []byte) error {
	if p.packed {
		return errors.New("a packed payload holds another")
	}
	p.packed = true
	defer func() { p.packed = false }()
	return p.stream(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
}
