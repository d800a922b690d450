package platform

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
)

// parse reads the setting's text as a value of a key's type.
func (w writer) parse(t reflect.Type, key string) (reflect.Value, error) {
	if t.Kind() == reflect.Pointer {
		value, err := w.parse(t.Elem(), key)
		return value.Addr(), err
	}
	value, text := reflect.New(t).Elem(), strings.TrimSpace(w.Text)
	var size sim.Size
	switch {
	case key == "cores.program" || key == "cores.args":
		text = w.Text
	case t.Kind() == reflect.String: // a keyword, which results then spell in one way
		text = strings.ToLower(text)
	case w.tag.Get("unit") == "bytes" && size.UnmarshalText([]byte(text)) == nil:
		text = fmt.Sprint(uint64(size))
	}
	err := parseScalar(value, text, w.tag.Get("comment"))
	if err == nil && value.IsZero() {
		err = refuseZero(key)
	}
	return value, err
}

// refuseZero is for the keys whose zero stands for the default in Go. Someone who writes it means something else.
func refuseZero(key string) error {
	switch key {
	case "cores.per_rank":
		return fmt.Errorf("a rank cannot have 0 cores: use 1 to %d", machine.MaxCoresPerRank)
	case "cores.ram":
		return errors.New("a core cannot have 0B of RAM: give a size, such as 64MiB")
	case "cores.stack":
		return fmt.Errorf("a stack cannot have 0B: use %v or more", minStack)
	case "cores.clock":
		return errors.New("a clock cannot be 0Hz: give a frequency, such as 100MHz")
	case "noc.ranks_per_tile":
		return errors.New("a tile cannot have 0 ranks: use 1 or more")
	case "shared.banks":
		return errors.New("shared memory cannot have 0 banks: use 1 or more")
	case "shared.interleave":
		return errors.New("banks cannot be interleaved by 0B: use a power of two")
	}
	return nil
}

// parseScalar takes the key's comment, which tells a plain number's unit.
func parseScalar(v reflect.Value, text, comment string) error {
	if v.Kind() == reflect.String {
		v.SetString(text)
		return nil
	}
	number, isWhole := sim.ParseWhole(text)
	if quantity, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if isWhole {
			text = strconv.FormatInt(number, 10)
		}
		return quantity.UnmarshalText([]byte(text))
	}
	switch {
	case v.Kind() == reflect.Bool:
		truth, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return fmt.Errorf("%.100q is neither true nor false", text)
		}
		v.SetBool(truth)
	case v.CanFloat():
		fraction, err := strconv.ParseFloat(text, v.Type().Bits())
		if err != nil || math.IsNaN(fraction) || math.IsInf(fraction, 0) {
			return fmt.Errorf("%.100q is not a number, such as 0.5", text)
		}
		v.SetFloat(fraction)
	case v.CanUint():
		natural, ok := sim.ParseUnsigned(text)
		if !ok || v.OverflowUint(natural) {
			return fmt.Errorf("%.100q is not a whole number from 0, of at most %d bits, such as 64", text, v.Type().Bits())
		}
		v.SetUint(natural)
	case !isWhole && comment != "":
		return fmt.Errorf("%.100q is not a whole number without a unit, such as 64 (%s)", text, comment)
	case !isWhole || number != int64(int32(number)) || v.OverflowInt(number):
		return fmt.Errorf("%.100q is not a whole number of at most %d bits, such as 64", text, min(v.Type().Bits(), 32))
	default:
		v.SetInt(number)
	}
	return nil
}
