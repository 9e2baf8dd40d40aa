package collect

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	metricsProtobuf = "application/vnd.google.protobuf"
	// acceptMetrics prefers protobuf, which is a sixth as long and costs the API server half as much.
	acceptMetrics = metricsProtobuf + ";proto=io.prometheus.client.MetricFamily;encoding=delimited,text/plain;q=0.5"
)

// metric is one sample of a counter or a gauge. Its labels are valid until the next one is read.
type metric struct {
	name   string
	labels map[string]string
	value  float64
}

// readMetrics visits the samples that have one of the names. All metrics together can be tens of
// megabytes, which Prometheus's own parsers would decode whole.
func readMetrics(body answer, names []string, visit func(metric)) error {
	if strings.HasPrefix(body.contentType, metricsProtobuf) {
		return readFamilies(bufio.NewReaderSize(body, 64<<10), names, visit)
	}
	lines := bufio.NewScanner(body)
	lines.Buffer(make([]byte, 64<<10), 4<<20)
	for lines.Scan() {
		line := lines.Bytes()
		end := max(bytes.IndexAny(line, "{ "), 0)
		if i := slices.Index(names, string(line[:end])); i >= 0 {
			visit(parseSample(names[i], string(line[end:])))
		}
	}
	return lines.Err()
}

// parseSample reads `{name="value",...} 12`, or ` 12`.
func parseSample(name, sample string) metric {
	m := metric{name: name, labels: map[string]string{}}
	for {
		label, rest, _ := strings.Cut(strings.TrimLeft(sample, "{,"), "=")
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			m.value, _ = strconv.ParseFloat(strings.TrimLeft(sample, "} "), 64)
			return m
		}
		m.labels[label], sample = quoted[1:len(quoted)-1], rest[len(quoted):]
	}
}

// The fields of Prometheus's messages MetricFamily, Metric and LabelPair.
const (
	familyName, familyMetric                               = 1, 4
	metricLabel, metricGauge, metricCounter, metricUntyped = 1, 2, 3, 5
	labelName, labelValue                                  = 1, 2
)

// readFamilies reads messages that each follow their length.
func readFamilies(in *bufio.Reader, names []string, visit func(metric)) error {
	m := metric{labels: map[string]string{}}
	for {
		size, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil || size > maxItemBytes {
			return errUnreadable
		}
		start, _ := in.Peek(min(int(size), 256))
		if m.name = string(field(start, familyName)); !slices.Contains(names, m.name) {
			if _, err := in.Discard(int(size)); err != nil {
				return err
			}
			continue
		}
		family := make([]byte, size)
		if _, err := io.ReadFull(in, family); err != nil {
			return err
		}
		for number, encoded := range fieldsOf(family) {
			if number == familyMetric {
				m.decode(encoded)
				visit(m)
			}
		}
	}
}

func (m *metric) decode(encoded []byte) {
	clear(m.labels)
	m.value = 0
	for number, part := range fieldsOf(encoded) {
		switch number {
		case metricLabel:
			m.labels[string(field(part, labelName))] = string(field(part, labelValue))
		case metricGauge, metricCounter, metricUntyped:
			bits, _ := protowire.ConsumeFixed64(field(part, 1))
			m.value = math.Float64frombits(bits)
		}
	}
}
