package semihost

import (
	"debug/elf"
	"slices"
	"sync"

	"github.com/coremesh/coremesh/machine/image"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/translate/cpu"
)

// The keys of the auxiliary vector.
const (
	auxEnd          = 0
	auxHeaders      = 3
	auxHeaderSize   = 4
	auxHeaderCount  = 5
	auxPageSize     = 6
	auxLoader       = 7
	auxFlags        = 8
	auxEntry        = 9
	auxUser         = 11
	auxActingUser   = 12
	auxGroup        = 13
	auxActingGroup  = 14
	auxCapabilities = 16
	auxTickRate     = 17
	auxSecure       = 23
	auxRandom       = 25
	auxProgramName  = 31
)

const (
	stackAlignment = 16
	randomBytes    = 16
)

// Layout is how the processes of one program start.
type Layout struct {
	// Folder is the first working directory, below the root; empty for the root.
	Folder           string
	RAM, Stack, Heap cpu.Range
	ExecutableStack  bool
	Args             []string
	Clock            sim.Frequency
	Cores            int
	// FindsLibrary reports whether the machine can tell when a thread is within MPI.
	FindsLibrary func() bool
	// relocated and threadLocals are the image's.
	relocated    cpu.Range
	threadLocals uint64
	// hidesStack returns the code whose mapped stacks the program cannot learn the ends of.
	hidesStack func() cpu.Range
	// initialStack is what Linux would put at the top of the stack: argc, argv, envp and
	// the auxiliary vector, then their strings, and room for random bytes.
	initialStack []byte
}

// NewLayout describes a program that is loaded by a plan.
func NewLayout(im *image.Image, plan *image.Plan, args, environment []string) *Layout {
	l := &Layout{RAM: plan.Readable, Stack: plan.Stack, Heap: plan.Heap, ExecutableStack: im.ExecutableStack, Args: args, Cores: 1}
	l.relocated, l.threadLocals = im.Relocated, im.ThreadLocals
	l.hidesStack = sync.OnceValue(func() cpu.Range {
		if code := im.Functions("pthread_create"); code != nil && im.Functions("pthread_getattr_np") == nil {
			return code[0]
		}
		return cpu.Range{}
	})
	if plan.Firmware {
		return l
	}
	top, textSize := l.Stack.End, randomBytes
	for _, s := range slices.Concat(args, environment) {
		textSize += len(s) + 1
	}
	textStart := top - uint64(textSize)

	var text []byte
	vectors := record{arch: im.Arch}.words(uint64(len(args)))
	for _, list := range [][]string{args, environment} {
		for _, s := range list {
			vectors = vectors.words(textStart + uint64(len(text)))
			text = append(append(text, s...), 0)
		}
		vectors = vectors.words(0)
	}
	vectors = vectors.words(
		auxPageSize, pageSize, auxHeaders, im.Headers.Address, auxHeaderSize, im.Headers.Size, auxHeaderCount, im.Headers.Count,
		auxLoader, 0, auxFlags, 0, auxEntry, im.Entry, auxCapabilities, capabilities(im.Arch.Machine), auxTickRate, ticksPerSecond,
		auxUser, userID, auxActingUser, userID, auxGroup, userID, auxActingGroup, userID, auxSecure, 0,
		auxRandom, top-randomBytes, auxProgramName, textStart, auxEnd, 0)
	bottom := (textStart - uint64(len(vectors.bytes))) &^ (stackAlignment - 1)
	l.initialStack = vectors.padTo(int(textStart - bottom)).raw(text).pad(randomBytes).bytes
	return l
}

// capabilities has a bit for each letter of RISC-V's extensions. MIPS32 release 2 has none to show.
func capabilities(machine elf.Machine) (bits uint64) {
	if machine == elf.EM_RISCV {
		for _, letter := range riscvExtensions {
			bits |= 1 << (letter - 'a')
		}
	}
	return bits
}

const riscvExtensions = "imafdc"

// stackLimit is RLIMIT_STACK.
func (l *Layout) stackLimit() uint64 { return l.Stack.Size() &^ (pageSize - 1) }

// InitialStackSize returns the bytes that the arguments and the environment take.
func (l *Layout) InitialStackSize() uint64 { return uint64(len(l.initialStack)) }

// Start fills the top of the stack, and returns the stack pointer.
func (p *Process) Start() uint64 {
	l := p.layout
	bottom := l.Stack.End - l.InitialStackSize()
	if stack, _ := p.memory.Writable(bottom, l.InitialStackSize()); len(stack) > 0 {
		copy(stack, l.initialStack)
		p.readRandom(stack[len(stack)-randomBytes:])
	}
	return bottom
}
