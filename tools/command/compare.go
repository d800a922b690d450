package command

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/tools/internal/compare"
)

func newCompareCommand() *cobra.Command {
	var thresholds compare.Thresholds
	var format string
	command := &cobra.Command{
		Use:   "compare [flags] OLD NEW",
		Short: "Show the exact differences between two results, sweeps or batches",
		Long: "Show the exact differences between two results, sweeps or batches.\n\n" +
			"The exit code is 1 if a figure grows past its threshold, or if a run is missing or newly fails.\n" +
			"A threshold's NAME is instructions, time, messages, bytes, regions, region:NAME or host;\n" +
			"with a timing model also stalls, mispredictions, misses, energy or area.\n" +
			"By default any growth counts, but not that of host time.",
		Example: "  coremesh compare before.json after.json\n  coremesh compare --threshold 1%,bytes=off --format markdown main/ branch/",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("compare needs OLD and NEW: give two result files, or two folders of sweeps or batches")
			}
			write := comparisonWriters()[strings.ToLower(format)]
			if write == nil {
				return fmt.Errorf("unknown format %q: use text or markdown", format)
			}
			comparison, err := compare.Compare(args[0], args[1], thresholds)
			if err != nil {
				return err
			}
			_, err = io.WriteString(command.OutOrStdout(), write(comparison))
			if err == nil && comparison.Regressions() > 0 {
				return exitCode(exitFailure)
			}
			return err
		},
	}
	command.Flags().Func("threshold", "let figures grow by a `SHARE` such as 1%, or off for any; NAME=SHARE for one; may be repeated", thresholds.Set)
	command.Flags().StringVar(&format, "format", "text", "write `F`: text or markdown")
	return command
}

func comparisonWriters() map[string]func(*compare.Comparison) string {
	return map[string]func(*compare.Comparison) string{"text": (*compare.Comparison).Text, "markdown": (*compare.Comparison).Markdown}
}
