package cc

import (
	"fmt"
	"strings"
)

// DefaultISA is the instruction set that programs are built for unless told otherwise.
const DefaultISA = linuxISA

// linuxISA is the instruction set whose programs are built as for Linux.
const linuxISA = "rv64"

// A library is where a target's C library comes from. Its value names its folder of guest code.
type library string

const (
	glibc    library = "glibc"    // installed, and used whole
	picolibc library = "picolibc" // installed, and merged with the small library
	newlib   library = "newlib"   // built from source, and merged with the small library
)

// A Target holds the facts about one instruction set's cross toolchain.
type Target struct {
	ISA      string
	Packages []string // Debian's packages of the compiler and the C library
	Emulator string   // the qemu-user program that runs the same ELF files

	triple    string   // the prefix of the tools' names
	family    string   // the folder of ISA-specific guest code
	flags     []string // select the instruction set and the ABI
	linkFlags []string
	library   library

	longIs64Bits bool
}

// Targets lists the instruction sets that programs can be built for.
func Targets() []Target {
	words := strings.Fields
	return []Target{{
		ISA: "rv32", Emulator: "qemu-riscv32", triple: "riscv64-unknown-elf", family: "riscv", library: picolibc,
		Packages: words("gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"),
		flags:    words("-march=rv32gc -mabi=ilp32d"),
	}, {
		ISA: "rv64", Emulator: "qemu-riscv64", triple: "riscv64-linux-gnu", family: "riscv", library: glibc,
		Packages:     words("gcc-riscv64-linux-gnu libc6-dev-riscv64-cross"),
		flags:        words("-march=rv64gc -mabi=lp64d"),
		longIs64Bits: true,
	}, {
		ISA: "arm", Emulator: "qemu-arm", triple: "arm-none-eabi", family: "arm", library: picolibc,
		Packages:  words("gcc-arm-none-eabi picolibc-arm-none-eabi"),
		flags:     words("-mcpu=cortex-m7 -mthumb -mfpu=fpv5-d16 -mfloat-abi=hard -fno-short-enums"),
		linkFlags: words("-Wl,--no-enum-size-warning"), // picolibc has short ones, but none in memory that it shares
	}, {
		ISA: "or1k", Emulator: "qemu-or1k", triple: "or1k-elf", family: "or1k", library: newlib,
		Packages:  words("gcc-or1k-elf newlib-source xz-utils"),
		flags:     words("-mhard-float -mdouble-float -munordered-float -mcmov -mror -mrori -msext -msfimm -mshftimm"),
		linkFlags: words("-Wl,-e,_start"), // not the reset vector
	}, {
		ISA: "mips", Emulator: "qemu-mipsel", triple: "mipsel-linux-gnu", family: "mips", library: newlib,
		Packages: words("gcc-mipsel-linux-gnu newlib-source xz-utils"),
		// The compiler is one for Linux. Its libgcc links without complaint only to code with -mabicalls.
		flags: words("-march=mips32r2 -fno-pie -no-pie -mplt -Ulinux -U__linux -U__linux__ -U__gnu_linux__ " +
			"-Uunix -U__unix -U__unix__ -Umips"),
		linkFlags: words("-Wl,--build-id=none"),
	}}
}

// HasGlibc reports whether programs are built as for Linux, and so also from C++ and Fortran.
func (t Target) HasGlibc() bool { return t.library == glibc }

// languages lists those that the target has compilers for.
func (t Target) languages() []Language {
	if t.HasGlibc() {
		return Languages()
	}
	return []Language{C}
}

// folders names the folders of guest code that are for this target and not for all.
func (t Target) folders() []string {
	return []string{t.family, string(t.library)}
}

// threadLocalFlags suit a core's one thread. Only picolibc needs a thread pointer, for errno.
func (t Target) threadLocalFlags() []string {
	if t.library == newlib {
		return []string{"-D__thread=", "-D_Thread_local="}
	}
	return []string{"-ftls-model=local-exec"}
}

// lockReleaseFlag mends a built-in function that gcc compiles to nothing for 64 bits on a 32-bit core.
const lockReleaseFlag = "-D__sync_lock_release(p)=(sizeof *(p) == 8 ? __atomic_store_n(p, 0, __ATOMIC_RELEASE) : __sync_lock_release(p))"

// stackCheckFlag keeps alloca and variable-length arrays, which may be large enough to wrap round
// into the heap, within the stack. It adds nothing to other functions; the machine catches their
// frames. For OpenRISC gcc has no limits, but there its probes spare fixed frames.
func (t Target) stackCheckFlag() string {
	if t.family == "or1k" {
		return "-fstack-clash-protection"
	}
	return "-fstack-limit-symbol=__coremesh_stack_limit"
}

// FindTarget returns the target that a name such as arm or rv32imc stands for. Its compiler need not be installed.
func FindTarget(name string) (Target, error) { return findTarget(splitMarch(name)) }

func findTarget(isa string, args []string) (Target, error) {
	var known []string
	for _, target := range Targets() {
		if strings.EqualFold(target.ISA, isa) {
			return target.forCore(args)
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

// lacks says that something comes only with glibc.
func (t Target) lacks(what string) error {
	if t.ISA == linuxISA {
		return fmt.Errorf("%s has no %s for %s: use -march=rv64gc", t.ISA, what, strings.Join(t.flags, " "))
	}
	return fmt.Errorf("%s has no %s: use --isa %s", t.ISA, what, linuxISA)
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
