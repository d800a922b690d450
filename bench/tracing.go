package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/coremesh/coremesh/examples"
)

// tracing times the examples without a trace and with one, and then a run that does nothing but pass messages.
func tracing(b *bench) error {
	cores := fmt.Sprint(min(16, b.maxRanks))
	var jobs []command
	for _, example := range examples.List() {
		jobs = append(jobs, command{example.Name})
	}
	jobs = append(jobs, command{"ring", fmt.Sprint(b.scaled(100_000))})

	path := filepath.Join(b.folder, "run.trace")
	b.heading("Tracing, on "+cores+" cores", "program", "s", "traced s", "cost", "MB")
	for _, job := range jobs {
		plain := b.simulate(job, "--isa", b.isa, "-n", cores)
		if _, err := execute(plain); err != nil { // compiles it
			return err
		}
		best, err := b.race(plain, b.simulate(job, "--isa", b.isa, "-n", cores, "--trace", path))
		if err != nil {
			return err
		}
		file, err := os.Stat(path)
		if err != nil {
			return err
		}
		b.row(job.String(), seconds(best[0]), seconds(best[1]),
			fmt.Sprintf("%+.0f%%", 100*(best[1].seconds/best[0].seconds-1)), fmt.Sprintf("%.2f", float64(file.Size())/1e6))
	}
	return nil
}
