package sweep

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/tools/runs"
)

// splitList splits at commas, but not at \, and not within TOML's brackets and braces.
func splitList(list string) []string {
	items, depth := []string{""}, 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case strings.HasPrefix(list[i:], `\,`):
			i++
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == ',' && depth == 0:
			items = append(items, "")
			continue
		}
		items[len(items)-1] += list[i : i+1]
	}
	return items
}

// expand spells out the ranges among items: 1..4, 0..100+25 and 1..64x2.
func expand(items []string) (values []string, err error) {
	ranges := regexp.MustCompile(`^(\d{1,15})\.\.(\d{1,15})(?:([+x])(\d{1,15}))?$`)
	for _, item := range items {
		parts := ranges.FindStringSubmatch(strings.TrimSpace(item))
		if parts == nil {
			values = append(values, item)
			continue
		}
		first, _ := strconv.ParseInt(parts[1], 10, 64)
		last, _ := strconv.ParseInt(parts[2], 10, 64)
		step, factor := int64(1), int64(1)
		if parts[3] == "+" {
			step, _ = strconv.ParseInt(parts[4], 10, 64)
		} else if parts[3] == "x" {
			factor, _ = strconv.ParseInt(parts[4], 10, 64)
			step = 0
		}
		if first > last || step == 0 && (first == 0 || factor < 2) {
			return nil, fmt.Errorf("%s never comes to its end: write a range as 1..8, 0..100+25 or 1..64x2", item)
		}
		for value := first; value <= last; value = value*factor + step {
			if values = append(values, strconv.FormatInt(value, 10)); len(values) > runs.MaxRuns {
				return nil, fmt.Errorf("%s has more than %d values: double them, as in 1..1024x2", item, runs.MaxRuns)
			}
			if value > last/factor {
				break
			}
		}
	}
	return values, nil
}
