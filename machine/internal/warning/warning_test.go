package warning

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnlyTheFirstCoreGivesAWarning(t *testing.T) {
	var list List
	cores := make([]Pending, 3)
	for rank := len(cores) - 1; rank >= 0; rank-- {
		cores[rank].Add(Warning{"turned the MPU on", "it protects nothing"}, func() []uint64 { return []uint64{uint64(rank)} })
		list.Take(&cores[rank], rank, func(stack []uint64) string { return fmt.Sprint("line ", stack[0]) })
	}
	if want := []string{"rank 2 turned the MPU on in line 2: it protects nothing"}; !slices.Equal(list.Lines(), want) {
		t.Errorf("the warnings are %q, want %q", list.Lines(), want)
	}
}

func TestTheListIsBounded(t *testing.T) {
	var list List
	for i := range most + 5 {
		list.Add(fmt.Sprint(i))
	}
	if lines := list.Lines(); len(lines) != most+1 || lines[most] != "5 more warnings are not shown" {
		t.Errorf("the warnings are %q", lines)
	}
}
