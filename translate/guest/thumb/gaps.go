package thumb

import "github.com/coremesh/coremesh/translate/decode"

// unsupported names an instruction of another ARM processor.
func unsupported(code []byte) (name, flags string) {
	const core, unit = "-mcpu=cortex-m7 -mthumb", "-mfpu=fpv5-d16"
	if code == nil {
		return "ARM code (a pointer to code without bit 0)", core
	}
	word, size := Fetch(code)
	return decode.FindGap(word, size, []decode.Gap{
		{"01000111 . .... 100", "bxns or blxns (ARMv8-M)", core},
		{"10110110 010. ....", "setend (ARMv7-A)", core},
		{"10110110 011. ....", "cps of an asynchronous abort (ARMv7-A)", core},
		{"10111010 10......", "hlt (ARMv8-A)", core},
		{"11110 ........... 11.0 ........... 0", "blx to ARM code", core},
		{"11110 ........... 11.0 ........... 1", "a low-overhead loop or branch future (ARMv8.1-M)", core},
		{"11101000 110. .... .... .... 1... ....", "a load-acquire or store-release (ARMv8)", core},
		{"11101000 110. .... .... .... 0111 ....", "ldrexd or strexd (ARMv7-A)", core},
		{"11101001 0111 1111 1110 1001 0111 1111", "sg (ARMv8-M)", core},
		{"11101010 0101 .... 1... .... .... ....", "a conditional select (ARMv8.1-M)", core},
		{"11111010 110. .... 1111 .... 10.. ....", "crc32 (ARMv8-A)", core},
		{"111.1111 .... .... .... .... .... ....", "a vector instruction (NEON or MVE)", core + " " + unit},
		{"11111001 ...0 .... .... .... .... ....", "a vector load or store (NEON)", core + " " + unit},
		{"11101110 1011 001. .... 101. .100 ....", "a conversion in the alternative half-precision format", "-mfp16-format=ieee"},
		{"11101110 1.11 001. .... 1010 .1.0 ....", "a conversion in the alternative half-precision format", "-mfp16-format=ieee"},
		{"111.11.. .... .... .... 1001 .... ....", "half-precision arithmetic", core + " " + unit},
		{"111.11.. .... .... .... 101. .... ....", "a floating-point instruction beyond FPv5-D16, such as one on d16 to d31", unit},
		{"111.11.. .... .... .... .... .... ....", "a coprocessor or vector instruction", core + " " + unit},
	})
}
