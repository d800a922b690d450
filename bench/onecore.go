package main

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// closureShare is the part of a kernel's work on which the slower engine is timed.
const closureShare = 0.2

// A workload is a kernel, or an ELF file of the user's.
type workload struct {
	name, group string
	elf         string
	source      string // of a kernel
}

// job is the command line that does a share of the work. Only kernels can do less than all.
func (b *bench) job(w workload, program string, share float64) command {
	if w.source == "" {
		return command{program}
	}
	return command{program, fmt.Sprint(b.scale * share)}
}

// workloads returns the user's files and the chosen kernels, grouped.
func (b *bench) workloads() ([]workload, error) {
	var all []workload
	for _, file := range b.files {
		elf, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		all = append(all, workload{name: filepath.Base(file), group: "files", elf: elf})
	}
	if len(all) > 0 && b.kernels.String() == "" {
		return all, nil
	}
	files, err := fs.Glob(sources, "kernels/*/*.c")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		name := strings.TrimSuffix(strings.TrimPrefix(file, "kernels/"), ".c")
		if !b.kernels.MatchString(name) {
			continue
		}
		w := workload{name: name, group: path.Dir(name), source: filepath.Join(b.folder, file)}
		if w.elf, err = b.toolchain.Build(w.source); err != nil {
			return nil, err
		}
		all = append(all, w)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no kernel matches %q", b.kernels)
	}
	return all, nil
}

func oneCore(b *bench) error {
	workloads, err := b.workloads()
	if err != nil {
		return err
	}
	columns := []string{"program", "qemu s", "coremesh s", "MIPS", "native"}
	if b.closures {
		columns = append(columns, "closures")
	}
	if b.host {
		columns = append(columns, "host build")
	}
	b.heading("One core: speed as a multiple of "+b.toolchain.Emulator+"'s", columns...)
	var group [][]float64
	for i, w := range workloads {
		speeds, err := b.timeWorkload(w)
		if err != nil {
			return err
		}
		group = append(group, speeds)
		if i+1 == len(workloads) || workloads[i+1].group != w.group {
			b.printMeans(w.group, group)
			group = nil
		}
	}
	return nil
}

// timeWorkload prints a workload's row and returns its ratios.
func (b *bench) timeWorkload(w workload) ([]float64, error) {
	emulate := func(job command) command { return slices.Concat(command{b.toolchain.Emulator}, job) }
	job := b.job(w, w.elf, 1)
	sides := []command{emulate(job), b.simulate(job)}
	if b.host && w.source != "" {
		program, err := compileForHost("cc", w.source)
		if err != nil {
			return nil, err
		}
		sides = append(sides, b.job(w, program, 1))
	}
	best, err := b.race(sides...)
	if err != nil {
		return nil, err
	}
	counts, err := b.account(job)
	if err != nil {
		return nil, err
	}
	var speeds []float64
	for _, side := range best[1:] {
		speeds = append(speeds, best[0].seconds/side.seconds)
	}
	if b.closures {
		short := b.job(w, w.elf, closureShare)
		pair, err := b.race(emulate(short), b.simulate(short, "--engine", "closure"))
		if err != nil {
			return nil, err
		}
		speeds = slices.Insert(speeds, 1, pair[0].seconds/pair[1].seconds)
	}
	cells := []string{w.name, seconds(best[0]), seconds(best[1]), figure(counts.Instructions / best[1].seconds / 1e6)}
	for _, speed := range speeds {
		cells = append(cells, ratio(speed))
	}
	b.row(cells...)
	return speeds, nil
}

func (b *bench) printMeans(group string, rows [][]float64) {
	cells := []string{group + ": geometric mean", "", "", ""}
	for column := range rows[0] {
		var speeds []float64
		for _, row := range rows {
			speeds = append(speeds, row[column])
		}
		cells = append(cells, ratio(geometricMean(speeds)))
	}
	b.row(cells...)
}
