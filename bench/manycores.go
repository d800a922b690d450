package main

import "fmt"

// manyCores gives one core and many the same total work, with messages in between.
func manyCores(b *bench) error {
	const cores = 256
	elf, err := b.toolchain.Build(b.program("exchange"))
	if err != nil {
		return err
	}
	rounds := b.scaled(400)
	alone, shared := command{elf, fmt.Sprint(rounds * cores)}, command{elf, fmt.Sprint(rounds)}
	many := fmt.Sprint(cores)
	sides := []command{
		b.simulate(alone, "--threads", "1"),
		b.simulate(shared, "-n", many, "--threads", "1"),
		b.simulate(shared, "-n", many, "--threads", "2"),
	}
	best, err := b.alternate(sides...)
	if err != nil {
		return err
	}
	if err := sameOutput(sides[1], sides[2], best[1], best[2]); err != nil {
		return err
	}
	ofOne, err := b.account(alone)
	if err != nil {
		return err
	}
	ofMany, err := b.account(shared, "-n", many)
	if err != nil {
		return err
	}
	oneCore := ofOne.Instructions / best[0].seconds
	oneThread, twoThreads := ofMany.Instructions/best[1].seconds, ofMany.Instructions/best[2].seconds

	b.heading(fmt.Sprintf("Many cores: a message every %.0f instructions", ofMany.Instructions/float64(rounds*cores)),
		"chip", "coremesh s", "MIPS", "of row above")
	b.row("1 core", seconds(best[0]), figure(oneCore/1e6))
	b.row(many+" cores, 1 thread", seconds(best[1]), figure(oneThread/1e6), ratio(oneThread/oneCore))
	b.row(many+" cores, 2 threads", seconds(best[2]), figure(twoThreads/1e6), ratio(twoThreads/oneThread))
	return nil
}
