// Package bound holds a result to conditions such as "time_ps <= 2ms".
package bound

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

// exactBits hold any count and any sensible limit.
const exactBits = 128

// Bound is a condition on a number in the result file.
type Bound struct {
	field          field
	relation, text string
	limit          *big.Float
}

// Parse also refuses a field that no result has.
func Parse(text string) (b Bound, err error) {
	parts := regexp.MustCompile(`^\s*([^<>=!]+?)\s*(<=|>=|==|!=|<|>|=)\s*(.+?)\s*$`).FindStringSubmatch(text)
	if parts == nil {
		return b, fmt.Errorf(`%q is not a bound: write one as "instructions <= 1e6" or "time_ps < 2ms"`, text)
	}
	b.relation, b.text = parts[2], parts[3]
	b.field, err = parseField(parts[1])
	if err == nil {
		b.limit, err = parseLimit(b.text, b.field)
	}
	return b, err
}

func parseLimit(text string, f field) (*big.Float, error) {
	if limit, _, err := big.ParseFloat(text, 0, exactBits, big.ToNearestEven); err == nil {
		return limit, nil
	}
	limit := new(big.Float)
	switch {
	case f.endsIn("_ps"):
		time, err := sim.ParseTime(text)
		return limit.SetInt64(int64(time)), err
	case f.endsIn("_pj"):
		var energy sim.Energy
		err := energy.UnmarshalText([]byte(text))
		return limit.SetUint64(uint64(energy)).Quo(limit, big.NewFloat(float64(sim.Picojoule))), err
	case f.endsIn("_mm2"):
		var area sim.Area
		err := area.UnmarshalText([]byte(text))
		limit.SetPrec(exactBits).Parse(strconv.FormatFloat(area.SquareMillimetres(), 'f', -1, 64), 10) // as the result's text is read
		return limit, err
	case f.endsIn("bytes"):
		var size sim.Size
		err := size.UnmarshalText([]byte(text))
		return limit.SetUint64(uint64(size)), err
	}
	return nil, fmt.Errorf("%q is not a number, such as 1000000 or 1e6", text)
}

// Check says why the bound does not hold, if it does not.
func (b Bound) Check(result *platform.Result) string {
	text, err := b.field.read(result)
	if err != nil {
		return err.Error()
	}
	value, _, err := big.ParseFloat(text, 10, exactBits, big.ToNearestEven)
	if err != nil {
		return fmt.Sprintf("the result's %s is not a number", b.field.path)
	}
	order := value.Cmp(b.limit)
	if map[string]bool{"<": order < 0, "<=": order <= 0, ">": order > 0, ">=": order >= 0, "=": order == 0, "==": order == 0, "!=": order != 0}[b.relation] {
		return ""
	}
	return fmt.Sprintf("%s is %s, and must be %s %s", b.field.path, b.withUnit(text), b.relation, b.withUnit(b.text))
}

// withUnit gives one to a time that is a bare number.
func (b Bound) withUnit(text string) string {
	if picoseconds, whole := sim.ParseWhole(text); whole && picoseconds >= 0 && b.field.endsIn("_ps") {
		return sim.Time(picoseconds).String()
	}
	return text
}
