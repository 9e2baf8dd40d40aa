package collect

import (
	"bytes"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
)

func nested(number protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), bytes.Join(parts, nil))
}

// family has one sample. kind is the number of its field in the message Metric.
func family(name string, kind protowire.Number, value float64, labels ...string) []byte {
	var sample []byte
	for i := 0; i < len(labels); i += 2 {
		sample = append(sample, nested(1, nested(1, []byte(labels[i])), nested(2, []byte(labels[i+1])))...)
	}
	double := protowire.AppendFixed64(protowire.AppendTag(nil, 1, protowire.Fixed64Type), math.Float64bits(value))
	typed := protowire.AppendVarint(protowire.AppendTag(nil, 3, protowire.VarintType), 1)
	return protowire.AppendBytes(nil, bytes.Join([][]byte{
		nested(1, []byte(name)), nested(2, []byte(strings.Repeat("Help. ", 100))), typed, nested(4, sample, nested(kind, double)),
	}, nil))
}

func metricsIn(contentType string, body []byte) (all []metric, err error) {
	err = readMetrics(answer{bytes.NewReader(body), contentType}, []string{"calls", "start"}, func(m metric) {
		m.labels = maps.Clone(m.labels)
		all = append(all, m)
	})
	return all, err
}

func TestMetricsReadTheSameInBothFormats(t *testing.T) {
	want := []metric{{"calls", map[string]string{"group": "", "verb": "LIST"}, 1200000}, {"start", map[string]string{}, 1.5}}
	text, err := metricsIn("text/plain", []byte("# HELP calls x\ncalls{group=\"\",verb=\"LIST\"} 1.2e+06\ncalls_slow{verb=\"GET\"} 3\n\nstart 1.5\n"))
	require.NoError(t, err)
	assert.Equal(t, want, text)

	families := [][]byte{family("calls", 3, 1200000, "group", "", "verb", "LIST"), family("calls_slow", 3, 3, "verb", "GET"), family("start", 2, 1.5)}
	whole := bytes.Join(families, nil)
	binary, err := metricsIn(metricsProtobuf+"; encoding=delimited", whole)
	require.NoError(t, err)
	assert.Equal(t, want, binary)

	for end := 1; end < len(whole); end++ {
		if end != len(families[0]) && end != len(families[0])+len(families[1]) {
			_, err := metricsIn(metricsProtobuf, whole[:end])
			require.Error(t, err, "cut off after %d bytes", end)
		}
	}
}
