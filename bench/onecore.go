package main

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// A workload is a kernel, or an ELF file of the user's.
type workload struct {
	name, group string
	elf         string
	args        []string
	source      string // of a kernel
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
		w := workload{name: name, group: path.Dir(name), source: filepath.Join(b.folder, file), args: []string{fmt.Sprint(b.scale)}}
		w.elf, err = b.toolchain.Build(w.source)
		if err != nil {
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
		columns = append(columns, "host build", "host scalar", "of host", "of scalar")
	}
	b.heading("One core: speed as a multiple of "+b.toolchain.Emulator+"'s", columns...)
	return b.tabulate(workloads, b.timeWorkload)
}

// tabulate has measure print each workload's row, and follows each group by the means of its ratios.
func (b *bench) tabulate(workloads []workload, measure func(workload) ([]float64, error)) error {
	var group [][]float64
	for i, w := range workloads {
		speeds, err := measure(w)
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
	job := append(command{w.elf}, w.args...)
	sides := []command{append(command{b.toolchain.Emulator}, job...), b.simulate(job)}
	if b.closures {
		sides = append(sides, b.simulate(job, "--engine", "closure"))
	}
	if b.host && w.source != "" {
		for _, flags := range [][]string{nil, {"-fno-tree-vectorize"}} {
			program, err := compileForHost("cc", w.source, flags...)
			if err != nil {
				return nil, err
			}
			sides = append(sides, append(command{program}, w.args...))
		}
	}
	best, err := b.race(sides...)
	if err != nil {
		return nil, err
	}
	speeds := speedsOver(best[0], best[1:])
	if b.host && w.source != "" {
		for _, host := range best[len(best)-2:] {
			speeds = append(speeds, host.seconds/best[1].seconds)
		}
	}
	return speeds, b.printRow(w, best[0], best[1], speeds)
}

func speedsOver(base sample, sides []sample) (speeds []float64) {
	for _, side := range sides {
		speeds = append(speeds, base.seconds/side.seconds)
	}
	return speeds
}

func (b *bench) printRow(w workload, qemu, coremesh sample, speeds []float64) error {
	counts, err := b.account(append(command{w.elf}, w.args...))
	if err != nil {
		return err
	}
	cells := []string{w.name, seconds(qemu), seconds(coremesh), figure(counts.Instructions / coremesh.seconds / 1e6)}
	for _, speed := range speeds {
		cells = append(cells, ratio(speed))
	}
	b.row(cells...)
	return nil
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
