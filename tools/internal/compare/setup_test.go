package compare

import (
	"slices"
	"testing"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
)

func TestARunThatWasCutShortIsNamed(t *testing.T) {
	var whole, cut platform.Result
	cut.Setup.Until, cut.Setup.Failures = "solve", []machine.Failure{{Core: 3, At: 2 * sim.Microsecond}}
	var notes setupNotes
	notes.compare("", &whole, &cut)
	want := []string{"The end at --until differs: none before, solve now.", "The cores that --fail stops differ: none before, 3@2us now."}
	if got := notes.lines(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
