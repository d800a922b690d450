package runs

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/runflags"
)

// WorkerCommand is the hidden command of coremesh that calls Serve.
const WorkerCommand = "worker"

// order asks a worker for one run.
type order struct {
	Store   Store
	Spec    *Spec
	Threads int
	// Memory is the run's share of the host's; 0 if it is alone.
	Memory sim.Size
	// Trial, if set, asks only how long the run takes, up to this time.
	Trial time.Duration
}

type answer struct {
	// Crowded says that the run needs more than its share of memory, and is not stored.
	Crowded bool
	Took    time.Duration
	Error   string
}

// Serve is a worker process: it makes one run after another, which spares each the start
// of a process. It stops at once when the orders end, as when its parent is killed.
func Serve(extensions platform.Extensions, orders io.Reader, answers io.Writer) error {
	ctx, cancel := context.WithCancel(context.Background())
	queue := make(chan order)
	go func() {
		defer close(queue)
		defer cancel()
		for decoder := gob.NewDecoder(orders); ; {
			var o order
			if decoder.Decode(&o) != nil {
				return
			}
			queue <- o
		}
	}()
	encoder, in := gob.NewEncoder(answers), &inputs{}
	for o := range queue {
		e, started := execution{order: o, extensions: extensions, inputs: in}, time.Now()
		var a answer
		if err := e.carryOut(ctx); errors.Is(err, errCrowded) {
			a.Crowded = true
		} else if err != nil {
			a.Error = unwritable(filepath.Dir(o.Store.Path), err).Error()
		}
		a.Took = time.Since(started)
		if ctx.Err() != nil {
			return nil
		}
		if err := encoder.Encode(a); err != nil {
			return err
		}
	}
	return nil
}

var errCrowded = errors.New("the run needs more than its share of memory")

// execution is an order under way.
type execution struct {
	order
	extensions platform.Extensions
	inputs     *inputs
	workshop   string
	meter      meter
	seen       map[string]sighting
	stdin      io.Reader
	readStdin  atomic.Bool
	rationed   bool // its limit on memory is its share
}

// carryOut stores the run, unless there is an error or its input has changed under it.
func (e *execution) carryOut(ctx context.Context) (err error) {
	e.workshop, err = e.Store.newWorkshop()
	if err != nil {
		return err
	}
	defer os.RemoveAll(e.workshop)
	running, stop := context.WithCancel(ctx)
	defer stop()
	e.meter, e.seen = meter{left: int64(e.Spec.MaxOutput), stop: stop}, map[string]sighting{}
	result, problem := e.simulate(running)
	os.Remove(filepath.Join(e.workshop, FilesFolder)) // if it is empty

	r := receipt{Inputs: e.seen, ReadStdin: e.readStdin.Load()}
	switch {
	case e.meter.failure != nil:
		return e.meter.failure
	case ctx.Err() != nil || e.Trial > 0 || !e.inputs.unchanged(e.Spec.Root, e.seen):
		return nil
	case e.meter.flooded:
		r.Problem = fmt.Sprintf("the run wrote more than %v (--max-output)", e.Spec.MaxOutput)
	case IsDiskFailure(problem):
		return problem
	case problem != nil:
		r.Problem, r.Attempt = problem.Error(), e.Store.attempt(e.Spec)
	case result.Host.Limit == machine.HostMemoryLimit && e.rationed:
		return errCrowded
	default:
		if result.Host.Limit != "" {
			r.Attempt = e.Store.attempt(e.Spec)
		}
		result.Host.EnvDigest = e.Spec.EnvDigest
		text, err := result.JSON()
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(e.workshop, ResultFile), text, 0o666); err != nil {
			return err
		}
	}
	return e.Store.commit(e.Spec, e.workshop, r)
}

func (e *execution) simulate(ctx context.Context) (*platform.Result, error) {
	job, err := e.job()
	if err != nil {
		return nil, err
	}
	chip, err := e.extensions.DecodeChip(e.Spec.Chip)
	if err != nil {
		return nil, err
	}
	for name, stream := range map[string]*io.Writer{StdoutFile: &job.IO.Stdout, StderrFile: &job.IO.Stderr} {
		file, err := os.Create(filepath.Join(e.workshop, name))
		if err != nil {
			return nil, err
		}
		defer func() { e.meter.check(file.Close()) }()
		*stream = meteredStream{file, &e.meter}
	}
	if e.Spec.Stdin != "" {
		file, err := os.Open(e.Store.blobPath(e.Spec.Stdin))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		e.stdin = file
	}
	files := &overlay{removed: map[string]bool{}, inputs: e.inputs, seen: e.seen, meter: &e.meter}
	files.shared, err = os.OpenRoot(e.Spec.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the guests' root (%w): give --root a folder that every host sees", e.Spec.Root, errors.Unwrap(err))
	}
	defer files.shared.Close()
	own := filepath.Join(e.workshop, FilesFolder)
	if err := os.Mkdir(own, 0o777); err != nil {
		return nil, err
	}
	files.own, err = os.OpenRoot(own)
	if err != nil {
		return nil, err
	}
	defer files.own.Close()
	job.IO.Stdin, job.IO.Root, job.IO.Files = e, e.Spec.Root, files
	return platform.Run(ctx, chip, job)
}

func (e *execution) job() (platform.Job, error) {
	job, err := runflags.ParseJob(e.Spec.Flags)
	job.Program, job.Args, job.Threads = e.Spec.Program, e.Spec.Args, cmp.Or(job.Threads, e.Threads)
	job.Resolve = func(program, isa string) (string, error) {
		return e.Store.blobPath(e.Spec.ELFs[Source{program, isa}]), nil
	}
	if job.Trace.Path != "" {
		job.Trace.Path = filepath.Join(e.workshop, job.Trace.Path)
	}
	job.Limits.Timeout = cmp.Or(e.Trial, job.Limits.Timeout)
	if asked := job.Limits.HostMemory; e.Memory != 0 && (asked == 0 || asked > e.Memory) {
		job.Limits.HostMemory, e.rationed = e.Memory, true
	}
	err = cmp.Or(err, e.Spec.importEnv(&job))
	return job, err
}

// Read is the guests' standard input.
func (e *execution) Read(buffer []byte) (int, error) {
	e.readStdin.Store(true)
	if e.stdin == nil {
		return 0, io.EOF
	}
	return e.stdin.Read(buffer)
}
