// Command generate writes the closure engine's specialised closures: one for each
// shape, and one for each pair of the common shapes. It also writes the loop for tapes.
package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"log"
	"os"
	"regexp"
	"strings"
)

// shape is the body of a closure. In it $ stands for the captured step, A and B for
// its operands, RA and RB for their slots alone, and D for its result.
type shape struct {
	name, body string
	// A shape is fused with those, ends included, that are common in one of its families.
	// Pairs that no guest has would only slow the Go compiler down.
	commonIn family
	end      bool
	// taped is the body on a tape, if that differs. A shape with no other is only for tapes.
	taped string
}

// family is a set of kinds of guest.
type family uint8

const (
	narrow  family = 1 << iota // of 32 bits
	wide                       // of 64 bits
	swapped                    // of 32 bits, big-endian
	every   = narrow | wide | swapped
)

// finish leaves the rest of the block to the general path.
const finish = "return $.program.finish(s, $.index)"

func assign(name, value string) shape { return shape{name: name, body: "D = " + value} }

func assign32(name, value string) shape { return assign(name, "uint64(uint32("+value+"))") }

func set(name, holds string) shape { return assign(name, "ir.Bit("+holds+") ^ uint64($.no)") }

// access wraps a statement on M, which is the RAM seen as a kind of number.
func access(name, kind, statement string) shape {
	body := func(limit, start string) string {
		hit := strings.ReplaceAll(statement, "M", "*(*"+kind+")(s.RAM(at"+start+"))")
		return "if at := A; at < " + limit + " {\n" + hit + "\n} else {\n" + finish + "\n}"
	}
	beyond := " + 1 - uint64(unsafe.Sizeof(" + kind + "(0)))"
	s := shape{name: name, body: body("$.limit", "+$.start"), taped: body("t.readable"+beyond, "")}
	if strings.HasPrefix(statement, "M =") {
		s.taped = body("t.writable"+beyond, "+t.store")
	}
	return s
}

// table wraps a statement on M, which is a table's cell seen as a kind of number.
func table(name, kind, statement string) shape {
	return shape{name: name, body: strings.ReplaceAll(statement, "M", "*(*"+kind+")(cell(s, RA<<($.c&63) + $.j))")}
}

func end(name, body string) shape { return shape{name: name, body: body, commonIn: every, end: true} }

func branch(name, holds string) shape {
	return end(name, "if "+holds+" {\nreturn $.no ^ 1\n}\nreturn $.no")
}

func common(in family, s shape) shape {
	s.commonIn = in
	return s
}

