package cc

import (
	"fmt"
	"strings"
)

// DefaultISA is the instruction set that programs are built for unless told otherwise.
const DefaultISA = "rv32"

// A Target holds the facts about one instruction set's cross toolchain.
type Target struct {
	ISA      string
	Packages []string // Debian's packages of the compiler and the C library
	Emulator string   // the qemu-user program that runs the same ELF files

	triple  string   // the prefix of the tools' names
	family  string   // the folder of ISA-specific guest code
	flags   []string // select the instruction set and the ABI
	headers string   // the C library's headers, below the compiler's installation prefix
	libc    string   // its archive, libm included, likewise
}

// Targets lists the instruction sets that programs can be built for.
func Targets() []Target {
	return []Target{{
		ISA:      "rv32",
		Packages: []string{"gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf"},
		Emulator: "qemu-riscv32",
		triple:   "riscv64-unknown-elf",
		family:   "riscv",
		flags:    []string{"-march=rv32imafdc", "-mabi=ilp32d"},
		headers:  "lib/picolibc/riscv64-unknown-elf/include/release",
		libc:     "lib/picolibc/riscv64-unknown-elf/lib/release/rv32imafdc/ilp32d/libc.a",
	}}
}

func findTarget(isa string) (Target, error) {
	var known []string
	for _, target := range Targets() {
		if strings.EqualFold(target.ISA, isa) {
			return target, nil
		}
		known = append(known, target.ISA)
	}
	return Target{}, fmt.Errorf("unknown instruction set %q: use %s", isa, strings.Join(known, ", "))
}

// InstallCommand returns the shell command that installs Debian packages.
func InstallCommand(packages ...string) string {
	return "sudo apt-get install " + strings.Join(packages, " ")
}

func (t Target) missing(what string) error {
	return fmt.Errorf("%s for %s is not installed: run `%s`", what, t.ISA, InstallCommand(t.Packages...))
}

// linuxTypes makes char signed and int32_t an int, as programs written on x86 Linux assume.
// Neither changes how a value is passed, so the C library needs no rebuilding.
func linuxTypes() []string {
	flags := []string{"-fsigned-char"}
	for _, macro := range [][2]string{
		{"__INT32_TYPE__", "=int"}, {"__UINT32_TYPE__", "=unsigned int"},
		{"__INT_LEAST32_TYPE__", "=int"}, {"__UINT_LEAST32_TYPE__", "=unsigned int"},
		{"__INT32_C", "(c)=c"}, {"__UINT32_C", "(c)=c##U"},
		{"__INT32_MAX__", "=0x7fffffff"}, {"__UINT32_MAX__", "=0xffffffffU"},
	} {
		flags = append(flags, "-U"+macro[0], "-D"+macro[0]+macro[1])
	}
	return flags
}
