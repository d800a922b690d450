package batch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/tools/internal/runs"
	"github.com/coremesh/coremesh/tools/internal/sheet"
)

const (
	resultsFile    = "results.csv"
	programsFile   = "programs.csv"
	junitFile      = "junit.xml"
	feedbackFolder = "feedback"
)

// suite is all the rows of one program.
type suite struct {
	name     string
	rows     []*row
	feedback string // its file
}

func (s suite) count(wanted status) (count int) {
	for _, r := range s.rows {
		if r.status == wanted {
			count++
		}
	}
	return count
}

func (b *Batch) suites() (suites []suite) {
	places := map[*program]int{}
	var names []string
	for _, r := range b.rows {
		if _, known := places[r.program]; !known {
			places[r.program], suites, names = len(suites), append(suites, suite{name: r.program.name}), append(names, r.program.name)
		}
		suites[places[r.program]].rows = append(suites[places[r.program]].rows, r)
	}
	for i, name := range runs.FileNames(names) {
		suites[i].feedback = feedbackFolder + "/" + name + ".txt"
	}
	return suites
}

// Report checks the runs, and writes the folder's files and the table. It returns the number of rows that failed.
func (b *Batch) Report(ctx context.Context, folder *runs.Folder, finished []*runs.Run, out io.Writer) (failed int, err error) {
	simulator, err := folder.Simulator()
	if err != nil {
		return 0, err
	}
	if err := runs.EachAtMost(b.Jobs, len(b.rows), func(i int) error { return b.rows[i].judge(ctx, simulator, finished[i]) }); err != nil {
		return 0, err
	}
	var labels []string
	for _, r := range b.rows {
		labels = append(labels, r.program.name+"-"+r.label())
	}
	links, err := folder.Link(labels, finished)
	if err != nil {
		return 0, err
	}
	var entries []runs.Entry
	for i, r := range b.rows {
		r.folder = links[i]
		if r.status != statusPassed {
			failed++
		}
		entries = append(entries, runs.Entry{
			Name: r.program.name + ": " + r.name, Parameters: r.parameters, Folder: r.folder, HasResult: r.outcome != "", Failure: r.failure(),
		})
	}
	suites := b.suites()
	if err := writeFiles(folder, suites); err != nil {
		return 0, err
	}
	if err := folder.Publish(entries); err != nil {
		return 0, err
	}
	_, err = fmt.Fprintf(out, "%s\n%s of %s passed.\n", overview(suites).Text(), sheet.Count(uint64(len(b.rows)-failed)), sheet.Counted(uint64(len(b.rows)), "run"))
	return failed, err
}

func writeFiles(folder *runs.Folder, suites []suite) error {
	xml, err := junit(suites)
	if err != nil {
		return err
	}
	files := map[string][]byte{resultsFile: resultsTable(suites).CSV(), programsFile: programsTable(suites).CSV(), junitFile: xml}
	for _, s := range suites {
		files[s.feedback] = s.feedbackText()
	}
	for _, name := range earlierFeedback(folder.Path) { // of a call that we have waited for
		if files[name] == nil {
			os.Remove(filepath.Join(folder.Path, name))
		}
	}
	for name, content := range files {
		if err := folder.WriteFile(name, content); err != nil {
			return err
		}
	}
	return nil
}

const feedbackTitle = "Results of "

func isFeedback(path string) bool {
	content, _ := os.ReadFile(path)
	return strings.HasPrefix(string(content), feedbackTitle)
}

// feedbackText is for the program's author, and says nothing of other programs.
func (s suite) feedbackText() []byte {
	var text strings.Builder
	fmt.Fprintf(&text, "%s%s: %d of %d passed\n\n", feedbackTitle, s.name, s.count(statusPassed), len(s.rows))
	for i, r := range s.rows {
		if r.status == statusPassed {
			fmt.Fprintf(&text, "passed  %s (%s instructions, %s)\n", r.label(), sheet.Count(r.instructions), r.time.Rough())
			continue
		}
		fmt.Fprintf(&text, "FAILED  %s\n%s", r.label(), indent(strings.Join(r.problems, "\n")))
		if i == 0 || r.status != statusError || r.details != s.rows[i-1].details { // a build's log comes once
			text.WriteString(indent(r.details))
		}
	}
	var printable []byte
	for line := range strings.Lines(text.String()) {
		printable = fmt.Appendln(printable, sheet.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "    ")))
	}
	return printable
}

func overview(suites []suite) sheet.Table {
	table := sheet.Table{Headings: []string{"program", "passed", "first failure"}}
	for _, s := range suites {
		var first string
		if i := slices.IndexFunc(s.rows, func(r *row) bool { return r.status != statusPassed }); i >= 0 {
			first = s.rows[i].label() + ": " + s.rows[i].failure()
		}
		table.Add(s.name, fmt.Sprintf("%d of %d", s.count(statusPassed), len(s.rows)), first)
	}
	return table
}

func resultsTable(suites []suite) sheet.Table {
	table := sheet.Table{Headings: []string{
		"program", "case", "n", "status", "outcome", "exit_code", "instructions", "time_ps", "messages", "bytes", "failure", "folder",
	}}
	for _, s := range suites {
		for _, r := range s.rows {
			counts := make([]string, 5)
			if r.outcome != "" {
				counts = strings.Fields(fmt.Sprint(r.exitCode, r.instructions, int64(r.time), r.messages, r.bytes))
			}
			table.Add(slices.Concat([]string{s.name, r.label(), fmt.Sprint(r.cores), string(r.status), string(r.outcome)}, counts, []string{r.failure(), r.folder})...)
		}
	}
	return table
}

// programsTable has a column for each case that several programs share.
func programsTable(suites []suite) sheet.Table {
	table := sheet.Table{Headings: []string{"program", "passed", "runs", "feedback"}}
	columns := map[*variant]int{}
	for _, s := range suites {
		for _, r := range s.rows {
			if columns[r.variant] == 0 && r.variant.program == "" {
				columns[r.variant], table.Headings = len(table.Headings), append(table.Headings, r.label())
			}
		}
	}
	for _, s := range suites {
		cells := make([]string, len(table.Headings))
		copy(cells, []string{s.name, fmt.Sprint(s.count(statusPassed)), fmt.Sprint(len(s.rows)), s.feedback})
		for _, r := range s.rows {
			if column := columns[r.variant]; column != 0 {
				cells[column] = string(r.status)
			}
		}
		table.Add(cells...)
	}
	return table
}
