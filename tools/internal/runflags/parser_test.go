package runflags

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestTheRestIsWhatNeitherChipNorEnvironmentHolds(t *testing.T) {
	chip, job, rest, err := Parser{}.Parse([]Flag{{"cores", "016"}, {"noc", "bus"}, {"env", "A=1"}, {"seed", "7"}, {"engine", "auto"}})
	if err != nil || chip.CoreCount() != 16 || job.Seed != 7 || !slices.Equal(job.Env, []string{"A=1"}) || !slices.Equal(rest, []Flag{{"seed", "7"}}) {
		t.Errorf("%d cores, the seed %d, %q and the rest %v (%v)", chip.CoreCount(), job.Seed, job.Env, rest, err)
	}
}

// Lookup goes by the flags' help, so a change of wording must not change a batch's meaning.
func TestWhichFlagsAddUp(t *testing.T) {
	var flags pflag.FlagSet
	var repeatable []string
	Record(&flags, new([]Flag))
	flags.VisitAll(func(flag *pflag.Flag) {
		if addsUp, _ := Lookup(flag.Name); addsUp {
			repeatable = append(repeatable, flag.Name)
		}
	})
	slices.Sort(repeatable)
	if got := strings.Join(repeatable, " "); got != "collective env fail region set" {
		t.Errorf("these add up: %s", got)
	}
}

func TestOnlyAFlagIsRespelt(t *testing.T) {
	var flags pflag.FlagSet
	Record(&flags, new([]Flag))
	if got := strings.Join(Respell(&flags, strings.Fields("--env -np --unbuffered -np 2 -np=3 a -np")), " "); got != "--env -np --unbuffered -n 2 -n=3 a -np" {
		t.Errorf("got %s", got)
	}
}
