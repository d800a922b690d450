package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/coremesh/coremesh/internal/hostio"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/hostenv"
	"github.com/coremesh/coremesh/tools/internal/outputs"
	"github.com/coremesh/coremesh/tools/internal/resolve"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

type runOptions struct {
	chip        runflags.Chip
	job         runflags.Job
	programs    resolve.Resolver
	outputs     outputs.Run
	debug       debugFlags
	hostProfile string
	quiet       bool
	noInput     bool
}

func newRunCommand(extensions platform.Extensions) *cobra.Command {
	return newRunOptions(extensions).command()
}

func newRunOptions(extensions platform.Extensions) *runOptions {
	return &runOptions{chip: runflags.Chip{Extensions: extensions}, programs: resolve.Resolver{Extensions: extensions}}
}

func (o *runOptions) command() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [flags] PROGRAM [ARGS] [: -n N PROGRAM [ARGS]]...",
		Short: "Run a program on every core, as mpirun does",
		Long: "Run a program on every core, as mpirun does.\n\n" +
			"PROGRAM is an ELF file, a C, C++ or Fortran source, or the name of an example. Flags end at PROGRAM.",
		Example: "  coremesh run -n 256 ring\n  coremesh run -n 16 --stats result.json solver.c input.txt",
		RunE: func(command *cobra.Command, args []string) error {
			commands, err := runflags.SplitPrograms(command.Flags(), args)
			if err != nil {
				return err
			}
			return o.run(command, commands)
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.SortFlags = false
	o.chip.Register(flags)
	o.job.Register(flags)
	flags.StringVar(&o.outputs.Stats.Path, "stats", "", "write the result as JSON to `FILE`")
	flags.StringVar(&o.outputs.Trace.Path, "trace", "", "record the run in `FILE`, for coremesh report and export")
	runflags.RegisterTraceSelection(flags, &o.job.Trace)
	o.debug.register(flags)
	flags.StringVar(&o.hostProfile, "host-profile", "", "profile the simulator into the working directory; `KIND` is "+profileKindNames())
	flags.StringVar(&o.outputs.Code.Path, "host-code", "", "list the generated machine code, beside its IR, in `FILE`")
	flags.BoolVarP(&o.quiet, "quiet", "q", false, "print no progress and no summary")
	withdrawFirst(command, func() error {
		o.outputs.Instructions.Path, o.outputs.Profile.Path = o.debug.listing, profileKinds()[o.hostProfile].file
		return o.outputs.Withdraw(o.chip.File)
	})
	return command
}

func (o *runOptions) run(command *cobra.Command, commands []platform.Command) error {
	chip, description, err := o.chip.Read()
	if err != nil {
		return err
	}
	if len(commands) > 1 {
		chip.Assign(commands)
	} else if err := chip.CheckUses(commands[0]); err != nil {
		return err
	}
	program, args := commands[0].Program, commands[0].Args
	if program == "" && slices.ContainsFunc(chip.Cores, func(g platform.CoreGroup) bool { return g.Program == "" }) {
		return errors.New("run needs a program: try `coremesh run -n 4 hello`")
	}
	job := o.job.Job
	job.Program, job.Args, job.Resolve = program, args, o.programs.ELF
	job.IO.Stdin, job.IO.Stdout, job.IO.Stderr = os.Stdin, os.Stdout, os.Stderr
	job.IO.Interactive = isTerminal(os.Stdin)
	if o.noInput {
		job.IO.Stdin = nil
	}
	ctx, stop := untilInterrupted(command.Context())
	defer stop()
	// No stalled reader, of any output, holds up the command past Ctrl-C or the timeout.
	patience, release := context.WithTimeout(ctx, cmp.Or(job.Limits.Timeout, math.MaxInt64))
	defer release()
	stderr := hostio.NewWriter(os.Stderr, patience.Done())
	o.outputs.Attach(&job, o.programs, stop, patience.Done())
	stopDebugging, err := o.debug.start(&job, o.programs, chip.CoreCount(), o.outputs.Instructions.File)
	if err != nil {
		return err
	}
	progress := newProgressLine(stderr)
	if isTerminal(os.Stderr) && !o.quiet && job.Debugger == nil {
		progress.follow(&job)
	}
	stopProfile, err := startProfile(o.hostProfile, o.outputs.Profile.File)
	if err != nil {
		return err
	}
	result, err := platform.Run(ctx, chip, job)
	err = cmp.Or(err, stopDebugging(), stopProfile())
	progress.clear()
	if result == nil || o.outputs.HasConflict() {
		if conflict := o.outputs.Discard(); conflict != nil {
			return conflict
		}
	}
	if result == nil && ctx.Err() != nil {
		return exitCode(machine.ExitInterrupted) // the compiler got the Ctrl-C too
	} else if result == nil {
		return description.Locate(err)
	}
	printDiagnostics(stderr, result)
	if !o.quiet {
		printSummary(stderr, result)
	}
	if o.outputs.Stats.Path != "" {
		result.Host.EnvDigest = hostenv.Digest(job, hostenv.LoadKey)
	}
	err = cmp.Or(o.outputs.Commit(result), err)
	if errors.Is(err, hostio.ErrAbandoned) {
		fmt.Fprintln(stderr, "coremesh:", err)
		return exitCode(cmp.Or(result.ExitCode, machine.ExitSetup))
	}
	if err == nil && result.ExitCode != 0 {
		return exitCode(result.ExitCode)
	}
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
