package main

import "fmt"

// A pattern is a kind of traffic, made by a program whose first argument is a count of rounds.
type pattern struct {
	title, program string
	args           []string // further ones
	algorithm      algorithm
	rounds         []int // for 64, 256, 1,024 and 4,096 ranks, as far as the list goes
	unit           string
	// units counts those of a round.
	units func(ranks float64) float64
}

func once(float64) float64           { return 1 }
func eachRank(ranks float64) float64 { return ranks }
func eachFace(ranks float64) float64 { return 6 * ranks }

// messages compares a token ring and Allreduce. The rounds make about 400,000 messages at every size.
func messages(b *bench) error {
	return b.racePatterns(
		pattern{"ring", "ring", nil, algorithm{}, []int{6400, 1600, 400, 100}, "messages", eachRank},
		pattern{"allreduce by recursive doubling", "allreduce", nil, recursiveDoubling(), []int{1000, 200, 40, 8}, "calls", once},
		pattern{"allreduce by a binomial tree", "allreduce", nil, binomialTree(), []int{3200, 800, 200, 50}, "calls", once},
	)
}

// traffic compares patterns that load the network, the matching or the copying.
func traffic(b *bench) error {
	return b.racePatterns(
		pattern{"a 3D halo with faces of 512 bytes", "halo", []string{"128"}, binomialTree(), []int{1000, 250, 64, 16}, "messages", eachFace},
		pattern{"a 3D halo with faces of 8 KiB", "halo", []string{"2048"}, binomialTree(), []int{100, 16}, "messages", eachFace},
		pattern{"a 3D halo with faces of 32 KiB", "halo", []string{"8192"}, binomialTree(), []int{100, 16}, "messages", eachFace},
		pattern{"all-to-all with blocks of 64 bytes", "alltoall", []string{"16"}, pairwiseExchange(), []int{100, 6, 1}, "messages",
			func(ranks float64) float64 { return ranks * (ranks - 1) }},
		pattern{"a task farm with wildcards", "farm", nil, algorithm{}, []int{200_000, 200_000, 200_000, 200_000}, "tasks", once},
		pattern{"shifts of 1 MiB", "bulk", []string{"262144"}, binomialTree(), []int{32, 8}, "MiB", eachRank},
	)
}

func (b *bench) racePatterns(patterns ...pattern) error {
	for _, p := range patterns {
		if !b.patterns.MatchString(p.program) {
			continue
		}
		program, err := b.buildTwin(p.program)
		if err != nil {
			return err
		}
		b.heading(fmt.Sprintf("Beside SMPI: %s, in %s a second", p.title, p.unit), "ranks", "SMPI", "coremesh", "ratio")
		for i, ranks := 0, 64; i < len(p.rounds) && ranks <= b.maxRanks; i, ranks = i+1, 4*ranks {
			rounds := b.scaled(p.rounds[i])
			smpi, ours, err := b.raceSMPI(program, p.algorithm, ranks, append([]string{fmt.Sprint(rounds)}, p.args...)...)
			if err != nil {
				return err
			}
			units := float64(rounds) * p.units(float64(ranks))
			b.row(fmt.Sprint(ranks), figure(units/smpi.seconds), figure(units/ours.seconds), ratio(smpi.seconds/ours.seconds))
		}
	}
	return nil
}
