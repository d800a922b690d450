package compare

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/runs"
	"github.com/coremesh/coremesh/tools/sweep"
)

const kindResult = "result file"

// side is the old or the new.
type side struct {
	kind string
	runs []*run
}

type run struct {
	runs.Entry
	// result is nil if there is none. It has lost its cores and its network, and its regions are totals.
	result *platform.Result
}

func load(path string) (side, error) {
	if inside := filepath.Join(path, runs.ResultFile); isFile(inside) {
		path = inside
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		r := &run{}
		if err := r.read(path); err != nil {
			return side{}, err
		}
		r.Failure = runs.Failure(r.result)
		return side{kindResult, []*run{r}}, nil
	}
	index, err := runs.ReadIndex(path)
	if err != nil {
		return side{}, err
	}
	s := side{index.Kind, make([]*run, len(index.Runs))}
	return s, runs.Each(len(s.runs), func(i int) error {
		s.runs[i] = &run{Entry: index.Runs[i]}
		if !s.runs[i].HasResult {
			return nil
		}
		return s.runs[i].read(filepath.Join(path, s.runs[i].Folder, runs.ResultFile))
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func (r *run) read(path string) error {
	whole, err := platform.ReadResult(path)
	if err != nil {
		return err
	}
	r.result = &platform.Result{Setup: whole.Setup, Messages: whole.Messages, Bytes: whole.Bytes, Result: machine.Result{
		Outcome: whole.Outcome, ExitCode: whole.ExitCode, Instructions: whole.Instructions, Time: whole.Time,
		Regions: whole.RegionTotals(), Host: whole.Host,
	}}
	return nil
}

// keepDistinguishing drops a sweep's parameters that have one value on each side, but for
// the number of cores: to compare two networks, one sweeps each.
func keepDistinguishing(before, after side) {
	if before.kind != sweep.Kind {
		return
	}
	var names []string
	for _, s := range []side{before, after} {
		var all []runs.Parameters
		for _, r := range s.runs {
			all = append(all, r.Parameters)
		}
		names = append(names, runs.Varying(all)...)
	}
	for _, r := range slices.Concat(before.runs, after.runs) {
		r.Parameters = slices.DeleteFunc(r.Parameters, func(p runs.Parameter) bool {
			return p.Name != runs.CoresParameter && !slices.Contains(names, p.Name)
		})
	}
}

// key is the same for runs that make a pair, in whatever order their flags came.
func (r *run) key() string {
	sorted := slices.SortedFunc(slices.Values(r.Parameters), func(a, b runs.Parameter) int { return cmp.Compare(a.Name, b.Name) })
	return r.Name + "\x00" + runs.Parameters(sorted).String()
}
