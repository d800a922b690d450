package cpu

// Class groups the instructions that cost the same number of cycles.
type Class uint8

const (
	ClassALU Class = iota
	ClassMultiply
	ClassDivide
	ClassLoad
	ClassStore
	ClassAtomic
	ClassBranch      // conditional, not taken
	ClassTakenBranch // conditional, taken
	ClassJump
	ClassFloat
	ClassFloatDivide // square roots too
	ClassSystem
	ClassCount
)

var classNames = [ClassCount]string{
	"alu", "multiply", "divide", "load", "store", "atomic",
	"branch", "taken_branch", "jump", "float", "float_divide", "system",
}

func (c Class) String() string { return classNames[c] }

// Costs gives the cycles of each class, at least 1.
type Costs [ClassCount]uint8

// UnitCosts returns the table in which every instruction takes one cycle.
func UnitCosts() Costs {
	var costs Costs
	for class := range costs {
		costs[class] = 1
	}
	return costs
}