func shapes() []shape {
	return []shape{
		common(wide, assign("move", "A")),
		common(narrow|swapped, assign32("addConst32", "RA + $.k")),
		common(narrow|swapped, assign32("add32", "RA + RB")),
		common(narrow|swapped, assign32("addScaled32", "A + B<<($.c&3)")),
		common(narrow|swapped, assign32("sub32", "A - RB")),
		common(narrow, assign32("mul32", "RA * B")),
		assign("mulHighUnsigned32", "RA * B >> 32"),
		common(every, assign("and", "RA & B")),
		common(every, assign("or", "RA | B")),
		common(every, assign("xor", "RA ^ B")),
		common(narrow|swapped, assign32("shiftLeft32", "RA << (B & 31)")),
		common(narrow, assign("shiftRight32", "RA >> (B & 31)")),
		assign32("shiftRightSigned32", "int32(RA) >> (B & 31)"),
		common(narrow, assign("rotateRight32", "uint64(bits.RotateLeft32(uint32(RA), -int(B)))")),
		assign("leadingZeros32", "uint64(bits.LeadingZeros32(uint32(RA)))"),
		assign("zeroExtend8", "uint64(uint8(RA))"),
		assign("zeroExtend16", "uint64(uint16(RA))"),
		assign32("signExtend8To32", "int8(RA)"),
		assign32("signExtend16To32", "int16(RA)"),
		common(narrow|swapped, set("setBelow", "A < B")),
		common(narrow|swapped, set("setLess32", "int32(A) < int32(B)")),
		common(swapped, set("setEqual", "A == B")),
		{name: "choose", body: "if s.Reg[$.c] != 0 {\nD = A\n} else {\nD = B\n}"},
		{name: "trap", body: "if RA != 0 {\n" + finish + "\n}"},

		common(wide, assign("add64", "RA + RB")),
		common(wide, assign("addScaled64", "A + B<<($.c&3)")),
		assign("sub64", "A - RB"),
		assign("mul64", "RA * B"),
		common(wide|swapped, assign("shiftLeft64", "RA << (B & 63)")),
		common(wide|swapped, assign("shiftRight64", "RA >> (B & 63)")),
		assign("shiftRightSigned64", "uint64(int64(RA) >> (B & 63))"),
		assign("rotateRight64", "bits.RotateLeft64(RA, -int(B))"),
		assign("leadingZeros64", "uint64(bits.LeadingZeros64(RA))"),
		common(swapped, assign32("zeroExtend32", "RA")),
		assign("signExtend8", "uint64(int8(RA))"),
		assign("signExtend16", "uint64(int16(RA))"),
		common(wide, assign("signExtend32", "uint64(int32(RA))")),
		set("setLess64", "int64(A) < int64(B)"),

		// Each of these stands for two ops on an I64, of which one extends a word.
		common(wide, assign("addWord", "uint64(int32(RA + B))")),
		assign("subWord", "uint64(int32(A - B))"),
		assign("mulWord", "uint64(int32(RA * B))"),
		common(wide, assign("shiftLeftWord", "uint64(int32(RA << (B & 63)))")),
		common(wide, assign("shiftRightWord", "uint64(uint32(RA)) >> (B & 63)")),

		// A single's upper half is set.
		assign("box", "RA>>($.c&32) | ir.Box"),
		assign("setLowHalf", "RA&ir.Box | RB&^ir.Box"),
		assign("setHighHalf", "RA&^ir.Box | RB<<32"),

		common(every, access("load8", "uint8", "D = uint64(M)")),
		access("load16", "uint16", "D = uint64(M)"),
		common(narrow, access("load32", "uint32", "D = uint64(M)")),
		common(wide, access("load64", "uint64", "D = M")),
		access("loadSigned8To32", "int8", "D = uint64(uint32(M))"),
		access("loadSigned16To32", "int16", "D = uint64(uint32(M))"),
		access("loadBoxed", "uint32", "D = uint64(M) | ir.Box"),
		common(narrow, access("store8", "uint8", "M = uint8(B)")),
		access("store16", "uint16", "M = uint16(B)"),
		common(narrow|wide, access("store32", "uint32", "M = uint32(B)")),
		common(wide, access("store64", "uint64", "M = B")),
		access("loadSigned8", "int8", "D = uint64(M)"),
		access("loadSigned16", "int16", "D = uint64(M)"),
		common(wide, access("loadSigned32", "int32", "D = uint64(M)")),

		access("loadSwapped16", "uint16", "D = uint64(bits.ReverseBytes16(M))"),
		access("loadSwappedSigned16To32", "uint16", "D = uint64(uint32(int16(bits.ReverseBytes16(M))))"),
		common(swapped, access("loadSwapped32", "uint32", "D = uint64(bits.ReverseBytes32(M))")),
		access("storeSwapped16", "uint16", "M = bits.ReverseBytes16(uint16(B))"),
		common(swapped, access("storeSwapped32", "uint32", "M = bits.ReverseBytes32(uint32(B))")),

		table("loadTable8", "uint8", "D = uint64(M)"),
		table("loadTable16", "uint16", "D = uint64(M)"),
		table("loadTable32", "uint32", "D = uint64(M)"),
		table("loadTable64", "uint64", "D = M"),
		table("storeTable8", "uint8", "M = uint8(B)"),
		table("storeTable16", "uint16", "M = uint16(B)"),
		table("storeTable32", "uint32", "M = uint32(B)"),
		table("storeTable64", "uint64", "M = B"),
		table("addToTable32", "uint32", "M += uint32(B)"),
		table("addToTable64", "uint64", "M += B"),
		{name: "addCycles", body: "s.Cycles += A"},
		{name: "callIf", body: "if A != 0 {\n$.program.call(s, &$.program.Insts[$.index])\n}", taped: "if A != 0 {\nt.call($, s)\n}\n$ = $.ahead(callOps - 1)"},
		{name: "timed", taped: "return t.runTimed($, s)"},

		end("leave", "return $.no"),
		end("leaveIndirect", "s.PC = RA\nreturn ir.Taken"),
		branch("branchEqual", "A == B"),
		branch("branchBelow", "A < B"),
		common(narrow|swapped, branch("branchLess32", "int32(A) < int32(B)")),
		common(wide, branch("branchLess64", "int64(A) < int64(B)")),
	}
}

