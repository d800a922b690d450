package traffic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// A pattern gives the receiver of a rank's next packet.
type pattern func(from int, random *rand.Rand) int

// Patterns lists the patterns' names.
func Patterns() []string { return []string{"uniform", "transpose", "bitcomp", "hotspot"} }

func newPattern(name string, cores int) (pattern, error) {
	switch strings.ToLower(name) {
	case "uniform":
		return func(_ int, random *rand.Rand) int { return random.IntN(cores) }, nil
	case "transpose":
		side := int(math.Sqrt(float64(cores)))
		if side*side != cores {
			return nil, fmt.Errorf("the transpose pattern needs a square number of cores, not %d: use %d or %d", cores, side*side, (side+1)*(side+1))
		}
		return func(from int, _ *rand.Rand) int { return from%side*side + from/side }, nil
	case "bitcomp":
		return func(from int, _ *rand.Rand) int { return cores - 1 - from }, nil
	case "hotspot":
		return func(int, *rand.Rand) int { return 0 }, nil
	}
	return nil, fmt.Errorf("the pattern is %q: use one of %s", name, strings.Join(Patterns(), ", "))
}
