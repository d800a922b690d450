package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// maxRounds lets a run be made again when its input changed under it.
const maxRounds = 3

// Runner adds runs to a folder's store.
type Runner interface {
	// Run makes the specs, of which there may be none, and reports how many are done.
	Run(ctx context.Context, folder *Folder, specs []*Spec, done func(count int)) error
}

// Finish has the runner make whatever the store lacks. It returns a run for each spec,
// or nil for a nil one.
func (f *Folder) Finish(ctx context.Context, specs []*Spec, runner Runner, progress *Progress) ([]*Run, error) {
	missing := f.Missing(specs)
	progress.begin(len(missing), len(f.found))
	defer progress.end()
	for round := 0; round == 0 || len(missing) > 0; round++ {
		if round == maxRounds {
			return nil, errors.New("a file that the guests read keeps changing: run the command again when it is at rest")
		}
		before := progress.toRun - len(missing)
		if err := runner.Run(ctx, f, missing, func(count int) { progress.set(before + count) }); err != nil {
			return nil, err
		}
		missing = f.Missing(missing)
	}
	finished := make([]*Run, len(specs))
	for i, spec := range specs {
		if spec != nil {
			finished[i] = f.found[spec.Key]
		}
	}
	return finished, f.checkSought(finished)
}

// Missing returns the specs that the store lacks, each key once.
func (f *Folder) Missing(specs []*Spec) (missing []*Spec) {
	var distinct []*Spec
	listed := map[string]bool{}
	for _, spec := range specs {
		if spec != nil && !listed[spec.Key] && f.found[spec.Key] == nil {
			listed[spec.Key], distinct = true, append(distinct, spec)
		}
	}
	// On NFS, only opening a folder makes a host forget which names it lacked.
	if store, err := os.Open(f.store.Path); err == nil {
		store.Close()
	}
	found := make([]*Run, len(distinct))
	Each(len(distinct), func(i int) error {
		found[i] = f.store.find(distinct[i], &f.inputs)
		return nil
	})
	for i, spec := range distinct {
		if found[i] == nil {
			missing = append(missing, spec)
		} else {
			f.found[spec.Key] = found[i]
		}
	}
	return missing
}

// Each calls do for the numbers below count, on all of the host's cores, and returns an error of theirs.
func Each(count int, do func(i int) error) error { return EachAtMost(0, count, do) }

// EachAtMost is Each with so many calls at a time, unless jobs is 0.
func EachAtMost(jobs, count int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(jobs, runtime.GOMAXPROCS(0)))
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}
