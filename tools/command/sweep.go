package command

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/sweep"
)

const defaultSweepOutput = 256 * sim.MiB

func newSweepCommand(extensions platform.Extensions) *cobra.Command {
	s := sweep.Sweep{Parser: runflags.Parser{Extensions: extensions}}
	var folder folderFlags
	command := &cobra.Command{
		Use:   "sweep [flags] --out DIR PROGRAM [ARGS]",
		Short: "Run a program over lists of core counts, platforms and sizes, and explain its scaling",
		Long: "Run a program over lists of core counts, platforms and sizes, and explain its scaling.\n\n" +
			"The flags of run take lists, such as 1,2,4 or 1..64x2, and every combination is a point.\n" +
			"{n} in PROGRAM and ARGS is the number of cores. A second call runs only what is missing or changed.",
		Example: "  coremesh sweep -n 1..64x2 --noc mesh,bus --out strong heat\n" +
			"  coremesh sweep -n 1,4,16 --var side=64,128,256 --pair n,side --out weak heat {side}",
		RunE: func(command *cobra.Command, args []string) error {
			var err error
			s.Program = os.Args[0]
			s.Commands, err = runflags.SplitPrograms(command.Flags(), args)
			if err != nil {
				return err
			}
			if err := cmp.Or(folder.check(), takeStdin(&s)); err != nil {
				return err
			}
			if err := s.Prepare(); err != nil {
				return err
			}
			return folder.carryOut(command.Context(), &s, sweep.Kind, sweep.Outputs())
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.SortFlags = false
	folder.register(flags)
	flags.StringArrayVar(&s.Variables, "var", nil, "fill {NAME} with each value of `NAME=LIST`; may be repeated")
	flags.StringArrayVar(&s.Pairs, "pair", nil, "advance the lists with these `NAMES` together, as in n,size; may be repeated")
	flags.StringVar((*string)(&s.Scaling), "scaling", "", "`KIND` is strong or weak (default: weak if a variable is paired with n)")
	flags.StringArrayVar(&s.Metrics, "metric", nil, "make a column from the output by `NAME=REGEX`; may be repeated")
	flags.StringVar(&s.SpeedUpFrom, "speedup-from", "", "take the time from the metric or region `NAME`, or from 1/NAME for a rate")
	flags.StringArrayVar(&s.Expect, "expect", nil, "fail a point whose output does not match `REGEX`; may be repeated")
	flags.StringArrayVar(&s.Budget, "budget", nil, "pick the best point within `LIMITS` on time, energy, area, power or cores, as in area=10mm2,power=2W")
	flags.StringVar(&s.Stdin, "stdin", "", "give every run `FILE` as standard input, or for - this command's own")
	flags.TextVar(&s.MaxOutput, "max-output", defaultSweepOutput, "fail a point that writes more than `SIZE`")
	runflags.Record(flags, &s.Flags)
	withdrawFirst(command, func() error {
		inputs := []string{s.Stdin, os.Stdin.Name()}
		for _, flag := range s.Flags {
			if flag.Name == "platform" {
				inputs = append(inputs, flag.Value)
			}
		}
		return folder.withdraw(sweep.Kind, sweep.Outputs(), inputs)
	})
	return command
}

// takeStdin reads a pipe only if asked to: one that was merely inherited may never end.
func takeStdin(s *sweep.Sweep) (err error) {
	info, statErr := os.Stdin.Stat()
	switch {
	case s.Stdin == "-" || s.Stdin == "" && statErr == nil && info.Mode().IsRegular():
		s.Stdin = ""
		s.Input, err = runs.ReadInput(os.Stdin)
	case s.Stdin == "" && statErr == nil:
		s.InputWithheld = info.Mode()&os.ModeCharDevice == 0 || isTerminal(os.Stdin)
	}
	return err
}
