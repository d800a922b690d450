package sweep

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/runflags"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

// describeGrid takes pairs of a flag's name and its value.
func describeGrid(line string) string {
	s := &Sweep{Commands: []platform.Command{{Args: []string{"{v}"}}}}
	for words := strings.Fields(line); len(words) > 0; words = words[2:] {
		switch words[0] {
		case "var":
			s.Variables = append(s.Variables, words[1])
		case "pair":
			s.Pairs = append(s.Pairs, words[1])
		default:
			s.Flags = append(s.Flags, runflags.Flag{Name: words[0], Value: words[1]})
		}
	}
	g, err := newGrid(s)
	if err != nil {
		return err.Error()
	}
	points, err := g.points()
	if err != nil {
		return err.Error()
	}
	var described []string
	for _, p := range points {
		var values []string
		for _, flag := range p.flags {
			values = append(values, flag.Value)
		}
		described = append(described, strings.Join(values, " "))
	}
	return strings.Join(described, " | ")
}

func TestGrid(t *testing.T) {
	for line, want := range map[string]string{
		"cores 1,2 noc a,b":                           "1 a | 2 a | 1 b | 2 b",
		"cores 1..3,2,8..40x2,50..70+10":              "1 | 2 | 3 | 8 | 16 | 32 | 50 | 60 | 70",
		"set t=[1,0],[0,1]":                           "t=[1,0] | t=[0,1]",
		"collective a=x,y,b=z":                        "a=x b=z | a=y b=z",
		`cores 1,2 var v=a\,b,c env E=1,{v}`:          "1 E=1,a,b | 2 E=1,a,b | 1 E=1,c | 2 E=1,c",
		"cores 1,2 mem {v} var v=a,b pair n,v":        "1 a | 2 b",
		"fail a,b fail c":                             "a c | b c",
		"seed 999999999999998..999999999999999x99999": "999999999999998",
	} {
		if got := describeGrid(line); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
	for line, want := range map[string]string{
		"cores 1,":                     "has an empty value",
		"cores 4..1":                   "never comes to its end",
		"cores 0..8x2":                 "never comes to its end",
		"seed 1..999999999999":         fmt.Sprint("more than ", runs.MaxRuns),
		"cores 1..1000 seed 1..1000":   fmt.Sprint("more than ", runs.MaxRuns),
		"noc a noc b":                  "noc is given twice",
		"set a":                        "write a=VALUE",
		"var w=1":                      "nothing uses --var w",
		"var n=1":                      "is the number of cores",
		"cores 1,2 var v=1 pair n,v":   "n has 2 values and v has 1",
		"cores 1,2 var v=1,2 pair n,x": `variable "x"`,
	} {
		if got := describeGrid(line); !strings.Contains(got, want) {
			t.Errorf("%s: got %.200s, want %s", line, got, want)
		}
	}
}
