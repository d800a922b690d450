package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coremesh/coremesh/tools/internal/outputs"
	"github.com/coremesh/coremesh/tools/internal/report"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/trace"
)

func newReportCommand() *cobra.Command {
	page := outputs.File{Flag: "-o", Content: "the page"}
	var detail trace.Window
	command := &cobra.Command{
		Use:   "report [flags] PATH",
		Short: "Explain where a run's time went, from its trace, its result file, or its folder in a sweep or a batch",
		Example: "  coremesh run -n 16 --trace heat.trace heat\n" +
			"  coremesh report heat.trace\n  coremesh report heat.trace -o heat.html\n  coremesh report strong/runs/n=64",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("report needs one file, written by `coremesh run --trace FILE` or `--stats FILE`, or the folder of a sweep's point or a batch's run")
			}
			if page.Path != "" {
				if err := page.Claim(append(filesIn(args[0]), args[0])...); err != nil {
					return err
				}
			}
			r, err := report.Open(args[0])
			if err != nil {
				return err
			}
			if page.Path == "" {
				_, err = fmt.Fprint(command.OutOrStdout(), r.Text())
				return err
			}
			return writePage(r, detail, &page)
		},
	}
	command.Flags().StringVarP(&page.Path, "output", "o", "", "write one HTML page to `FILE`")
	command.Flags().Func("detail", "in a long trace, keep single events on the page for the time `FROM-TO` (default: the middle)", func(text string) (err error) {
		detail, err = runflags.ParseWindow(text)
		return err
	})
	return command
}

// filesIn returns none for what is no folder.
func filesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() && filepath.Ext(entry.Name()) != ".html" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

func writePage(r *report.Report, detail trace.Window, out *outputs.File) error {
	page, err := r.Page(detail)
	if err != nil {
		return err
	}
	out.Write(page) // Commit has the error
	return out.Commit()
}
