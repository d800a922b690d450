package decode

// Gap is some instructions that a front end refuses, always or at times, and the
// compiler flags that avoid them, if any do.
type Gap = struct{ Pattern, Name, Flags string }

// FindGap returns the name and flags of the first gap that holds a word, if any does.
func FindGap(gaps []Gap, word uint32) (name, flags string) {
	for _, gap := range gaps {
		if p := Parse(gap.Pattern); word&p.Mask == p.Bits {
			return gap.Name, gap.Flags
		}
	}
	return "", ""
}
