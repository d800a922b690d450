package platform

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"

	"github.com/coremesh/coremesh/devices/dram"
	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/internal/jsonfile"
	"github.com/coremesh/coremesh/internal/outfile"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/worksteal"
)

const (
	resultFormat = 1
	// maxResultFile leaves the most cores some KiB each for regions, beside their counts and their traffic.
	maxResultFile = 4 * sim.GiB
	modulePath    = "github.com/coremesh/coremesh"
)

// Result is the result file. All of it but Host is the same from run to run.
type Result struct {
	Format int   `json:"format"`
	Setup  Setup `json:"setup"`
	// Messages and Bytes count what the cores sent through MPIP.
	Messages uint64 `json:"messages"`
	Bytes    uint64 `json:"bytes"`
	Estimates
	machine.Result
	Output    Output           `json:"output,omitzero"`
	Worksteal worksteal.Counts `json:"worksteal"`
	Network   noc.Stats        `json:"network"`
	DRAM      []dram.Stats     `json:"dram,omitempty"`
	// Counters are the devices' own, each by its device's key and its name, as in "dma.0.bytes".
	Counters map[string]uint64 `json:"counters,omitempty"`
}

// Setup holds what is needed to repeat a run.
type Setup struct {
	Version string `json:"version"`
	// Programs has one entry for each group of cores.
	Programs        []Program         `json:"programs"`
	Env             []string          `json:"env,omitempty"`
	Seed            uint64            `json:"seed"`
	Failures        []machine.Failure `json:"fail,omitempty"`
	MaxInstructions uint64            `json:"max_instructions,omitempty"`
	MaxTime         sim.Time          `json:"max_time_ps,omitempty"`
	Functions       []string          `json:"region,omitempty"`
	Until           string            `json:"until,omitempty"`
	Platform        Chip              `json:"platform"`
}

// Program identifies what a group of cores ran.
type Program struct {
	Name     string   `json:"name"`
	SHA256   string   `json:"sha256"`
	Compiler string   `json:"compiler"`
	Args     []string `json:"args"`
	// Env is there if the group has an environment of its own.
	Env []string `json:"env,omitempty"`
}

func newResult(chip Chip, programs []Program, job Job) *Result {
	return &Result{Format: resultFormat, Setup: Setup{
		Version: Version(), Programs: programs, Env: job.StoredEnv(), Seed: job.Seed, Failures: job.Failures, Platform: chip,
		MaxInstructions: job.Limits.Instructions, MaxTime: job.Limits.Time,
		Functions: job.Measure.Functions, Until: job.Measure.Until,
	}}
}

// Version returns the version of coremesh in the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == modulePath && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

// JSON returns the text of the result file.
func (r *Result) JSON() ([]byte, error) {
	text, err := json.MarshalIndent(r, "", "  ")
	return append(text, '\n'), err
}

// WriteFile writes the result as JSON, so that no reader sees a part of it.
func (r *Result) WriteFile(path string) error {
	text, err := r.JSON()
	if err == nil {
		err = outfile.WriteWhole(path, text)
	}
	if err != nil {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}

// ReadResult reads a result file, which may be a pipe.
func ReadResult(path string) (*Result, error) {
	// Without these figures, a result would seem to have zeros.
	var r struct {
		Result
		ExitCode     *int      `json:"exit_code"`
		Instructions *uint64   `json:"instructions"`
		Time         *sim.Time `json:"time_ps"`
		Messages     *uint64   `json:"messages"`
		Bytes        *uint64   `json:"bytes"`
	}
	err := jsonfile.Read(path, maxResultFile, &r)
	unreadable, isUnreadable := errors.AsType[*fs.PathError](err)
	switch {
	case isUnreadable:
		return nil, fmt.Errorf("cannot read the result %s (%w): check the path", path, unreadable.Err)
	case errors.Is(err, jsonfile.ErrTooLarge):
		return nil, fmt.Errorf("%s is not a result file: give one of at most %v", path, maxResultFile)
	case r.Format > resultFormat:
		return nil, fmt.Errorf("%s has format %d, and this coremesh reads format %d: use a newer one", path, r.Format, resultFormat)
	case err != nil || r.Format < 1 || r.Outcome == "":
		return nil, fmt.Errorf("%s is not a whole result file: make one with `coremesh run --stats FILE`", path)
	case r.ExitCode == nil || r.Instructions == nil || r.Time == nil || r.Messages == nil || r.Bytes == nil:
		return nil, fmt.Errorf("%s is not a whole result file, since it lacks figures: make one with `coremesh run --stats FILE`", path)
	}
	whole := &r.Result
	whole.ExitCode, whole.Instructions, whole.Time, whole.Messages, whole.Bytes = *r.ExitCode, *r.Instructions, *r.Time, *r.Messages, *r.Bytes
	return whole, nil
}
