// Package command is the coremesh command, for a main package to call.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

// Main runs the process's command line, and exits. Sweeps and batches start the program
// again, so it must give the same extensions each time, and leave standard input and output alone.
func Main(parts ...platform.Extension) {
	extensions, err := platform.Extend(parts...)
	if err != nil {
		fmt.Fprintln(os.Stderr, "coremesh:", err)
		os.Exit(machine.ExitSetup)
	}
	// A reader that leaves, as head does, then fails a write, and a command still finishes its files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(execute(newRootCommand(extensions), os.Args[1:]))
}

func newRootCommand(extensions platform.Extensions) *cobra.Command {
	root := &cobra.Command{
		Use:           "coremesh",
		Short:         "Run real machine code on thousands of simulated cores",
		Example:       "  coremesh run -n 64 solver.c\n  coremesh sweep -n 1,4,16 --out scaling heat",
		Version:       platform.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		problem := err.Error()
		if number, ok := errors.AsType[*strconv.NumError](err); ok {
			problem = strings.TrimSuffix(problem, ": "+number.Error())
		}
		return fmt.Errorf("%s: see `%s --help`", problem, command.CommandPath())
	})
	root.AddCommand(
		newCCCommand(extensions),
		newCXXCommand(extensions),
		newFCCommand(extensions),
		newRunCommand(extensions),
		newWrappersCommand(),
		newMpiexecCommand(extensions),
		newSweepCommand(extensions),
		newBatchCommand(extensions),
		newCompareCommand(),
		newExamplesCommand(),
		newChipsCommand(),
		newPlatformCommand(extensions),
		newTrafficCommand(extensions),
		newReportCommand(),
		newExportCommand(),
		newDoctorCommand(),
		newWorkerCommand(extensions),
	)
	root.AddCommand(newWrappedCommands(extensions)...)
	for _, command := range root.Commands() {
		runflags.ReadAsDecimal(command.Flags())
	}
	addCompletion(root, extensions)
	return root
}

// untilInterrupted returns a context that ends at Ctrl-C. A second one kills.
func untilInterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// exitCode is the error of a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// checkedWriter keeps the first error, for the code that prints without looking.
type checkedWriter struct {
	out io.Writer
	err error
}

func (w *checkedWriter) Write(text []byte) (int, error) {
	size, err := w.out.Write(text)
	w.err = cmp.Or(w.err, err)
	return size, err
}

// acceptMpirunSpelling lets every command that has -n take -np too.
func acceptMpirunSpelling(root *cobra.Command, args []string) []string {
	if len(args) > 1 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		last := len(args) - 1 // the word to complete
		return slices.Concat(args[:1], acceptMpirunSpelling(root, args[1:last]), args[last:])
	}
	command, _, err := root.Find(args)
	if err != nil || command.Flags().ShorthandLookup("n") == nil {
		return args
	}
	start := slices.Index(args, command.Name()) + 1
	return slices.Concat(args[:start], runflags.Respell(command.Flags(), args[start:]))
}

// execute returns the process's exit code. Any error but an exitCode is one of set-up.
func execute(root *cobra.Command, args []string) int {
	args = acceptMpirunSpelling(root, args)
	root.SetArgs(args)
	stdout := &checkedWriter{out: root.OutOrStdout()}
	root.SetOut(stdout)
	_, words, _ := root.Find(args)
	err := root.ExecuteContext(context.WithValue(context.Background(), commandLineKey{}, words))
	if err == nil && stdout.err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", stdout.err)
	}
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(root.ErrOrStderr(), "coremesh:", err)
	return machine.ExitSetup
}
