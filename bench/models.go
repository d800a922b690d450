package main

// models times the same files on an ideal core and on each chosen model.
func models(b *bench) error {
	workloads, err := b.workloads()
	if err != nil {
		return err
	}
	b.heading("Models of cores: speed as a multiple of an ideal core's", append([]string{"program", "qemu s", "ideal s", "MIPS"}, b.cores...)...)
	return b.tabulate(workloads, b.timeModels)
}

// timeModels prints a workload's row and returns its ratios.
func (b *bench) timeModels(w workload) ([]float64, error) {
	job := append(command{w.elf}, w.args...)
	sides := []command{append(command{b.toolchain.Emulator}, job...), b.simulate(job)}
	for _, model := range b.cores {
		sides = append(sides, b.simulate(job, "--core", model))
	}
	best, err := b.race(sides...)
	if err != nil {
		return nil, err
	}
	speeds := speedsOver(best[1], best[2:])
	return speeds, b.printRow(w, best[0], best[1], speeds)
}
