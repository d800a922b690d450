package command

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/devices/noc/traffic"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

func newTrafficCommand(extensions platform.Extensions) *cobra.Command {
	var experiment traffic.Experiment
	hardware := runflags.Chip{Extensions: extensions}
	command := &cobra.Command{
		Use:     "traffic [flags] --pattern P --rate R",
		Short:   "Measure the network alone under synthetic traffic",
		Example: "  coremesh traffic -n 64 --noc torus --pattern uniform --rate 0.3",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			chip, _, err := hardware.Read()
			if err != nil {
				return err
			}
			experiment.Network, experiment.Cores = chip.NoC, chip.CoreCount()
			result, err := experiment.Run(command.Context())
			if err != nil {
				return err
			}
			if result.Saturated {
				fmt.Fprintln(command.ErrOrStderr(), "coremesh: the network is saturated, so its latency has no bound: try a lower --rate")
			}
			encoder := json.NewEncoder(command.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(result)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	hardware.RegisterNetwork(flags, 64)
	flags.StringVar(&experiment.Pattern, "pattern", "uniform", "send by pattern `P`: uniform, transpose, bitcomp or hotspot")
	flags.Float64Var(&experiment.Rate, "rate", 0, "offer `R` flits for each core and cycle, up to 1")
	hardware.Alias("packet-flits", "noc.packet_flits", "send packets of `N` flits (default 4)")
	flags.Uint64Var(&experiment.Cycles, "cycles", 0, "measure for `N` cycles (default: by the number of cores)")
	flags.Uint64Var(&experiment.Seed, "seed", 0, "draw the traffic from seed `S`")
	return command
}
