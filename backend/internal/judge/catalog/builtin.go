package catalog

import (
	"cmp"
	"embed"
	"io"
	"sync"
	"sync/atomic"

	"go.yaml.in/yaml/v3"
)

//go:embed data
var embedded embed.FS

// ahead is what ReadAhead has begun. Only one caller can have it, since overlays change it.
var ahead atomic.Pointer[func() (*Catalog, error)]

// ReadAhead starts to read the built-in files for the next call of BuiltIn.
func ReadAhead() {
	read := sync.OnceValues(readBuiltIn)
	ahead.Store(&read)
	go func() { _, _ = read() }()
}

// BuiltIn returns the catalog that is compiled in, with the user's own files laid over it.
func BuiltIn(own ...File) (*Catalog, error) {
	read := *cmp.Or(ahead.Swap(nil), new(readBuiltIn))
	c, err := read()
	if err != nil {
		return nil, err
	}
	return c.complete(own)
}

func readBuiltIn() (*Catalog, error) {
	files, err := ReadFolder("", embedded)
	if err != nil {
		return nil, err
	}
	bundle := Bundle{Schema: Schema}
	for _, file := range files {
		bundle.Files = append(bundle.Files, file.Text)
	}
	return bundle.read(parseAside)
}

// parseAside parses one document on another core, since that is much of what a short scan takes.
// It overlooks unknown keys, so it is only for the built-in files, which a test reads strictly.
func parseAside(text []byte) decoder {
	var document yaml.Node
	parsed := make(chan error, 1)
	go func() {
		parsed <- yaml.Unmarshal(text, &document)
		close(parsed)
	}()
	return func(into any) error {
		if err, first := <-parsed; !first || err != nil {
			return cmp.Or(err, io.EOF)
		}
		return document.Decode(into)
	}
}
