package outputs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/resolve"
)

// Run has the files of a run, of which those with a Path are written.
type Run struct {
	Stats, Trace, Instructions, Code, Profile File

	claimed []*File
	// conflict is about the first output that proves to be an input.
	conflict error
}

// Withdraw claims the outputs, and removes what an earlier run has left in their place. It goes on after a bad path.
func (r *Run) Withdraw(inputs ...string) (mistake error) {
	for _, kind := range []struct {
		out           *File
		flag, content string
		start         string // a pattern for how such a file begins
	}{
		{&r.Stats, "--stats", "the result", `\s*\{\s*"format":\s*\d+,\s*"setup":`},
		{&r.Trace, "--trace", "the trace", `coremesh trace\n`},
		{&r.Instructions, "--instruction-trace", "the instruction trace", `# rank\tcycle\taddress\t`},
		{&r.Code, "--host-code", "the listing", `(; [0-9a-f]+: .*\n)*[0-9a-f]{9,}\t[a-z]`},
		{&r.Profile, "--host-profile", "the profile", `go 1\.\d+ trace`},
	} {
		out := kind.out
		if out.Path == "" {
			continue
		}
		out.Flag, out.Content = kind.flag, kind.content
		if err := out.Claim(inputs...); err != nil {
			mistake = cmp.Or(mistake, err)
			continue
		}
		for _, other := range r.claimed {
			if out.Clashes(other.File) {
				mistake = cmp.Or(mistake, fmt.Errorf("%s and %s both name %s: give each a file of its own", other.Flag, out.Flag, out.Path))
			}
		}
		if err := out.Withdraw(regexp.MustCompile("^" + kind.start).Match); err != nil {
			mistake = cmp.Or(mistake, out.unwritable(err))
		}
		out.Live, r.claimed = out != &r.Stats, append(r.claimed, out)
	}
	return mistake
}

// spares reports whether no output replaces a file that the run uses.
func (r *Run) spares(path, user string) bool {
	for _, out := range r.claimed {
		if out.Replaces(path) {
			r.conflict = cmp.Or(r.conflict, out.refusal(", which "+user))
			return false
		}
	}
	return true
}

// Attach has a job write to the outputs. It calls stop if a guest turns to one of them.
// Once impatient closes, a stalled reader fails its output.
func (r *Run) Attach(job *platform.Job, programs resolve.Resolver, stop func(), impatient <-chan struct{}) {
	for _, out := range r.claimed {
		out.Stop = impatient
	}
	job.SkipDigest = r.Stats.File == nil && r.Trace.File == nil
	job.SkipLibraryTime = job.SkipDigest
	if len(r.claimed) == 0 {
		return
	}
	if r.Trace.File != nil {
		job.Trace.Path, job.Trace.To = r.Trace.Path, r.Trace.File
	}
	if r.Code.File != nil {
		job.Listing = r.Code.File
	}
	job.IO.Permits = func(path string) bool {
		spared := r.spares(path, "the program uses")
		if !spared {
			stop()
		}
		return spared
	}
	find := job.Resolve
	job.Resolve = func(program, isa string) (string, error) {
		elfPath, err := find(program, isa)
		if err != nil {
			return "", err
		}
		return elfPath, r.checkSources(programs, program, isa)
	}
}

func (r *Run) checkSources(programs resolve.Resolver, program, isa string) error {
	for _, out := range r.claimed {
		if !out.Occupied() {
			continue
		}
		sources, err := programs.Sources(program, isa)
		for _, source := range sources {
			r.spares(source, program+" is built from")
		}
		return cmp.Or(r.conflict, err)
	}
	return nil
}

// HasConflict reports whether an output has proved to be an input.
func (r *Run) HasConflict() bool { return r.conflict != nil }

// Discard leaves no output of a run that has no result. After a conflict, which it returns, all is as it was.
func (r *Run) Discard() (err error) {
	for _, out := range r.claimed {
		if r.conflict != nil {
			err = errors.Join(err, out.Restore())
		} else {
			out.Discard()
		}
	}
	return errors.Join(r.conflict, err)
}

// Commit finishes the result file last, so that whoever waits for it finds the others whole.
func (r *Run) Commit(result *platform.Result) (err error) {
	for _, out := range r.claimed {
		if out != &r.Stats {
			err = cmp.Or(err, out.Commit())
		}
	}
	if r.Stats.File == nil {
		return err
	}
	text, errText := result.JSON()
	if errText != nil {
		return errText
	}
	r.Stats.Write(text) // Commit has the error
	return cmp.Or(r.Stats.Commit(), err)
}
