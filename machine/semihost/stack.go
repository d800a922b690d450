package semihost

import (
	"encoding/binary"
	"slices"

	"github.com/coremesh/coremesh/translate"
)

const (
	stackAlignment = 16
	auxEnd         = 0
	auxPageSize    = 6
	auxRandom      = 25
	randomBytes    = "coremesh repeats"
)

// InitialStack returns the bytes that Linux would put below top for a new
// process: argc, argv, envp and the auxiliary vector, then their strings. The
// stack pointer starts at their first byte.
func InitialStack(arch *translate.Arch, top uint64, args, environment []string) []byte {
	textSize := len(randomBytes)
	for _, s := range slices.Concat(args, environment) {
		textSize += len(s) + 1
	}
	textStart := top - uint64(textSize)

	text := []byte(randomBytes)
	words := []uint64{uint64(len(args))}
	for _, list := range [][]string{args, environment} {
		for _, s := range list {
			words = append(words, textStart+uint64(len(text)))
			text = append(append(text, s...), 0)
		}
		words = append(words, 0)
	}
	words = append(words, auxPageSize, pageSize, auxRandom, textStart, auxEnd, 0)

	wordSize := arch.WordSize()
	bottom := (textStart - uint64(len(words)*wordSize)) &^ (stackAlignment - 1)
	stack := make([]byte, top-bottom)
	for i, word := range words {
		putWord(stack[i*wordSize:][:wordSize], arch.ByteOrder(), word)
	}
	copy(stack[len(stack)-len(text):], text)
	return stack
}

func putWord(target []byte, order binary.ByteOrder, word uint64) {
	if len(target) == 4 {
		order.PutUint32(target, uint32(word))
	} else {
		order.PutUint64(target, word)
	}
}
