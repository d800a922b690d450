package command

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/batch"
	"github.com/coremesh/coremesh/tools/internal/batch/sandbox"
	"github.com/coremesh/coremesh/tools/internal/batch/supervisor"
	"github.com/coremesh/coremesh/tools/internal/resolve"
	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/slurm"
)

// newWorkerCommand has the processes that sweeps and batches start.
func newWorkerCommand(extensions platform.Extensions) *cobra.Command {
	command := &cobra.Command{
		Use:    runs.WorkerCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			signal.Ignore(os.Interrupt, syscall.SIGTERM) // a signal to the whole group is the parent's to heed
			return runs.Serve(extensions, os.Stdin, os.Stdout)
		},
	}
	command.AddCommand(&cobra.Command{
		Use:  slurm.TaskCommand,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return slurm.RunTask(ctx)
		},
	}, &cobra.Command{
		Use:  batch.ResolveCommand + " PROGRAM ISA",
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			elfPath, err := resolve.Resolver{Extensions: extensions}.ELF(args[0], args[1])
			if err == nil {
				fmt.Println(elfPath)
			}
			return err
		},
	})
	command.AddCommand(newBatchWorkerCommands()...)
	return command
}

// newBatchWorkerCommands has the processes between a batch and its builds and checkers.
func newBatchWorkerCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:  batch.SuperviseCommand + " -- COMMAND...",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			code, err := supervisor.Serve(command.Context(), args)
			if err != nil {
				return err
			}
			return exitCode(code)
		},
	}, {
		Use:  batch.ConfineCommand + " -- COMMAND... <POLICY",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return sandbox.Exec(os.Stdin, args) },
	}}
}
