package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
)

type runOptions struct {
	chip        chipFlags
	job         jobFlags
	stats       string
	trace       platform.Trace
	debug       debugFlags
	hostProfile string
	hostCode    string
	quiet       bool
}

func newRunCommand() *cobra.Command {
	var options runOptions
	command := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARGS]",
		Short: "Run a program on every core, as mpirun does",
		Long: "Run a program on every core, as mpirun does.\n\n" +
			"PROGRAM is an ELF file, a .c file or the name of an example. Flags end at PROGRAM.",
		Example: "  coremesh run -n 256 ring\n  coremesh run -n 16 --stats result.json solver.c input.txt",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{""} // the platform may name all programs
			}
			return options.run(command.Context(), args[0], args[1:])
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.SortFlags = false
	options.chip.register(flags)
	options.job.register(flags)
	flags.StringVar(&options.stats, "stats", "", "write the result as JSON to `FILE`")
	flags.StringVar(&options.trace.Path, "trace", "", "record the run in `FILE`, for coremesh report and export")
	registerTraceSelection(flags, &options.trace)
	options.debug.register(flags)
	flags.StringVar(&options.hostProfile, "host-profile", "", "profile the simulator into the working directory; `KIND` is "+profileKindNames())
	flags.StringVar(&options.hostCode, "host-code", "", "list the generated machine code, beside its IR, in `FILE`")
	flags.BoolVarP(&options.quiet, "quiet", "q", false, "print no progress and no summary")
	return command
}

func (o *runOptions) run(ctx context.Context, program string, args []string) error {
	chip, description, err := o.chip.chip()
	if err = cmp.Or(err, o.checkOutputs()); err != nil {
		return err
	}
	if program == "" && slices.ContainsFunc(chip.Cores, func(g platform.CoreGroup) bool { return g.Program == "" }) {
		return errors.New("run needs a program: try `coremesh run -n 4 hello`")
	}
	job := o.job.job(program, args)
	job.Trace = o.trace
	job.IO.Stdin, job.IO.Stdout, job.IO.Stderr = os.Stdin, os.Stdout, os.Stderr
	job.IO.Interactive = isTerminal(os.Stdin)
	stopDebugging, err := o.debug.start(&job, chip.CoreCount())
	if err != nil {
		return err
	}
	progress := newProgressLine(os.Stderr)
	if isTerminal(os.Stderr) && !o.quiet && job.Debugger == nil {
		progress.follow(&job)
	}
	stopProfile, err := startProfile(o.hostProfile)
	if err != nil {
		return err
	}
	defer stopProfile()
	if o.hostCode != "" {
		listing, err := os.Create(o.hostCode)
		if err != nil {
			return fmt.Errorf("cannot write the listing: %w", err)
		}
		defer listing.Close()
		job.Listing = listing
	}

	ctx, stop := untilInterrupted(ctx)
	defer stop()
	// A reader that leaves, as head does, then fails a write, and the result and the trace are still finished.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	result, err := platform.Run(ctx, chip, job)
	err = cmp.Or(err, stopDebugging())
	progress.clear()
	if result == nil && ctx.Err() != nil {
		return exitCode(machine.ExitInterrupted) // the compiler got the Ctrl-C too
	} else if result == nil {
		return description.Locate(err)
	}
	printDiagnostics(os.Stderr, result)
	if !o.quiet {
		printSummary(os.Stderr, result)
	}
	if o.stats != "" {
		err = cmp.Or(result.WriteFile(o.stats), err)
	}
	if err == nil && result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
