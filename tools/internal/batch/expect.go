package batch

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/sim"
	"github.com/coremesh/coremesh/tools/internal/batch/bound"
	"github.com/coremesh/coremesh/tools/internal/batch/expected"
	"github.com/coremesh/coremesh/tools/internal/runs"
)

const defaultCheckerTimeout = time.Minute

// expectation is an expect table. All that it says must hold.
type expectation struct {
	table    *node
	exitCode *int
	outcome  machine.Outcome
	// of is the output that the rest is about, within the run's folder.
	of             string
	text           *expected.Text
	patterns       []*regexp.Regexp
	bounds         []bound.Bound
	checker        string
	checkerTimeout time.Duration
}

func readExpectation(table *node) expectation {
	table.allow("exit_code", "outcome", "of", "text", "file", "unordered", "tolerance", "relative_tolerance", "pattern", "bound", "checker", "checker_timeout")
	keys := table.byKey
	e := expectation{table: table, checker: keys["checker"].text(), checkerTimeout: keys["checker_timeout"].duration(defaultCheckerTimeout)}
	if code := keys["exit_code"]; code != nil {
		number, ok := sim.ParseUnsigned(code.text())
		e.exitCode = new(int(number))
		if !ok || number > math.MaxUint8 {
			code.failf("%q is not an exit code: use 0 to 255", code.Text)
		}
	}
	outcomes := []machine.Outcome{machine.OutcomeOK, machine.OutcomeFailed, machine.OutcomeDeadlock, machine.OutcomeFault, machine.OutcomeLimit}
	e.outcome = machine.Outcome(strings.ToLower(keys["outcome"].text()))
	if e.outcome != "" && !slices.Contains(outcomes, e.outcome) {
		keys["outcome"].failf("unknown outcome: use one of %s", outcomes)
	}
	switch of := cmp.Or(keys["of"].text(), "stdout"); {
	case strings.EqualFold(of, "stdout"):
		e.of = runs.StdoutFile
	case strings.EqualFold(of, "stderr"):
		e.of = runs.StderrFile
	case filepath.IsLocal(of):
		e.of = filepath.Join(runs.FilesFolder, of)
	default:
		keys["of"].failf("use stdout, stderr, or the relative path of a file that the program writes")
	}
	for _, entry := range keys["pattern"].entries() {
		pattern, err := runs.CompilePattern(entry.text())
		entry.check(err)
		e.patterns = append(e.patterns, pattern)
	}
	for _, entry := range keys["bound"].entries() {
		b, err := bound.Parse(entry.text())
		entry.check(err)
		e.bounds = append(e.bounds, b)
	}
	e.text = readWantedText(table)
	return e
}

func readWantedText(table *node) *expected.Text {
	keys := table.byKey
	margin := func(n *node) float64 {
		number, err := strconv.ParseFloat(strings.ReplaceAll(n.text(), "_", ""), 64)
		if n != nil && (err != nil || !(number >= 0) || math.IsInf(number, 0)) {
			n.failf("%q is not a number of 0 or more, such as 1e-6", n.Text)
		}
		return number
	}
	numeric := cmp.Or(keys["tolerance"], keys["relative_tolerance"])
	switch text, file := keys["text"], keys["file"]; {
	case text != nil && file != nil:
		file.failf("there is a text too: leave one out")
	case text == nil && file == nil:
		if manner := cmp.Or(numeric, keys["unordered"]); manner != nil {
			manner.failf("says how to compare: add the text or the file to compare with")
		}
		return nil
	}
	text := &expected.Text{Lines: expected.Lines(runs.PlainText([]byte(keys["text"].text()))), Unordered: keys["unordered"].truth()}
	if numeric != nil {
		text.Tolerance = &expected.Tolerance{Absolute: margin(keys["tolerance"]), Relative: margin(keys["relative_tolerance"])}
	}
	return text
}

// withFile reads the expected file, whose name may hold parameters.
func (e expectation) withFile(fill func(string) string) expectation {
	if file := e.table.byKey["file"]; file != nil {
		e.text = new(*e.text)
		e.text.Lines = file.readLines(fill(file.text()))
	}
	return e
}

func (e expectation) saysEnding() bool { return e.outcome != "" || e.exitCode != nil }

// readExpectations adds up those of the defaults and of a case, but a case that says how a run ends has the only say in that.
func readExpectations(defaults, own *node) (all []expectation) {
	for _, list := range []*node{defaults, own} {
		inherited := len(all)
		for _, table := range list.tables() {
			all = append(all, readExpectation(table))
		}
		if slices.ContainsFunc(all[inherited:], expectation.saysEnding) {
			for i := range inherited {
				all[i].outcome, all[i].exitCode = "", nil
			}
		}
	}
	return all
}

// checkEnding expects a run to end well unless an expectation says otherwise.
func checkEnding(all []expectation, result *platform.Result) string {
	if !slices.ContainsFunc(all, expectation.saysEnding) {
		return runs.Failure(result)
	}
	for _, e := range all {
		var wanted string
		switch {
		case e.outcome != "" && e.outcome != result.Outcome:
			wanted = fmt.Sprintf("the outcome is %s, not %s", result.Outcome, e.outcome)
		case e.exitCode != nil && *e.exitCode != result.ExitCode:
			wanted = fmt.Sprintf("the exit code is %d, not %d", result.ExitCode, *e.exitCode)
		default:
			continue
		}
		return strings.TrimSuffix(wanted+": "+runs.Failure(result), ": ")
	}
	return ""
}

// check returns what does not hold.
func (e expectation) check(ctx context.Context, simulator string, r *row, result *platform.Result) (problems []string) {
	for _, b := range e.bounds {
		problems = append(problems, b.Check(result))
	}
	path := filepath.Join(r.run.Folder, e.of)
	name := map[string]string{runs.StdoutFile: "the output", runs.StderrFile: "standard error"}[e.of]
	name = cmp.Or(name, strings.TrimPrefix(e.of, runs.FilesFolder+"/"))
	if !isFile(path) {
		return append(problems, "the program wrote no file "+name)
	}
	if e.text != nil || e.patterns != nil {
		output := runs.PlainText(r.run.Output(e.of))
		if e.text != nil {
			problems = append(problems, e.text.Compare(name, expected.Lines(output)))
		}
		for _, pattern := range e.patterns {
			if !pattern.MatchString(output) {
				problems = append(problems, fmt.Sprintf("%s does not match %s", name, runs.PatternText(pattern)))
			}
		}
	}
	if e.checker != "" {
		problems = append(problems, e.runChecker(ctx, simulator, r, path))
	}
	return problems
}

func (e expectation) runChecker(ctx context.Context, simulator string, r *row, outputPath string) string {
	output, err := os.Open(outputPath)
	if err != nil {
		return err.Error()
	}
	defer output.Close()
	log, err := command{
		simulator: simulator, args: []string{"/bin/sh", "-c", e.checker}, folder: filepath.Dir(e.table.document.path), stdin: output, timeout: e.checkerTimeout,
		env: append(os.Environ(), "COREMESH_RUN="+r.run.Folder, "COREMESH_PROGRAM="+r.program.name, "COREMESH_CASE="+r.name, fmt.Sprint("COREMESH_N=", r.cores)),
	}.run(ctx)
	if err == nil {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("the checker failed (%v): %s", err, strings.TrimSpace(log)), ": ")
}
