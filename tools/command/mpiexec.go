package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/mpiexec"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

const mpiexecHelp = `Run programs as the mpiexec of MPICH and of Open MPI does: quietly, in the working directory,
with your environment and all your files. ` + mpiexec.FlagsVariable + ` holds further flags of coremesh run.

For one program:
  -n N, -np N, -c N          the number of ranks
  -wdir DIR, -path DIRS      where it starts, and where to look for it
  -env NAME VALUE            set a variable; also -envlist A,B, -envnone and -envall
For all:
  -genv NAME VALUE           likewise -genvlist, -genvnone, -genvall and -gwdir
  -x NAME[=VALUE]            set a variable; after a colon, for that program
  -configfile FILE, --app FILE
                             read the programs from the lines of a file
  -l, --tag-output           start each line of output with its rank
  --stdin 0|none, --timeout SECONDS, --version

Flags that only place processes, such as -hostfile, -ppn, --bind-to, --map-by, --oversubscribe
and --mca, are ignored. Any other is refused.`

func newMpiexecCommand(extensions platform.Extensions) *cobra.Command {
	return &cobra.Command{
		Use:                   "mpiexec [FLAGS] PROGRAM [ARGS] [: [FLAGS] PROGRAM [ARGS]]...",
		Short:                 "Run programs with the flags, environment and files that mpiexec gives them",
		Long:                  mpiexecHelp,
		Example:               "  " + mpiexec.FlagsVariable + "='--noc torus' coremesh mpiexec -n 64 ./solver ../input",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(command *cobra.Command, args []string) error {
			launch, err := mpiexec.Parse(args, os.Environ())
			switch {
			case launch.Help:
				return command.Help()
			case launch.Version:
				fmt.Fprintln(command.OutOrStdout(), "mpiexec (coremesh)", platform.Version())
				return nil
			}
			return runLaunch(command, extensions, launch, err)
		},
	}
}

// runLaunch is `coremesh run` for a launch. Even after a mistake in that, it withdraws the outputs of an earlier run.
func runLaunch(parent *cobra.Command, extensions platform.Extensions, launch mpiexec.Launch, mistake error) error {
	words, err := shellquote.Split(os.Getenv(mpiexec.FlagsVariable))
	if err != nil {
		return fmt.Errorf("%s: %w", mpiexec.FlagsVariable, err)
	}
	options := newRunOptions(extensions)
	run := options.command()
	parent.Root().AddCommand(run)
	flags := run.Flags()
	runflags.ReadAsDecimal(flags)
	words = runflags.Respell(flags, words)
	run.SetContext(context.WithValue(parent.Context(), commandLineKey{}, words))
	options.quiet, options.job.IO.TagOutput, options.job.Limits.Timeout = true, launch.TagOutput, launch.Timeout
	if err := flags.Parse(words); err != nil {
		return fmt.Errorf("%s: %w", mpiexec.FlagsVariable, run.FlagErrorFunc()(run, err))
	}
	if err := cmp.Or(run.PreRunE(run, nil), mistake); err != nil {
		return err
	} else if flags.NArg() > 0 {
		return fmt.Errorf("%s holds %q, which is no flag: see `coremesh run --help`", mpiexec.FlagsVariable, flags.Arg(0))
	}
	if err := countRanks(flags, launch.Programs); err != nil {
		return err
	}
	options.noInput = launch.NoInput
	return options.run(run, adoptPrograms(&options.job.Job, launch.Programs))
}

// countRanks sets the flags that `run -n 1 a : -n 2 b` would.
func countRanks(flags *pflag.FlagSet, programs []mpiexec.Program) (err error) {
	if len(programs) > 1 {
		err = flags.Set(runflags.ProgramsFlag, strconv.Itoa(len(programs)))
	}
	for group, program := range programs {
		if program.Ranks != 0 && group == 0 {
			err = cmp.Or(err, flags.Set("cores", strconv.Itoa(program.Ranks)))
		} else if program.Ranks != 0 {
			err = cmp.Or(err, flags.Set("set", fmt.Sprintf("cores.%d.count=%d", group, program.Ranks)))
		}
	}
	return err
}

// adoptPrograms gives a job the programs' environments, below its own variables, and their folders.
func adoptPrograms(job *platform.Job, programs []mpiexec.Program) (commands []platform.Command) {
	nameOf := func(variable string) string { name, _, _ := strings.Cut(variable, "="); return name }
	for _, program := range programs {
		start := platform.Start{Env: append([]string{}, job.Env...), Folder: program.Folder}
		if job.IO.Root == "" {
			start.Folder = cmp.Or(start.Folder, ".")
		}
		for _, variable := range program.Env {
			name := nameOf(variable)
			if !slices.ContainsFunc(job.Env, func(own string) bool { return nameOf(own) == name }) {
				start.Env, job.Private = append(start.Env, variable), append(job.Private, name)
			}
		}
		job.Starts = append(job.Starts, start)
		commands = append(commands, platform.Command{Program: program.Path, Args: program.Args})
	}
	job.IO.Root = cmp.Or(job.IO.Root, "/")
	if len(programs) == 1 { // which may run on several groups
		job.Env, job.Folder, job.Starts = job.Starts[0].Env, job.Starts[0].Folder, nil
	}
	return commands
}