// statements returns the body for the step called name.
func (s shape) statements(name string) string {
	body := strings.NewReplacer(
		"s.RAM", "s.RAM", "ir.Bit", "ir.Bit", "ir.Box", "ir.Box", "ReverseBytes", "ReverseBytes",
		"RA", "s.Reg[$.a]", "RB", "s.Reg[$.b]", "A", "(s.Reg[$.a] + $.j)", "B", "(s.Reg[$.b] + $.k)", "D", "s.Reg[$.d]",
	).Replace(s.body)
	return strings.ReplaceAll(body, "$", name) + "\n"
}

func writeCase(out *bytes.Buffer, label, body string, last shape) {
	if !last.end {
		body += "return next(s)\n"
	}
	fmt.Fprintf(out, "case %s:\nreturn func(s *cpu.State) ir.Way {\n%s}\n", label, body)
}

// writeTapeLoop writes the loop that runs every shape from a tape.
func writeTapeLoop(out *bytes.Buffer) {
	out.WriteString(`
// Run is a Chain, but for giving Missed with the index for Finish.
func (t *Tapes) Run(tape Tape, s *cpu.State) (way ir.Way, index uint16) {
for x := tape.first; ; x = x.ahead(1) {
switch x.shape {
`)
	for _, s := range shapes() {
		s.body = strings.ReplaceAll(cmp.Or(s.taped, s.body), finish, "return Missed, $.index")
		if s.end {
			s.body = regexp.MustCompile("return .*").ReplaceAllString(s.body, "$0, 0")
		}
		fmt.Fprintf(out, "case %s:\n%s", s.name, s.statements("x"))
	}
	out.WriteString("}\n}\n}\n")
}

func source() ([]byte, error) {
	out := bytes.NewBufferString(`// Code generated by ./generate. DO NOT EDIT.

package closure

import (
	"math/bits"
	"unsafe"

	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

const (
general shape = iota
`)
	for _, s := range shapes() {
		fmt.Fprintln(out, s.name)
	}
	out.WriteString(")\n\n// single returns the closure for x, or nil.\nfunc single(x step, next Chain) Chain {\nswitch x.shape {\n")
	for _, s := range shapes() {
		if s.body != "" {
			writeCase(out, s.name, s.statements("x"), s)
		}
	}
	out.WriteString("}\nreturn nil\n}\n\n// pair returns one closure for x and then y, or nil.\nfunc pair(x, y step, next Chain) Chain {\nswitch x.shape {\n")
	var seconds bytes.Buffer
	for _, first := range shapes() {
		if first.commonIn == 0 || first.end {
			continue
		}
		fmt.Fprintf(out, "case %s:\nreturn %[1]sThen(x, y, next)\n", first.name)
		fmt.Fprintf(&seconds, "\nfunc %sThen(x, y step, next Chain) Chain {\nswitch y.shape {\n", first.name)
		for _, second := range shapes() {
			if first.commonIn&second.commonIn != 0 {
				writeCase(&seconds, second.name, first.statements("x")+second.statements("y"), second)
			}
		}
		seconds.WriteString("}\nreturn nil\n}\n")
	}
	out.WriteString("}\nreturn nil\n}\n")
	writeTapeLoop(out)
	return format.Source(append(out.Bytes(), seconds.Bytes()...))
}

func main() {
	text, err := source()
	if err == nil {
		err = os.WriteFile(os.Args[1], text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
