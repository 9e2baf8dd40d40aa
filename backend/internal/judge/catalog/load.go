package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// decoder gives a file's documents in turn, and then io.EOF.
type decoder func(into any) error

func strictly(text []byte) decoder {
	d := yaml.NewDecoder(bytes.NewReader(text))
	d.KnownFields(true)
	return d.Decode
}

// Alone returns the catalog that is in files, without the built-in one.
func Alone(files ...File) (*Catalog, error) { return Bundle{Schema: Schema}.Open(files...) }

// Load lays the entries in files over the built-in catalog. Errors call the files' folder dir.
func Load(dir string, files fs.FS) (*Catalog, error) {
	own, err := ReadFolder(dir, files)
	if err != nil {
		return nil, err
	}
	return BuiltIn(own...)
}

// File is YAML, with the path by which errors name it.
type File struct {
	Path string
	Text []byte
}

// ReadFolder returns every YAML file under files, in the order of their names. Errors call the folder dir.
func ReadFolder(dir string, files fs.FS) (found []File, err error) {
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case path == "." && entry == nil:
			return fs.SkipAll
		case err != nil:
			return fmt.Errorf("catalog %s: %w", dir, err)
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir // A mounted ConfigMap keeps a second copy in a hidden folder.
		case entry.IsDir() || extension != ".yaml" && extension != ".yml":
			return nil
		}
		file := File{Path: filepath.Join(dir, path)}
		if file.Text, err = fs.ReadFile(files, path); err != nil {
			return fmt.Errorf("catalog %s: %w", file.Path, err)
		}
		found = append(found, file)
		return nil
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("catalog %s: it is not a folder with .yaml files", dir)
	}
	return found, err
}

func (c *Catalog) decode(next decoder) error {
	for {
		before := *c
		if err := next(c); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return plainly(err)
		}
		c.keep(&before)
		if err := c.mergeTable(c.Table); err != nil {
			return err
		}
		c.Table = Table{}
	}
}

// goTerms are what the decoder says of Go's types, and what that means in a file.
var goTerms = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`^yaml: (unmarshal errors:\s*)?`), ""},
	{regexp.MustCompile(` in type \S+`), ""},
	{regexp.MustCompile(`cannot unmarshal .* into \[\]\S+`), "a list is expected here"},
	{regexp.MustCompile(`cannot unmarshal .* into (map|catalog\.)\S+`), "that is not the sort of value that belongs here"},
	// The parser names every line but the first.
	{regexp.MustCompile(`^(found |did not find |mapping values )`), "line 1: $1"},
}

func plainly(err error) error {
	text := err.Error()
	for _, term := range goTerms {
		text = term.pattern.ReplaceAllString(text, term.plain)
	}
	return errors.New(text)
}

// keep puts back what a key with no value has emptied, as when all of its entries are commented out.
func (c *Catalog) keep(before *Catalog) {
	now, then := reflect.ValueOf(c).Elem(), reflect.ValueOf(before).Elem()
	for i := range now.NumField() {
		if field := now.Field(i); field.CanSet() && field.IsZero() {
			field.Set(then.Field(i))
		}
	}
}

// Entry is one item of a section.
type Entry interface {
	// id is the same for two entries if the later one overrides the earlier.
	id() string
	validate() error
}

// heir is an entry that keeps something of the one that it replaces.
type heir[T Entry] interface{ after(earlier T) T }

// Section is a list that each file adds to.
type Section[T Entry] []T

// UnmarshalYAML has the callback form, because only that keeps the check for unknown keys.
func (s *Section[T]) UnmarshalYAML(decode func(any) error) error {
	var entries []checked[T]
	if err := decode(&entries); err != nil {
		return err
	}
	places := map[string]int{}
	for i, earlier := range *s {
		places[earlier.id()] = i
	}
	for _, e := range entries {
		id := e.entry.id()
		if i, overrides := places[id]; overrides {
			if h, keeps := any(e.entry).(heir[T]); keeps {
				e.entry = h.after((*s)[i])
			}
			(*s)[i] = e.entry
		} else {
			places[id], *s = len(*s), append(*s, e.entry)
		}
	}
	return nil
}

// checked is an entry whose faults are reported with its line.
type checked[T Entry] struct{ entry T }

func (c *checked[T]) UnmarshalYAML(decode func(any) error) error {
	var start line
	if err := decode(&start); err != nil {
		return err
	}
	err := decode(&c.entry)
	if _, hasLine := errors.AsType[*yaml.TypeError](err); hasLine {
		return err
	}
	if err == nil {
		err = c.entry.validate()
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", start, err)
	}
	return nil
}

type line int

func (l *line) UnmarshalYAML(node *yaml.Node) error {
	*l = line(node.Line)
	return nil
}

func validateSource(url string) error {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return errors.New("source must be the URL of a page that backs the entry")
	}
	return nil
}
