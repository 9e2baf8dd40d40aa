package catalog

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"
)

func TestReleasesReadAndCompareAsKubernetesVersionsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	tag := func() string {
		numbers := make([]string, 1+random.IntN(4))
		for i := range numbers {
			numbers[i] = pick("0", "0", "1", "1", "2", "10", "04", "", "x", "20240101123456", "99999999999999999999")
		}
		return pick("", "", "v", " v", "V", "release-") + strings.Join(numbers, ".") + pick("", "", "-rc.1", "+k3s1", ".", "_ubi", " ")
	}
	for range 20_000 {
		a, b := tag(), tag()
		wantA, errA := version.ParseGeneric(a)
		require.Equal(t, errA == nil, ParseRelease(a).Known(), a)
		if wantB, errB := version.ParseGeneric(b); errA == nil && errB == nil {
			require.Equal(t, wantA.String(), ParseRelease(a).String())
			require.Equal(t, wantA.LessThan(wantB), ParseRelease(a).Before(ParseRelease(b)), "%s and %s", a, b)
		}
		require.Equal(t, errA == nil, Release{}.Before(ParseRelease(a)), a)
	}
}
