package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/slurm"
)

// exitFailure is the exit code for a failed point or case, and for a regression.
const exitFailure = 1

// folderFlags say where the runs of a sweep or a batch are made and kept.
type folderFlags struct {
	out      string
	jobs     int
	useSlurm bool
	cluster  slurm.Cluster
	quiet    bool
}

func (f *folderFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.out, "out", "o", "", "keep the runs and the reports in `DIR`")
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "make at most `J` runs, or Slurm tasks, at a time (default: a run for each core)")
	flags.BoolVar(&f.useSlurm, "slurm", false, "make the runs on a Slurm cluster")
	flags.StringArrayVar(&f.cluster.Options, "sbatch", nil, "pass an `OPTION` to sbatch, as in --sbatch=--time=30; may be repeated")
	flags.IntVar(&f.cluster.Pack, "pack", 0, "put `N` runs into a Slurm task (default: as many as take half a minute)")
	flags.BoolVar(&f.cluster.Detach, "detach", false, "do not wait for Slurm; the same command without this flag collects the job")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress")
}

func (f *folderFlags) check() error {
	switch {
	case f.out == "":
		return errors.New("name a folder for the results with --out DIR, before any program")
	case f.jobs < 0 || f.jobs > machine.MaxThreads || f.cluster.Pack < 0:
		return fmt.Errorf("give --jobs 1 to %d, and --pack a number above 0", machine.MaxThreads)
	case !f.useSlurm && (f.cluster.Options != nil || f.cluster.Pack != 0 || f.cluster.Detach):
		return errors.New("--sbatch, --pack and --detach are for a cluster: add --slurm")
	}
	return f.cluster.Check()
}

// withdraw takes away the reports of an earlier call, unless this one reads them.
func (f *folderFlags) withdraw(kind string, outputs, inputs []string) error {
	if f.out == "" {
		return nil
	}
	return runs.Withdraw(f.out, kind, outputs, inputs)
}

// campaign is a sweep or a batch.
type campaign interface {
	Plan(ctx context.Context, folder *runs.Folder) ([]*runs.Spec, error)
	Report(ctx context.Context, folder *runs.Folder, finished []*runs.Run, out io.Writer) (failed int, err error)
}

func (f *folderFlags) carryOut(ctx context.Context, c campaign, kind string, outputs []string) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	failed, err := f.complete(ctx, c, kind, outputs)
	switch {
	case errors.Is(err, slurm.ErrDetached):
		return nil
	case err != nil && ctx.Err() != nil:
		fmt.Fprintf(os.Stderr, "coremesh: interrupted: the same command finishes the %s\n", kind)
		return exitCode(machine.ExitInterrupted)
	case err == nil && failed > 0:
		return exitCode(exitFailure)
	}
	return err
}

func (f *folderFlags) complete(ctx context.Context, c campaign, kind string, outputs []string) (failed int, err error) {
	progress := runs.NewProgress(os.Stderr, isTerminal(os.Stderr))
	if f.quiet {
		progress = runs.NewProgress(io.Discard, false)
	}
	folder, err := runs.Open(ctx, f.out, kind, outputs, progress)
	if err != nil {
		return 0, err
	}
	defer folder.Close()
	var runner runs.Runner = runs.Host{Jobs: f.jobs}
	if f.useSlurm {
		f.cluster.Throttle, f.cluster.Notes, f.cluster.Notices = f.jobs, progress, progress
		if f.quiet {
			f.cluster.Notices = os.Stderr
		}
		runner = f.cluster
	} else if err := slurm.CheckIdle(ctx, folder); err != nil {
		return 0, err
	}
	specs, err := c.Plan(ctx, folder)
	if err != nil {
		return 0, err
	}
	finished, err := folder.Finish(ctx, specs, runner, progress)
	if err != nil {
		return 0, err
	}
	failed, err = c.Report(ctx, folder, finished, os.Stdout)
	if err == nil {
		fmt.Fprintf(progress, "coremesh: %s; the results are in %s\n", progress.Tally(), f.out)
	}
	return failed, err
}
