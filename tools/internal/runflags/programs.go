package runflags

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/platform"
)

// Respell turns -np into -n among the flags at the start of args. The parser would read it as -n with the value "p".
func Respell(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && strings.HasPrefix(args[i], "-") && args[i] != "--"; i++ {
		if args[i] == "-np" || strings.HasPrefix(args[i], "-np=") {
			args[i] = "-n" + strings.TrimPrefix(args[i], "-np")
		}
		if takesNextArgument(flags, args[i]) {
			i++
		}
	}
	return args
}

func takesNextArgument(flags *pflag.FlagSet, arg string) bool {
	flag := flags.Lookup(strings.TrimPrefix(arg, "--"))
	if len(arg) == len("-n") {
		flag = flags.ShorthandLookup(arg[1:])
	}
	return flag != nil && flag.NoOptDefVal == ""
}

// ProgramsFlag is hidden. It carries the number of programs to wherever the chip is built.
const ProgramsFlag = "programs"

// SplitPrograms reads `a ARGS : -n 2 b ARGS`, as mpiexec does. It returns at least one
// command, and turns the flags of the later ones into settings among the command's own flags.
func SplitPrograms(flags *pflag.FlagSet, words []string) ([]platform.Command, error) {
	parts := [][]string{nil}
	for _, word := range words {
		switch last := len(parts) - 1; word {
		case ":":
			parts = append(parts, nil)
		case `\:`:
			parts[last] = append(parts[last], ":")
		default:
			parts[last] = append(parts[last], word)
		}
	}
	if len(words) == 0 {
		return []platform.Command{{}}, nil // the platform may name all programs
	}
	var commands []platform.Command
	for i, part := range parts {
		var err error
		if i > 0 {
			part, err = takeGroupFlags(flags, i, part)
		}
		if err != nil || len(part) == 0 {
			return nil, fmt.Errorf(`%w: write -n 1 a : -n 2 b, with any flag but -n, --isa, --core, --cores-per-rank and --mem before the first program, and '\:' for an argument that is a colon`,
				cmp.Or(err, errors.New("a colon needs a program on each side")))
		}
		commands = append(commands, platform.Command{Program: part[0], Args: part[1:]})
	}
	if len(commands) == 1 {
		return commands, nil
	}
	return commands, flags.Set(ProgramsFlag, strconv.Itoa(len(commands)))
}

func takeGroupFlags(flags *pflag.FlagSet, group int, words []string) (rest []string, err error) {
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	own.SetInterspersed(false)
	own.SetOutput(io.Discard)
	for name, key := range map[string]string{"cores": "count", "isa": "isa", "core": "model", "mem": "ram", "cores-per-rank": "per_rank"} {
		own.FuncP(name, flags.Lookup(name).Shorthand, "", func(value string) error {
			return flags.Set("set", fmt.Sprintf("cores.%d.%s=%s", group, key, value))
		})
	}
	err = own.Parse(Respell(own, words))
	return own.Args(), err
}
