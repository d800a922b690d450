package words

import "testing"

func TestAShareNeverPassesForNoneOrAll(t *testing.T) {
	for part, want := range map[float64]string{0: "0%", -1: "0%", 4: "0.4%", 500: "50%", 996: "99.6%", 1000: "100%"} {
		if got := Percent(part, 1000); got != want {
			t.Errorf("%v of 1000 is %s, want %s", part, got, want)
		}
	}
}

func TestCapital(t *testing.T) {
	for text, want := range map[string]string{"rank 3": "Rank 3", "été": "Été", "": ""} {
		if got := Capital(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}
