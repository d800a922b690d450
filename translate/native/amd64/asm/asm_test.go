package asm

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

// decoded returns the instructions that emit produces, as x/arch reads them.
func decoded(t *testing.T, emit func(a *Assembler)) (insts []x86asm.Inst) {
	t.Helper()
	var a Assembler
	emit(&a)
	area := make([]byte, 1024)
	a.Link(area, 0)
	for code := area[:len(a.Code)]; len(code) > 0; {
		inst, err := x86asm.Decode(code, 64)
		if err != nil {
			t.Fatalf("% x: %v", code, err)
		}
		insts, code = append(insts, inst), code[inst.Len:]
	}
	return insts
}

func TestInstructionsDecodeAsMeant(t *testing.T) {
	for want, emit := range map[string]func(a *Assembler){
		"add r9d, 0x7f":                  func(a *Assembler) { a.Op(Add, 4, R(R9), Imm(127)) },
		"sub r15, 0x80":                  func(a *Assembler) { a.Op(Sub, 8, R(R15), Imm(128)) },
		"cmp dword ptr [rbx+0x8], esi":   func(a *Assembler) { a.Op(Cmp, 4, Mem(RBX, 8), R(RSI)) },
		"mov byte ptr [rax], sil":        func(a *Assembler) { a.Store(1, Mem(RAX, 0), R(RSI)) },
		"mov word ptr [r13], 0x1234":     func(a *Assembler) { a.Store(2, Mem(R13, 0), Imm(0x1234)) },
		"movzx ecx, dil":                 func(a *Assembler) { a.Extend(4, RCX, 1, false, R(RDI)) },
		"movsx r8, bpl":                  func(a *Assembler) { a.Extend(8, R8, 1, true, R(RBP)) },
		"movsxd rax, r10d":               func(a *Assembler) { a.Extend(8, RAX, 4, true, R(R10)) },
		"mov r12, 0x100000000":           func(a *Assembler) { a.Const(R12, 1<<32) },
		"movbe edx, dword ptr [r12]":     func(a *Assembler) { a.LoadSwapped(4, RDX, Mem(R12, 0)) },
		"setb bpl":                       func(a *Assembler) { a.Set(Below, RBP) },
		"cmovl r14d, ecx":                func(a *Assembler) { a.MoveIf(Less, 4, R14, R(RCX)) },
		"idiv r9":                        func(a *Assembler) { a.Apply(DivSigned, 8, R(R9)) },
		"sarx r8d, edi, r13d":            func(a *Assembler) { a.ShiftX(RightSigned, 4, R8, R(RDI), R13) },
		"rorx rcx, r9, 0x7":              func(a *Assembler) { a.RotateX(8, RCX, R(R9), 7) },
		"vaddsd xmm15, xmm1, xmm9":       func(a *Assembler) { a.Vex(AddFloat.Scalar(8), X15, X0+1, R(X0+9)) },
		"vfnmsub231ss xmm15, xmm2, xmm3": func(a *Assembler) { a.Vex(Fused(4, true, true), X15, X0+2, R(X0+3)) },
		"vucomisd xmm4, xmm12":           func(a *Assembler) { a.CompareFloats(8, X0+4, X0+12) },
		"vcvttss2si rax, xmm5":           func(a *Assembler) { a.Vex(Truncate.Scalar(4).Sized(8), RAX, Unused, R(X0+5)) },
	} {
		insts := decoded(t, emit)
		if got := x86asm.IntelSyntax(insts[0], 0, nil); len(insts) != 1 || got != want {
			t.Errorf("got %q in %d instructions, want %q", got, len(insts), want)
		}
	}
}

// The bytes are those of the GNU assembler.
func TestUpperVectorRegistersEncode(t *testing.T) {
	for want, emit := range map[string]func(a *Assembler){
		"6281e70858ce":           func(a *Assembler) { a.Vex(AddFloat.Scalar(8), X0+17, X0+3, R(X0+30)) },
		"62b1360059948b00040000": func(a *Assembler) { a.Vex(MulFloat.Scalar(4), X0+2, X0+25, Indexed(RBX, R9, 2, 0x400)) },
		"6241ff08118500100000":   func(a *Assembler) { a.Vex(StoreFloat.Scalar(8), X0+24, Unused, Mem(R13, 0x1000)) },
		"62c28500adc0":           func(a *Assembler) { a.Vex(Fused(8, true, false).OntoFactor(), X16, X0+31, R(X0+8)) },
		"62f25d0099cb":           func(a *Assembler) { a.Vex(Fused(4, false, false).OntoOtherFactor(), X0+1, X0+20, R(X0+3)) },
		"62b1fd082fe5":           func(a *Assembler) { a.CompareSignalling(8, X0+4, X0+21) },
		"62b17f082cc3":           func(a *Assembler) { a.Vex(Truncate.Scalar(8), RAX, Unused, R(X0+19)) },
		"6241fd087ed2":           func(a *Assembler) { a.Vex(FromVector.Sized(8), X0+26, Unused, R(R10)) },
		"6233ed000bfa09":         func(a *Assembler) { a.Vex(RoundDouble, X15, X0+18, R(X0+18), 9) },
		"62e18f085ae1":           func(a *Assembler) { a.Vex(ConvertFloat.Scalar(8), X0+20, X14, R(X0+1)) },
		"62917c0828dd":           func(a *Assembler) { a.Vex(MoveVector, X0+3, Unused, R(X0+29)) },
	} {
		var a Assembler
		emit(&a)
		if got := fmt.Sprintf("%x", a.Code); got != want || VexSize(a.Code) != len(a.Code) {
			t.Errorf("got %s of size %d, want %s", got, VexSize(a.Code), want)
		}
	}
}

func TestEveryBaseIndexAndDisplacementEncodes(t *testing.T) {
	for base := RAX; base <= R15; base++ {
		for index := RAX; index <= R15; index++ {
			for _, displacement := range []int32{0, -128, 128, -1 << 31} {
				insts := decoded(t, func(a *Assembler) { a.Load(8, R10, Indexed(base, index, 2, displacement)) })
				got, wantIndex := insts[0].Args[1].(x86asm.Mem), x86asm.RAX+x86asm.Reg(index)
				if index == RSP {
					wantIndex = 0
				}
				if got.Base != x86asm.RAX+x86asm.Reg(base) || got.Index != wantIndex || int32(got.Disp) != displacement {
					t.Errorf("base %d, index %d, displacement %d decodes as %v", base, index, displacement, got)
				}
			}
		}
	}
}

func TestJumpToTheNextInstructionIsDropped(t *testing.T) {
	insts := decoded(t, func(a *Assembler) {
		next, loop := a.NewLabel(), a.Here()
		a.Jump(next)
		a.Bind(next)
		a.Jump(loop)
	})
	if got := fmt.Sprint(insts); got != "[JMP .-5]" {
		t.Errorf("got %s", got)
	}
}

func TestPatchableDisplacementLiesInOneWord(t *testing.T) {
	for lead := range 16 {
		var a Assembler
		a.Data([]byte(strings.Repeat("\x90", lead)))
		end := a.Patchable(true, a.Outside(0))
		a.Link(make([]byte, 256), 0)
		if end := a.Offset(end); (end-4)/8 != (end-1)/8 {
			t.Errorf("after %d bytes the call ends at %d", lead, end)
		}
	}
}

func TestLinkRefusesCodeThatDoesNotFit(t *testing.T) {
	var a Assembler
	a.Data(make([]byte, 97))
	if _, ok := a.Link(make([]byte, 128), 1); ok {
		t.Error("97 bytes fitted between offsets 32 and 128")
	}
}
