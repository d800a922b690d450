package command

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/tools/internal/outputs"
	"github.com/coremesh/coremesh/trace/export"
)

func newExportCommand() *cobra.Command {
	var format, path string
	formats := strings.Join(export.Formats(), ", ")
	command := &cobra.Command{
		Use:     "export [flags] --format F -o OUT TRACE",
		Short:   "Convert a trace for ViTE, Vampir, Perfetto or pprof",
		Example: "  coremesh run -n 16 --trace heat.trace heat\n  coremesh export --format perfetto -o heat.pftrace heat.trace",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || format == "" || path == "" {
				return errors.New("export needs a format (" + formats + "), an output and one trace: try `coremesh export --format perfetto -o run.pftrace run.trace`")
			}
			if info, err := os.Stat(path); err != nil || !info.IsDir() { // an archive checks its folder itself
				if err := (&outputs.File{Flag: "-o", Content: "the export", Path: path}).Claim(args[0]); err != nil {
					return err
				}
			}
			ctx, stop := untilInterrupted(command.Context())
			defer stop()
			cut, err := export.File(ctx, format, args[0], path)
			if err != nil && ctx.Err() != nil {
				return exitCode(machine.ExitInterrupted)
			}
			if cut {
				fmt.Fprintf(command.ErrOrStderr(), "coremesh: warning: %s was cut short; the export ends where it does\n", args[0])
			}
			return err
		},
	}
	command.Flags().StringVar(&format, "format", "", "write the format `F`: "+formats)
	command.Flags().StringVarP(&path, "output", "o", "", "write to `OUT`; for otf2, a file NAME.otf2 or a folder")
	return command
}
