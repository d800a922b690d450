package command

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

func newPlatformCommand(extensions platform.Extensions) *cobra.Command {
	flags := runflags.Chip{Extensions: extensions}
	command := &cobra.Command{
		Use:     "platform [flags]",
		Short:   "Print the commented platform file that equals these flags",
		Example: "  coremesh platform -n 64 --noc torus --set cores.clock=500MHz > chip.toml",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			chip, _, err := flags.Read()
			if err != nil {
				return err
			}
			for i, group := range chip.Cores {
				// The output may be saved in any folder.
				if info, err := os.Stat(group.Program); err == nil && !info.IsDir() {
					chip.Cores[i].Program, err = filepath.Abs(group.Program)
					if err != nil {
						return err
					}
				}
			}
			_, err = chip.WriteTo(command.OutOrStdout())
			return err
		},
	}
	command.Flags().SortFlags = false
	flags.Register(command.Flags())
	return command
}
