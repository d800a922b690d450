package decode

// Gap is some instructions that a front end refuses, always or at times, and the
// compiler flags that avoid them, if any do.
type Gap = struct{ Pattern, Name, Flags string }

// FindGap returns the name and flags of the first gap that holds an instruction of size bytes, if any does.
func FindGap(word uint32, size int, gaps []Gap) (name, flags string) {
	for _, gap := range gaps {
		if p := Parse(gap.Pattern); p.Size == size && word&p.Mask == p.Bits {
			return gap.Name, gap.Flags
		}
	}
	return "", ""
}
