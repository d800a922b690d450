package platform

import (
	"cmp"
	"context"
	"fmt"

	"github.com/coremesh/coremesh/devices/shared"
	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/worksteal"
)

// Run runs a job on a chip; cancelling ctx interrupts it. Whatever the guests do
// is an outcome in the Result. An error is the caller's or the host's: it comes
// with a Result only if the guests' output or the trace could not be written.
func Run(ctx context.Context, chip Chip, job Job) (*Result, error) {
	cores := chip.CoreCount()
	if err := cmp.Or(chip.Own.checkRunnable(), chip.Validate(), job.validate(), job.validateFailures(cores), job.Trace.validate(cores)); err != nil {
		return nil, err
	}
	output := job.digestOutput()
	p, err := prepare(chip, job)
	if err != nil {
		return nil, err
	}
	m, err := machine.New(p.config)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	defer shared.Close(m)
	result := newResult(p.chip, p.programs, job)
	traced, err := job.Trace.start(m, result.Setup)
	if err != nil {
		return nil, err
	}
	assembled, err := assemble(m, p)
	if err != nil {
		traced.end(*result)
		return nil, err
	}
	result.Result, err = m.Run(ctx)
	if err != nil {
		err = fmt.Errorf("cannot write the program's output: %w", err)
	}
	result.Warnings = append(p.warnings, result.Warnings...)
	result.Output = output()
	assembled.report(result)
	result.estimate(p.chip)
	result.Worksteal = worksteal.NewCounts(m.Marked())
	return result, cmp.Or(err, traced.end(*result))
}
