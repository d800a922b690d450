package oracle_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/oracle"
)

var errTooLong = errors.New("the program runs too long to trace")

// emulate runs a file under QEMU, which logs a line for each instruction.
func emulate(target *oracle.Target, path string, limit uint64) (outcome, error) {
	var output, complaints bytes.Buffer
	command := exec.Command(target.Emulator, "-singlestep", "-d", "exec,nochain", path)
	command.Env, command.Dir, command.Stdout = []string{}, filepath.Dir(path), &output
	log, err := command.StderrPipe()
	if err != nil {
		return outcome{}, err
	}
	if err := command.Start(); err != nil {
		return outcome{}, err
	}
	var instructions uint64
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if !bytes.HasPrefix(lines.Bytes(), []byte("Trace ")) {
			complaints.Write(lines.Bytes())
		} else if instructions++; instructions > limit {
			return outcome{}, errors.Join(errTooLong, command.Process.Kill(), command.Wait())
		}
	}
	if err := command.Wait(); err != nil {
		return outcome{}, fmt.Errorf("%s: %w: %s", target.Emulator, err, &complaints)
	}
	return outcome{output.Bytes(), instructions}, nil
}

// matchOutcome runs an image on every tier.
func matchOutcome(target *oracle.Target, m *oracle.Image, seed uint64, want outcome, prepare func(*core)) error {
	for _, e := range tiers(seed) {
		c := newCore(target, m, e, cpu.UnitCosts(), 0)
		prepare(c)
		got, err := c.finish(func() { c.run(2 * want.instructions) })
		c.close()
		if err != nil {
			return err
		}
		if !bytes.Equal(got.output, want.output) {
			at := firstDifference(got.output, want.output) &^ 3
			excerpt := func(output []byte) []byte { return output[at:min(at+16, len(output))] }
			return fmt.Errorf("%v: output at %#x is % x, QEMU's % x", e, at, excerpt(got.output), excerpt(want.output))
		}
		// QEMU logs a store twice when it hits a page of translated code.
		if got.instructions != want.instructions && m.Mutable.Size() == 0 {
			return fmt.Errorf("%v: %d instructions, QEMU %d", e, got.instructions, want.instructions)
		}
	}
	return nil
}

func matchEmulator(t *testing.T, target *oracle.Target, seed uint64, p *oracle.Program) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	verify(t, seed, p, func(m *oracle.Image) error {
		var file bytes.Buffer
		if err := errors.Join(target.WriteELF(&file, m), os.WriteFile(path, file.Bytes(), 0o700)); err != nil {
			t.Fatal(err)
		}
		want, err := emulate(target, path, 20_000_000)
		if err != nil {
			t.Fatalf("%s\n%v\n%v", rerun(t, seed), err, p)
		}
		return matchOutcome(target, m, seed, want, func(*core) {})
	})
}

// countRows steps through a program, and adds up how often each row runs.
func countRows(t *testing.T, target *oracle.Target, p *oracle.Program, counts []int) {
	c := newCore(target, p.Image(), tier{}, cpu.UnitCosts(), 0)
	defer c.close()
	if _, err := c.finish(func() {
		counts[target.RowAt(c.from(c.PC))]++
		c.step()
	}); err != nil {
		t.Fatal(err)
	}
}

func tameOptions(seed uint64) oracle.Options {
	return oracle.Options{Seed: seed, Base: []uint64{0x10000, 0x80000000, 0x10000, 0xbff00000}[seed%4]}
}

func TestEachRowMatchesQEMU(t *testing.T) {
	forEachTarget(t, func(t *testing.T, target *oracle.Target) {
		for index, row := range target.Rows {
			if !row.Straight || index%thinning() != 0 {
				continue
			}
			t.Run(row.Name, func(t *testing.T) {
				counts := make([]int, len(target.Rows))
				for _, seed := range seeds(1) {
					p := target.Sweep(tameOptions(seed<<16|uint64(index)), index)
					matchEmulator(t, target, seed, p)
					countRows(t, target, p, counts)
				}
				if counts[index] < 500 {
					t.Errorf("the row ran only %d times", counts[index])
				}
			})
		}
	})
}

func TestProgramsMatchQEMU(t *testing.T) {
	forEachTarget(t, func(t *testing.T, target *oracle.Target) {
		counts := make([]int, len(target.Rows))
		missing := func() (names []string) {
			for index, row := range target.Rows {
				// The straight rows have their sweeps.
				if counts[index] == 0 && !row.Straight && !row.Stops {
					names = append(names, row.Name)
				}
			}
			return names
		}
		for _, seed := range seeds(60) {
			options := tameOptions(seed)
			options.SelfModifying = seed%7 == 6
			p := target.Generate(options)
			matchEmulator(t, target, seed, p)
			if len(missing()) > 0 {
				countRows(t, target, p, counts)
			}
		}
		if len(missing()) > 0 && !*onlySeed {
			t.Errorf("no program ran %v", missing())
		}
	})
}
