package compare

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/internal/tomlfile"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/hostenv"
)

// setupNotes collects what differs besides the programs' code, which may explain a change.
type setupNotes struct {
	texts []string
	runs  map[string][]string // the labels, by text
}

func (n *setupNotes) compare(label string, old, now *platform.Result) {
	a, b := old.Setup, now.Setup
	var said []string
	say := func(text string) {
		if slices.Contains(said, text) {
			return
		}
		if n.runs == nil {
			n.runs = map[string][]string{}
		}
		if n.runs[text] == nil {
			n.texts = append(n.texts, text)
		}
		said, n.runs[text] = append(said, text), append(n.runs[text], label)
	}
	differ := func(what, before, after string) {
		if before != after {
			say(fmt.Sprintf("%s: %s before, %s now", what, cmp.Or(before, "none"), cmp.Or(after, "none")))
		}
	}
	for i := range min(len(a.Programs), len(b.Programs)) {
		differ("The compiler differs", a.Programs[i].Compiler, b.Programs[i].Compiler)
		differ("The program's name differs", a.Programs[i].Name, b.Programs[i].Name)
		differ("The arguments differ", fmt.Sprintf("%q", a.Programs[i].Args), fmt.Sprintf("%q", b.Programs[i].Args))
	}
	if !reflect.DeepEqual(a.Platform, b.Platform) {
		keys, before := settingsOf(a.Platform)
		more, after := settingsOf(b.Platform)
		for _, key := range append(keys, more...) {
			differ("The platform differs in "+key, before[key], after[key])
		}
	}
	differ("The extensions' instructions or guest code differ", a.Platform.Own.Digest(), b.Platform.Own.Digest())
	differ("The simulator differs", a.Version, b.Version)
	differ("The seed differs", fmt.Sprint(a.Seed), fmt.Sprint(b.Seed))
	differ("The end at --until differs", a.Until, b.Until)
	differ("The cores that --fail stops differ", listFailures(a), listFailures(b))
	sameEnv := func(x, y platform.Program) bool { return slices.Equal(x.Env, y.Env) }
	ownEnvDiffers := len(a.Programs) == len(b.Programs) && !slices.EqualFunc(a.Programs, b.Programs, sameEnv)
	if !slices.Equal(a.Env, b.Env) || ownEnvDiffers || hostenv.Differ(old.Host.EnvDigest, now.Host.EnvDigest) {
		say("The guests' environment differs") // its values do not belong in a public log
	}
}

func listFailures(s platform.Setup) string {
	var texts []string
	for _, failure := range s.Failures {
		texts = append(texts, fmt.Sprintf("%d@%v", failure.Core, failure.At))
	}
	return strings.Join(texts, ",")
}

// settingsOf returns a chip's keys, in order, and their values. A list of plain values is one.
func settingsOf(chip platform.Chip) (keys []string, values map[string]string) {
	var file strings.Builder
	chip.WriteTo(&file)
	settings, _ := tomlfile.Parse([]byte(file.String()))
	values = map[string]string{}
	for _, s := range settings {
		if s.Shape != tomlfile.Scalar {
			continue
		}
		key := strings.TrimSuffix(strings.TrimRight(strings.Join(s.Path, "."), "0123456789"), ".")
		if _, known := values[key]; known {
			values[key] += "," + s.Text
		} else {
			keys, values[key] = append(keys, key), s.Text
		}
	}
	own := chip.Own.Settings()
	maps.Copy(values, own)
	return append(keys, slices.Sorted(maps.Keys(own))...), values
}

func (n *setupNotes) lines() (lines []string) {
	for _, text := range n.texts {
		switch labels := n.runs[text]; {
		case len(labels) > 1:
			text += fmt.Sprintf(" (%d runs)", len(labels))
		case labels[0] != "":
			text += " (" + labels[0] + ")"
		}
		lines = append(lines, text+".")
	}
	return lines
}
