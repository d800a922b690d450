package semihost

import (
	"slices"
	"time"

	"github.com/coremesh/coremesh/translate"
	"github.com/coremesh/coremesh/translate/cpu"
	"github.com/coremesh/coremesh/translate/ir"
)

const (
	fineTickRate = 1_000_000
	// picolibc's gettimeofday multiplies up to a second's ticks by a million, in one word.
	narrowTickRate = 4000
	// clockDepth is the number of stack frames from a call up to the C library's clock that makes it.
	clockDepth = 3
)

// tickRate returns the rate in hertz that suits the functions that make a call. The specification
// leaves it to the host, but no single one is right for picolibc, whose times never asks and
// takes it to be CLOCKS_PER_SEC. A function that does ask is told the rate that it gets.
func (f *Firmware) tickRate(call StandardCall) uint64 {
	switch callers := call.Callers(clockDepth); {
	case f.inTimeOfDay:
		return narrowTickRate
	case callers[0] == "", slices.Contains(callers, "times"):
		return f.arch.Firmware.ClocksPerSecond
	case slices.Contains(callers, "gettimeofday") && f.arch.WordSize() == 4:
		return narrowTickRate
	}
	return fineTickRate
}

// mayOverflow reports whether a call may come from a gettimeofday that has no symbol, and needs a lower rate.
func (f *Firmware) mayOverflow(call StandardCall) bool {
	return f.arch.WordSize() == 4 && f.arch.Firmware.ClocksPerSecond > narrowTickRate && call.Callers(1)[0] == ""
}

// tickOverflow tells of the one case for which tickRate may have no right answer.
func (f *Firmware) tickOverflow(call StandardCall) translate.Omission {
	if f.inTimeOfDay || !f.mayOverflow(call) {
		return translate.Omission{}
	}
	return translate.Omission{
		Request: "asked for the rate of semihosting's ticks",
		Effect:  "picolibc's gettimeofday overflows at 1MHz, and without the file's symbols it may not be recognised",
	}
}

// comesFromTimeOfDay is for a read of the ticks. picolibc keeps its caller's address just above the result.
func (f *Firmware) comesFromTimeOfDay(call StandardCall) bool {
	const savedReturn = 20
	if !f.mayOverflow(call) {
		return false
	}
	if caller := f.loadWord(call.Parameter+savedReturn, 0); caller != f.lastReader {
		f.lastReader, f.readerIsTimeOfDay = caller, f.isTimeOfDay(caller)
	}
	return f.readerIsTimeOfDay
}

// isTimeOfDay knows picolibc's gettimeofday by the code that follows its read of the ticks: the first
// time, it goes on to ask for their rate, and then for the time.
func (f *Firmware) isTimeOfDay(pc uint64) bool {
	const blocks = 3
	var operations []uint64
	for range blocks {
		block := f.blockAt(pc)
		if block.End.Kind == ir.Jump && block.End.Hint == ir.Call {
			operations = append(operations, constantsIn(f.blockAt(block.Edges[ir.Taken].PC), f.arch.Firmware.Operation)...)
		}
		pc = block.Edges[ir.Next].PC
	}
	return slices.Equal(operations, []uint64{opTickRate, opTime})
}

// blockAt lowers the start of some code.
func (g *guest) blockAt(pc uint64) *ir.Block {
	const enough = 32
	code, _ := g.memory.Readable(pc, enough)
	return g.arch.Block(ir.NewBuilder(g.arch.Word(), cpu.UnitCosts()), code, pc, translate.ToTransfer)
}

func (f *Firmware) storeTicks(call StandardCall) int64 {
	f.storeWide(call.Parameter, 0) // it lies on the stack, where an old return address would mislead Callers
	return f.storeWide(call.Parameter, uint64(call.Now/(time.Second/time.Duration(f.tickRate(call)))))
}
