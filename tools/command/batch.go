package command

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/batch"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

func newBatchCommand(extensions platform.Extensions) *cobra.Command {
	var folder folderFlags
	var trustBuilds bool
	var b *batch.Batch
	var mistake error
	command := &cobra.Command{
		Use:   "batch [flags] FILE.toml --out DIR",
		Short: "Run many programs and cases, and check what they do",
		Long: `Run many programs and cases, and check what they do. A batch file looks like this:

  [[programs]]
  glob = "submissions/*"       # sources, ELF files or folders

  [[case]]                     # runs every program, unless it names one
  name = "small"
  n = [1, 4]                   # any flag of run; a list makes a run for each value
  args = ["100"]
  expect.file = "small.out"    # or text, pattern, exit_code, bound, checker

The exit code is 1 if any run fails.`,
		Example: "  coremesh batch class.toml --out marks\n  coremesh batch nightly.toml --out tonight --slurm",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("batch needs one file: see `coremesh batch --help`")
			}
			if err := folder.check(); err != nil {
				return err
			}
			if mistake != nil {
				return mistake
			}
			b.TrustBuilds = trustBuilds
			if !folder.useSlurm { // where the jobs are tasks
				b.Jobs = folder.jobs
			}
			return folder.carryOut(command.Context(), b, batch.Kind, batch.Outputs())
		},
	}
	command.Flags().SortFlags = false
	folder.register(command.Flags())
	command.Flags().BoolVar(&trustBuilds, "trust-builds", false, "let builds see all your files, and not only their sources and the toolchain")
	withdrawFirst(command, func() error {
		files := command.Flags().Args()
		if len(files) > 0 { // only the file tells what the batch reads
			b, mistake = batch.Read(files[0], folder.out, runflags.Parser{Extensions: extensions}, os.Stderr)
		}
		return folder.withdraw(batch.Kind, b.Replaces(folder.out), append(b.InputsIn(folder.out), files...))
	})
	return command
}
