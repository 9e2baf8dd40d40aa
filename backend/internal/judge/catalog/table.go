package catalog

import (
	"cmp"
	"encoding"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Table is the part of a catalog that a program refreshes.
type Table struct {
	// CSV holds add-ons' lines. It reads many times faster than YAML.
	CSV string `yaml:"releaseTable"`
	// Confirmed says when each add-on's sources last bore its lines out.
	Confirmed map[string]Day `yaml:"confirmed"`
}

var tableColumns = []string{"addOn", "release", "through", "date", "from", "to", "clientGo", "chart", "endOfLife"}

// EachRow visits the table's lines, each with the name of its add-on.
func (t Table) EachRow(visit func(addOn string, line Line) error) error {
	if t.CSV == "" {
		return nil
	}
	rows := csv.NewReader(strings.NewReader(t.CSV))
	rows.ReuseRecord = true
	if header, err := rows.Read(); err != nil || !slices.Equal(header, tableColumns) {
		return fmt.Errorf("releaseTable: its first row must be %s", strings.Join(tableColumns, ","))
	}
	var line Line
	for n := 2; ; n++ {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if line = (Line{refreshed: true}); err == nil {
			err = line.read(row[1:])
		}
		if err == nil {
			err = visit(row[0], line)
		}
		if err != nil {
			return fmt.Errorf("releaseTable, row %d: %w", n, err)
		}
	}
}

// TableCSV writes the lines of add-ons, by name, as EachRow reads them.
func TableCSV(lines map[string][]Line) (string, error) {
	rows := [][]string{tableColumns}
	for _, addOn := range slices.Sorted(maps.Keys(lines)) {
		for _, line := range lines[addOn] {
			rows = append(rows, append([]string{addOn}, line.cells()...))
		}
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}

type column interface {
	encoding.TextUnmarshaler
	fmt.Stringer
}

// columns follow tableColumns, after the add-on's name.
func (l *Line) columns() []column {
	return []column{&l.Release, &l.Through, &l.Date, &l.From, &l.To, &l.ClientGo, &l.Chart, &l.EndOfLife}
}

func (l *Line) read(cells []string) error {
	for i, column := range l.columns() {
		if cell := strings.TrimSpace(cells[i]); cell != "" {
			if err := column.UnmarshalText([]byte(cell)); err != nil {
				return fmt.Errorf("%s: %w", tableColumns[i+1], err)
			}
		}
	}
	return nil
}

func (l *Line) cells() (cells []string) {
	for _, column := range l.columns() {
		cells = append(cells, column.String())
	}
	return cells
}

// mergeTable adds a table to the add-ons that are known so far.
func (c *Catalog) mergeTable(table Table) error {
	for name, day := range table.Confirmed {
		if addOn := c.AddOn(name); addOn == nil {
			return fmt.Errorf("confirmed: there is no add-on %q", name)
		} else if day.After(addOn.Checked.Time) {
			addOn.Checked = day
		}
	}
	var addOn *AddOn
	return table.EachRow(func(name string, line Line) error {
		if addOn == nil || addOn.Name != name {
			if addOn = c.AddOn(name); addOn == nil {
				return fmt.Errorf("there is no add-on %q", name)
			}
		}
		return addOn.merge(line)
	})
}

// merge lets what a person has written of a release stand, and fills in the rest from a table's line.
func (a *AddOn) merge(line Line) error {
	i, listed := slices.BinarySearchFunc(a.Releases, line.Release, func(l Line, r Release) int { return l.Release.Compare(r) })
	switch written := a.LineOf(line.Release); {
	case listed && a.Releases[i].refreshed:
		a.Releases[i] = line
	case listed:
		a.Releases[i].fill(&line)
	case written == nil || written.refreshed:
		a.Releases = slices.Insert(a.Releases, i, line)
	}
	return validateLines(a.Releases[max(i-1, 0):min(i+2, len(a.Releases))])
}

func (l *Line) fill(row *Line) {
	if !l.Ranged() {
		l.Window = row.Window
	}
	l.Date, l.EndOfLife = cmp.Or(l.Date, row.Date), cmp.Or(l.EndOfLife, row.EndOfLife)
	l.ClientGo, l.Chart = cmp.Or(l.ClientGo, row.ClientGo), cmp.Or(l.Chart, row.Chart)
}
