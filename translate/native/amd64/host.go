// Package amd64 is the native tier's back end for x86-64. It knows no guest.
package amd64

import (
	"math"
	"unsafe"

	hostcpu "golang.org/x/sys/cpu"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
	"github.com/coremesh/coremesh/translate/native"
	"github.com/coremesh/coremesh/translate/native/amd64/asm"
	"github.com/coremesh/coremesh/translate/region/ssa"
	"github.com/coremesh/coremesh/translate/softfloat"
)

// The registers with a fixed job. RAX and X15 are scratch within one step.
const (
	state   = asm.RBX // the State, with RAM at a fixed distance
	counter = asm.R15
	// target holds the address of an indirect transfer. It is also the spare register of ops that need one.
	target = asm.RDX
	ones   = asm.X14 // the box for a single
)

// Host implements native.Host.
type Host struct {
	target                 *ir.Target
	enter, enterWithFloats unsafe.Pointer
	flagsOfMXCSR           [exceptionBits + 1]uint8
}

// Runs reports whether this processor can run the code. Every one with AVX2 also has MOVBE, which
// x/sys does not report.
func Runs() bool {
	x86 := &hostcpu.X86
	return unsafe.Sizeof(uintptr(0)) == 8 && x86.HasAVX2 && x86.HasBMI2 && x86.HasFMA
}

// hasUpperVectors reports whether there are 32 XMM registers, and all instructions take them.
func hasUpperVectors() bool {
	x86 := &hostcpu.X86
	return x86.HasAVX512F && x86.HasAVX512VL && x86.HasAVX512DQ
}

// New returns the back end for a target.
func New(target *ir.Target) *Host { return &Host{target: target, flagsOfMXCSR: flagTable(target)} }

func (h *Host) Registers() native.Registers {
	r := native.Registers{Target: native.Place(target)}
	r.Scratch[native.Integers], r.Scratch[native.Floats] = native.Place(asm.RAX), native.Place(asm.X15)
	r.Free[native.Integers] = native.Only(r.Target)
	for _, reg := range []asm.Reg{asm.RCX, asm.RSI, asm.RDI, asm.RBP, asm.R8, asm.R9, asm.R10, asm.R11, asm.R12, asm.R13, asm.R14} {
		r.Pinned = append(r.Pinned, native.Place(reg))
		r.Free[native.Integers] |= native.Only(native.Place(reg))
	}
	end := ones
	if h.target.CountsEvents {
		end = firstTally
	}
	for reg := asm.X0; reg < asm.RegCount; reg++ {
		if reg < end || reg >= asm.X16 && hasUpperVectors() {
			r.Free[native.Floats] |= native.Only(native.Place(reg))
		}
	}
	return r
}

func (h *Host) Supports(in *ir.Inst) bool {
	switch {
	case native.IsCommon(in):
		return true
	case in.Op == ir.FloatToIntegral: // roundAway needs an exit for infinities, and is never inexact
		return in.Rounding != softfloat.NearestAway || !in.Signals && !ssa.HasPlainNaNs(h.target)
	}
	return in.Op == ir.FloatToInt && (in.Signed || in.Rounding == softfloat.TowardZero)
}

func fits32(value int64) bool { return math.MinInt32 <= value && value <= math.MaxInt32 }

// anywhere returns what an instruction on type t accepts as its second operand.
func anywhere(t ir.Type, v *ssa.Value) native.Accepts {
	if t != ir.I64 || fits32(int64(v.Const)) {
		return native.AcceptsCell | native.AcceptsImmediate
	}
	return native.AcceptsCell
}

func (h *Host) Needs(v *ssa.Value) (n native.Needs) {
	const cell, constant = native.AcceptsCell, native.AcceptsImmediate
	spare := native.Only(native.Place(target))
	switch a, b := v.Args[0], v.Args[1]; v.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Mul:
		n.Args[0], n.Args[1], n.Reuses = anywhere(v.Type, a), anywhere(v.Type, b), 1
	case ir.AddScaled, ir.Extend, ir.LeadingZeros, ir.ByteSwap:
		n.Args[0], n.Reuses = cell, 1
	case ir.ShiftLeft, ir.ShiftRight, ir.ShiftRightSigned, ir.RotateRight:
		n.Args[0], n.Args[1], n.Reuses = cell, constant, 1
		if v.Op == ir.RotateRight && !b.IsConst() {
			n.Clobbers = spare
		}
	case ir.MulHighSigned, ir.MulHighUnsigned:
		n.Args[0], n.Args[1], n.Clobbers = cell, cell, spare
	case ir.DivSigned, ir.DivUnsigned, ir.RemSigned, ir.RemUnsigned:
		n.Args[0], n.Clobbers = cell, spare
		if hasReciprocal(v) {
			n.Args[1] = constant
		}
	case ir.Compare, ir.Select, ir.CountIf, ssa.ExitIf, ssa.Branch:
		if !v.Operands.IsFloat() {
			n.Args[0], n.Args[1] = cell, anywhere(v.Operands, b)
		}
		if v.Op == ir.Select && !v.Type.IsFloat() {
			n.Args[2], n.Args[3], n.Reuses = cell, cell|constant, 4
		}
	case ssa.Check:
		n.Args[0] = cell
		if a.Type.IsFloat() {
			n.Args[0] |= native.PrefersCell
		}
	case ir.Store, ir.StoreTable, ir.AddToTable:
		if b.Type.IsFloat() && native.SwapsBytes(h.target, v) {
			n.Clobbers = spare
		} else if v.Size < 8 || fits32(int64(b.Const)) {
			n.Args[1] = constant
		}
	case ir.AddCycles, ir.CallRoutine:
		n.Args = [4]native.Accepts{cell | constant, cell | constant, cell | constant}
	case ir.FloatAdd, ir.FloatSub, ir.FloatMul, ir.FloatDiv:
		n.Args[1] = cell
	case ir.FloatMulAdd:
		n.Args[2], n.Reuses = cell, 3
	case ssa.Canonical:
		n.Args[0], n.Reuses = cell, 1
	case ir.FloatFromBits:
		n.Args[0] = cell
	case ir.GetFloatFlags:
		n.Clobbers = spare
	case ir.FloatToInt:
		if !v.Signed {
			n.Clobbers = spare
		}
	}
	if v.Fused != nil {
		n.Args[1] = 0
	}
	return n
}

// Fuses implements native.LoadFuser.
func (h *Host) Fuses(v, load *ssa.Value) bool {
	takesMemory := ir.FloatAdd <= v.Op && v.Op <= ir.FloatDiv || v.Op == ir.FloatMulAdd && v.Exit == nil
	return takesMemory && load.Type == v.Type && load.Half == 0 && !native.SwapsBytes(h.target, load) && fits32(int64(load.Const))
}

// frame is the back end's part of a native.Frame.
type frame struct {
	goRSP          uint64
	mxcsr, goMXCSR uint32
}

func (h *Host) Enter(f *native.Frame, s *cpu.State, floats bool) (raised uint8) {
	own := (*frame)(unsafe.Pointer(&f.Own))
	own.mxcsr, own.goMXCSR = maskedExceptions|roundingControl(s.Rounding), maskedExceptions
	routine := h.enter
	if floats {
		routine = h.enterWithFloats
	}
	trampoline(routine, f, s)
	return h.flagsOfMXCSR[own.mxcsr&exceptionBits]
}
