package gdb

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/coremesh/coremesh/translate"
)

// register returns a register's value as the client is to see it.
func (s *session) register(c thread, r translate.DebugRegister) uint64 {
	state := s.state(c)
	if !r.IsPC() {
		return r.Get(state)
	}
	if count, ok := s.inSlot[c]; ok && count == state.Instructions {
		return state.PC + s.arch.DelaySlot
	}
	return state.PC
}

func (s *session) spellRegister(c thread, r translate.DebugRegister) string {
	bytes := make([]byte, r.Size)
	s.arch.PutNumber(bytes, s.register(c, r))
	return hex.EncodeToString(bytes)
}

func (s *session) readRegisters() string {
	var text strings.Builder
	for _, r := range s.registers {
		text.WriteString(s.spellRegister(s.selected, r))
	}
	return text.String()
}

func (s *session) readRegister(request string) string {
	var number uint64
	if !parseNumbers(request, &number) || number >= uint64(len(s.registers)) {
		return malformed
	}
	return s.spellRegister(s.selected, s.registers[number])
}

func (s *session) writeRegisters(digits string) string {
	bytes, err := hex.DecodeString(digits)
	if err != nil || len(digits) != len(s.readRegisters()) {
		return malformed
	}
	// Some registers show a part of another, and their old values must not undo a write to it.
	before := *s.state(s.selected)
	for _, r := range s.registers {
		value := s.arch.Number(bytes[:r.Size])
		bytes = bytes[r.Size:]
		if !r.IsPC() && value == r.Get(&before) {
			continue
		}
		if reply := s.setRegister(r, value); reply != done {
			return reply
		}
	}
	return done
}

func (s *session) writeRegister(request string) string {
	var number uint64
	name, digits, _ := strings.Cut(request, "=")
	bytes, err := hex.DecodeString(digits)
	if err != nil || !parseNumbers(name, &number) || number >= uint64(len(s.registers)) || len(bytes) != s.registers[number].Size {
		return malformed
	}
	return s.setRegister(s.registers[number], s.arch.Number(bytes))
}

func (s *session) setRegister(r translate.DebugRegister, value uint64) string {
	if value == s.register(s.selected, r) {
		return done
	}
	if r.IsPC() {
		value = s.arch.CodeAddress(value)
		delete(s.inSlot, s.selected)
	}
	if s.probe.SetRegister(s.selected.Core, s.selected.number, r, value) != nil {
		return refused
	}
	return done
}

// address drops the bits that a client for MIPS adds by extending the sign.
func (t *target) address(number uint64) uint64 { return number & t.arch.Word().Mask() }

// threadLocalAddress answers THREAD,OFFSET,MODULE. A static program is one module.
func (s *session) threadLocalAddress(request string) string {
	var offset, module uint64
	id, numbers, _ := strings.Cut(request, ",")
	c, exists := s.thread(id)
	if !exists || !parseNumbers(numbers, &offset, &module) {
		return malformed
	}
	for _, r := range s.registers {
		if r.Name == s.view.ThreadPointer {
			return strconv.FormatUint(s.register(c, r)+offset, 16)
		}
	}
	return unsupported
}

func (s *session) readMemory(request string) string {
	var address, length uint64
	if !parseNumbers(request, &address, &length) {
		return malformed
	}
	bytes := s.probe.Read(s.selected.Core, s.address(address), make([]byte, min(length, maxPacket/2)))
	if len(bytes) == 0 {
		return badAddress
	}
	return hex.EncodeToString(bytes)
}

func (s *session) writeMemory(request string) string {
	var address, length uint64
	where, digits, _ := strings.Cut(request, ":")
	bytes, err := hex.DecodeString(digits)
	if err != nil || !parseNumbers(where, &address, &length) || length != uint64(len(bytes)) {
		return malformed
	}
	if s.probe.Write(s.selected.Core, s.address(address), bytes) != nil {
		return badAddress
	}
	return done
}
