package main

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/tools/cc"
)

func newCCCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "cc [--isa ISA] GCC-ARGS",
		Short: "Compile and link C for a simulated core, as mpicc does",
		Long: "Compile and link C for a simulated core, as mpicc does.\n\n" +
			"ISA is " + cc.DefaultISA + " by default, and " + cc.HostISA + " builds a work-stealing program for this machine.\n" +
			"The other arguments are gcc's; -show prints its command line.",
		Example:               "  coremesh cc -O2 -g solver.c -o solver\n  make CC=\"coremesh cc\"",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			if slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"}) {
				return command.Help()
			}
			isa, args, err := takeISA(args)
			if err != nil {
				return err
			}
			compile := cc.RunForHost
			if !strings.EqualFold(isa, cc.HostISA) {
				toolchain, err := cc.New(isa)
				if err != nil {
					return err
				}
				compile = toolchain.Run
			}
			err = compile(args, command.OutOrStdout(), command.ErrOrStderr())
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
				return exitCode(exit.ExitCode())
			}
			return err
		},
	}
}

// takeISA finds --isa anywhere, since a Makefile may put it in CC or in CFLAGS.
func takeISA(args []string) (isa string, rest []string, err error) {
	isa = cc.DefaultISA
	for i := 0; i < len(args); i++ {
		switch value, joined := strings.CutPrefix(args[i], "--isa="); {
		case joined:
			isa = value
		case args[i] != "--isa":
			rest = append(rest, args[i])
		case i+1 == len(args):
			return "", nil, errors.New("--isa needs a value, such as " + cc.DefaultISA)
		default:
			i++
			isa = args[i]
		}
	}
	return isa, rest, nil
}
