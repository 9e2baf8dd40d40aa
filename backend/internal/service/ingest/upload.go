package ingest

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"headway/agent/inventory"
	"headway/backend/internal/service/fault"
)

const (
	// A real inventory has some 25 bytes for each value. Far more values than that would take many
	// times the limit in memory.
	bytesPerValue = 10
	freeValues    = 100_000
	// keptBuffer is the largest that is used again.
	keptBuffer = 4 << 20
)

// upload is a body as it was sent and as text. Whatever is read from it is valid until release.
type upload struct {
	sent, unzipped bytes.Buffer
	unzipper       gzip.Reader
}

var uploads = sync.Pool{New: func() any { return new(upload) }}

func newUpload() *upload { return uploads.Get().(*upload) }

func (u *upload) release() {
	if max(u.sent.Cap(), u.unzipped.Cap()) <= keptBuffer {
		u.sent.Reset()
		u.unzipped.Reset()
		uploads.Put(u)
	}
}

func (u *upload) zipped() bool { return bytes.HasPrefix(u.sent.Bytes(), []byte("\x1f\x8b")) }

// read returns the text of a body, gzipped or not.
func (u *upload) read(body io.Reader) ([]byte, error) {
	_, err := u.sent.ReadFrom(io.LimitReader(body, inventory.MaxCompressedBytes+1))
	text := u.sent.Bytes()
	if len(text) > inventory.MaxCompressedBytes {
		return nil, fault.TooLarge.New("a report may have at most %d MiB as it is sent", inventory.MaxCompressedBytes>>20)
	}
	if err == nil && u.zipped() {
		text, err = u.unzip(text, inventory.MaxBytes+1)
	}
	switch {
	case len(text) > inventory.MaxBytes:
		return nil, fault.TooLarge.New("a report may have at most %d MiB after decompression", inventory.MaxBytes>>20)
	case err != nil:
		return nil, fault.Malformed.New("the report is cut short or damaged: %v", err)
	case bytes.Count(text, []byte(",")) > freeValues+len(text)/bytesPerValue:
		return nil, fault.TooLarge.New("a report may have at most one value for every %d bytes", bytesPerValue)
	}
	return text, nil
}

func (u *upload) unzip(packed []byte, limit int64) ([]byte, error) {
	err := u.unzipper.Reset(bytes.NewReader(packed))
	if err == nil {
		_, err = u.unzipped.ReadFrom(io.LimitReader(&u.unzipper, limit))
	}
	return u.unzipped.Bytes(), err
}

// report reads a report, checks its digest, and leaves its inventory encoded. packed is the body
// itself, if that will do for storage.
func (u *upload) report(body io.Reader) (report *inventory.Report, packed []byte, err error) {
	text, err := u.read(body)
	if err != nil {
		return nil, nil, err
	}
	if u.zipped() {
		packed = u.sent.Bytes()
	}
	if report = asAgentsWrite(text); report != nil {
		return report, packed, nil
	}
	parsed := struct {
		inventory.Report
		Inventory excerpt `json:"inventory"`
	}{Inventory: excerpt{of: text}}
	if err := json.Unmarshal(text, &parsed, lenient); err != nil {
		return nil, nil, malformed("report", err)
	}
	report = &parsed.Report
	if encoded := parsed.Inventory.value; encoded != nil && encoded.Kind() != 'n' {
		if report.Inventory = encoded; inventory.Digest(encoded) != report.Digest {
			return nil, nil, fault.Invalid.New("the digest is not the SHA-256 of the inventory as it was sent")
		}
	}
	if parsed.Inventory.repeated {
		packed = nil
	}
	return report, packed, nil
}

// asAgentsWrite reads a report that ends in its inventory, and returns nil for any other. The digest
// shows where that begins and ends, so it need not be parsed twice.
func asAgentsWrite(text []byte) *inventory.Report {
	header, rest, _ := bytes.Cut(text, []byte(`,"inventory":`))
	encoded, closed := bytes.CutSuffix(rest, []byte("}"))
	report := new(inventory.Report)
	if !closed || !bytes.HasPrefix(encoded, []byte("{")) || json.Unmarshal(slices.Concat(header, []byte("}")), report, lenient) != nil ||
		report.Inventory != nil || inventory.Digest(encoded) != report.Digest {
		return nil
	}
	report.Inventory = encoded
	return report
}

// excerpt is a jsontext.Value that points into the text being decoded, where that would be a copy.
type excerpt struct {
	of    []byte
	value jsontext.Value
	// repeated is set if the name came more than once. The last value counts.
	repeated bool
}

func (e *excerpt) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	e.repeated = e.value != nil
	value, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	e.value = e.of[end-len(value) : end]
	return err
}

// pack stores an inventory in the form in which agents send it: gzipped, inside a report.
func pack(encoded []byte) []byte {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // It fails only for an unknown level.
	for _, part := range [][]byte{[]byte(`{"inventory":`), encoded, []byte("}")} {
		_, _ = zipper.Write(part) // A buffer takes anything.
	}
	_ = zipper.Close()
	return packed.Bytes()
}
