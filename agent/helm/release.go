// Package helm reads and writes the releases that Helm 3 and 4 store in Secrets and ConfigMaps.
package helm

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
)

const (
	// Selector matches the Secrets and ConfigMaps that hold releases.
	Selector = "owner=helm"
	// DataKey is where such an object holds its release.
	DataKey = "release"
	// MaxBytes limits a release once it is unpacked.
	MaxBytes = 128 << 20
)

// The errors never quote a release, which may hold secrets.
var (
	errNotBase64  = errors.New("the stored release is not base64")
	errNotGzip    = errors.New("the stored release is cut short or corrupt")
	errNotRelease = errors.New("the stored data is not a Helm 3 or Helm 4 release")
	errTooLarge   = fmt.Errorf("the release unpacks to more than %d MiB", MaxBytes>>20)
)

// Release is the part of a stored revision that says what was sent to the cluster.
type Release struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   int    `json:"version"`
	Info      struct {
		Status       string `json:"status"`
		Description  string `json:"description"`
		LastDeployed string `json:"last_deployed,omitempty"`
	} `json:"info"`
	Chart struct {
		Metadata struct {
			Name        string `json:"name"`
			Version     string `json:"version"`
			AppVersion  string `json:"appVersion"`
			KubeVersion string `json:"kubeVersion"`
		} `json:"metadata"`
	} `json:"chart"`
	Manifest string `json:"manifest"`
	Hooks    []Hook `json:"hooks"`
}

// Hook is a manifest that Helm sends on certain events only.
type Hook struct {
	Path     string   `json:"path"`
	Manifest string   `json:"manifest"`
	Events   []string `json:"events"`
}

var asHelmReads = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode reads the value under DataKey. For a Secret, that is the value after the API's own base64.
func Decode(stored []byte) (*Release, error) {
	release := new(Release)
	if err := decodeInto(stored, release); err != nil {
		return nil, err
	}
	if release.Name == "" {
		return nil, errNotRelease
	}
	return release, nil
}

// Encode returns stored with the number, info and manifests of r in place of its own. All else,
// such as values and the chart, is kept. r must have been decoded from stored.
func (r *Release) Encode(stored []byte) ([]byte, error) {
	var whole map[string]jsontext.Value
	err := decodeInto(stored, &whole)
	if err != nil {
		return nil, err
	}
	// Unmarshalling into a map merges, so the info that r does not model stays.
	var info map[string]any
	changed, err := json.Marshal(r.Info, asHelmReads)
	if err := errors.Join(err, json.Unmarshal(whole["info"], &info, asHelmReads), json.Unmarshal(changed, &info)); err != nil {
		return nil, errNotRelease
	}
	for key, value := range map[string]any{"version": r.Version, "info": info, "manifest": r.Manifest} {
		if whole[key], err = json.Marshal(value, asHelmReads, json.Deterministic(true)); err != nil {
			return nil, err
		}
	}
	if len(r.Hooks) > 0 {
		if whole["hooks"], err = r.encodeHooks(whole["hooks"]); err != nil {
			return nil, err
		}
	}
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only on a bad level
	if err := errors.Join(json.MarshalWrite(zipper, whole, asHelmReads, json.Deterministic(true)), zipper.Close()); err != nil {
		return nil, err
	}
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes()), nil
}

func (r *Release) encodeHooks(stored jsontext.Value) (jsontext.Value, error) {
	var hooks []map[string]any
	if err := json.Unmarshal(stored, &hooks, asHelmReads); err != nil || len(hooks) != len(r.Hooks) {
		return nil, errors.New("the hooks are not those of the stored release")
	}
	for i, hook := range hooks {
		if hook != nil {
			hook["manifest"] = r.Hooks[i].Manifest
		}
	}
	// Helm cannot run a hook that has nothing to send.
	hooks = slices.DeleteFunc(hooks, func(hook map[string]any) bool { return hook["manifest"] == "" })
	return json.Marshal(hooks, asHelmReads, json.Deterministic(true))
}

// UnpackedSize is how large a stored release says that it is. Decode holds it to that.
func UnpackedSize(stored []byte) int64 {
	// gzip ends in the size as four bytes, which lie within the last eight of base64.
	stored = bytes.TrimSpace(stored)
	tail, err := base64.StdEncoding.AppendDecode(nil, stored[max(0, len(stored)-8):])
	if err != nil {
		return 0
	}
	return gzipSize(tail)
}

func gzipSize(packed []byte) int64 {
	if len(packed) < 4 {
		return 0
	}
	return int64(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
}

// unpacker holds the buffers that one release after another is unpacked into.
type unpacker struct {
	packed   []byte
	unzipper gzip.Reader
	plain    bytes.Buffer
	unquoted []byte
	options  json.Options
}

var unpackers = sync.Pool{New: func() any {
	u := new(unpacker)
	u.options = json.JoinOptions(asHelmReads, json.WithUnmarshalers(json.UnmarshalFromFunc(u.unquote)))
	return u
}}

// unquote copies a manifest once, where the library would copy it twice.
func (u *unpacker) unquote(decoder *jsontext.Decoder, into *string) error {
	if decoder.PeekKind() != '"' {
		return errors.ErrUnsupported
	}
	quoted, err := decoder.ReadValue()
	u.unquoted, _ = jsontext.AppendUnquote(u.unquoted[:0], quoted) // It replaces invalid UTF-8, as Helm does.
	*into = string(u.unquoted)
	return err
}

func decodeInto(stored []byte, into any) error {
	u := unpackers.Get().(*unpacker)
	defer unpackers.Put(u)
	plain, err := u.unpack(stored)
	if err != nil {
		return err
	}
	if json.Unmarshal(plain, into, u.options) != nil {
		return errNotRelease
	}
	return nil
}

func (u *unpacker) unpack(stored []byte) (plain []byte, err error) {
	if u.packed, err = base64.StdEncoding.AppendDecode(u.packed[:0], stored); err != nil {
		return nil, errNotBase64
	}
	if !bytes.HasPrefix(u.packed, []byte{0x1f, 0x8b, 0x08}) {
		return u.packed, nil
	}
	if u.unzipper.Reset(bytes.NewReader(u.packed)) != nil {
		return nil, errNotGzip
	}
	size := gzipSize(u.packed)
	if size > MaxBytes {
		// A release that was cut short can seem to end in any size.
		if _, err := io.CopyN(io.Discard, &u.unzipper, MaxBytes+1); err != nil {
			return nil, errNotGzip
		}
		return nil, errTooLarge
	}
	u.plain.Reset()
	u.plain.Grow(int(size) + bytes.MinRead)
	if read, err := u.plain.ReadFrom(io.LimitReader(&u.unzipper, size+1)); err != nil || read != size {
		return nil, errNotGzip
	}
	return u.plain.Bytes(), nil
}
