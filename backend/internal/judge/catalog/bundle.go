package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"
)

// Schema is the version of the files' format. It rises when a build before it would misread them.
const Schema = 2

// Bundle is a whole catalog in a form that can be stored and sent.
type Bundle struct {
	Schema int `json:"schema"`
	// Packed is zero unless the bundle was packed into a file.
	Packed time.Time `json:"packed"`
	// Files are YAML, each laid over those before it.
	Files [][]byte `json:"files"`
}

// Edition tells which of two bundles is the later.
type Edition struct {
	Schema int
	Date   string
	Packed time.Time
}

// Follows returns why an edition cannot take the place of another, or nil if it can.
func (e Edition) Follows(other Edition) error {
	const older = "the bundle is older than the catalog in use: "
	switch {
	case e.Schema < other.Schema:
		return fmt.Errorf(older+"its schema version is %d, not %d", e.Schema, other.Schema)
	case e.Date < other.Date:
		return fmt.Errorf(older+"its date is %s, which is before %s", e.Date, other.Date)
	case e.Date == other.Date && e.Packed.Before(other.Packed):
		return fmt.Errorf(older+"it was packed at %s, which is before %s", e.Packed.Format(time.RFC3339), other.Packed.Format(time.RFC3339))
	}
	return nil
}

// Open reads the catalog, and lays the user's own files over it.
func (b Bundle) Open(own ...File) (*Catalog, error) {
	c, err := b.read(strictly)
	if err != nil {
		return nil, err
	}
	return c.complete(own)
}

func (b Bundle) read(parse func(text []byte) decoder) (*Catalog, error) {
	if err := checkSchema(b.Schema); err != nil {
		return nil, err
	}
	decoders := make([]decoder, len(b.Files))
	for i, text := range b.Files {
		decoders[i] = parse(text)
	}
	c := &Catalog{Bundle: Bundle{Schema: b.Schema, Files: slices.Clone(b.Files)}}
	for i, next := range decoders {
		if err := c.decode(next); err != nil {
			return nil, fmt.Errorf("file %d of the catalog: %w", i+1, err)
		}
	}
	c.Edition = Edition{Schema: b.Schema, Date: c.Date, Packed: b.Packed}
	return c, nil
}

// complete lays the user's own files over what was read, and makes the catalog ready for use.
func (c *Catalog) complete(own []File) (*Catalog, error) {
	c.Overlay = own
	// One file can name a provider that a later one defines.
	for _, pass := range []func([]byte) error{checkHeader, c.take, c.checkProviderNames} {
		for _, file := range own {
			if err := pass(file.Text); err != nil {
				return nil, fmt.Errorf("catalog %s: %w", file.Path, err)
			}
		}
	}
	for i := range c.AddOns {
		if a := &c.AddOns[i]; (a.Claim == "") == slices.ContainsFunc(a.Releases, func(line Line) bool { return line.Ranged() }) {
			return nil, fmt.Errorf("catalog: add-on %s needs both a claim and releases with a range, or neither", a.Name)
		}
	}
	c.Digest = c.Bundle.digest()
	c.index()
	return c, nil
}

func checkSchema(schema int) error {
	if schema < 1 || schema > Schema {
		return fmt.Errorf("the catalog has schema version %d, and this release of Headway reads 1 to %d", schema, Schema)
	}
	return nil
}

func (c *Catalog) take(text []byte) error {
	c.Bundle.Files = append(c.Bundle.Files, text)
	return c.decode(strictly(text))
}

func (b Bundle) digest() string {
	digest := sha256.New()
	for _, text := range b.Files {
		digest.Write(text)
	}
	return hex.EncodeToString(digest.Sum(nil)[:8])
}
