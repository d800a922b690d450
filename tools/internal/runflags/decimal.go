package runflags

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/sim"
)

// ReadAsDecimal has integer flags read numbers as platform files do. Left alone, they take 016 for fourteen.
func ReadAsDecimal(flags *pflag.FlagSet) {
	flags.VisitAll(func(flag *pflag.Flag) {
		switch flag.Value.Type() {
		case "int", "int32", "int64", "uint", "uint32", "uint64":
			flag.Value = decimalValue{flag.Value}
		}
	})
}

type decimalValue struct{ pflag.Value }

func (v decimalValue) Set(text string) error {
	if number, ok := sim.ParseWhole(text); ok {
		return v.Value.Set(strconv.FormatInt(number, 10))
	}
	if number, ok := sim.ParseUnsigned(text); ok {
		return v.Value.Set(strconv.FormatUint(number, 10))
	}
	return errors.New("give a whole number, such as 16")
}
