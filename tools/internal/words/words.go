// Package words writes the figures of a run as its explanations show them.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/coremesh/coremesh/sim"
)

// Duration rounds a time.
func Duration(t sim.Time) string { return max(t, 0).Rough() }

// Ratio is 0 for a whole of 0.
func Ratio[N sim.Time | uint64 | float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Percent shows a decimal only where that keeps a share from passing for none or all.
func Percent[N sim.Time | uint64 | float64](part, whole N) string {
	share := 100 * Ratio(part, whole)
	if share >= 0.05 && share < 1 || share > 99 && share < 99.95 {
		return fmt.Sprintf("%.1f%%", share)
	}
	return strings.Replace(fmt.Sprintf("%.0f%%", share), "-0%", "0%", 1)
}

// Rank gives "rank 3".
func Rank(id int32) string { return "rank " + strconv.Itoa(int(id)) }

// Capital begins a sentence with a text.
func Capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
