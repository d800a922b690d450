package command

import (
	"encoding/csv"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// desk is a user's working directory.
type desk struct {
	t    *testing.T
	path string
}

// probeSource is compiled once for all tests, since it stays in one place.
func probeSource(t *testing.T) string {
	path, err := filepath.Abs("testdata/sweep/probe.c")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func newDesk(t *testing.T, files map[string]string) desk {
	d := desk{t, t.TempDir()}
	for name, text := range files {
		d.write(name, text)
	}
	return d
}

// command splits line at spaces, and takes the other arguments as they are. PROBE stands for that program.
func (d desk) command(line string, args ...string) *process {
	words := strings.Fields(line)
	for i, word := range words {
		if word == "PROBE" {
			words[i] = probeSource(d.t)
		}
	}
	p := newProcess(d.t, append(words, args...)...)
	p.Dir = d.path
	return p
}

func (d desk) write(name, text string) {
	d.t.Helper()
	path := filepath.Join(d.path, name)
	os.MkdirAll(filepath.Dir(path), 0o777)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) read(name string) string {
	d.t.Helper()
	text, err := os.ReadFile(filepath.Join(d.path, name))
	if err != nil {
		d.t.Fatal(err)
	}
	return string(text)
}

func (d desk) has(name, want string) {
	d.t.Helper()
	if got := d.read(name); got != want {
		d.t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func (d desk) glob(pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(d.path), pattern)
	return matches
}

type csvRow map[string]string

func (r csvRow) number(name string) float64 {
	number, err := strconv.ParseFloat(r[name], 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

func (d desk) rows(name string) (rows []csvRow) {
	d.t.Helper()
	records, err := csv.NewReader(strings.NewReader(d.read(name))).ReadAll()
	if err != nil {
		d.t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := csvRow{}
		for i, heading := range records[0] {
			row[heading] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// column joins a column's cells with spaces.
func (d desk) column(name, heading string) string {
	d.t.Helper()
	var cells []string
	for _, row := range d.rows(name) {
		cells = append(cells, row[heading])
	}
	return strings.Join(cells, " ")
}

// sameRuns checks that two folders have the same table, results and output.
func (d desk) sameRuns(got, want string) {
	d.t.Helper()
	d.has(got+"/results.csv", d.read(want+"/results.csv"))
	for _, row := range d.rows(want + "/results.csv") {
		if row["outcome"] != "" {
			d.has(got+"/"+row["folder"]+"/stdout.txt", d.read(want+"/"+row["folder"]+"/stdout.txt"))
			d.sameResult(got+"/"+row["folder"]+"/result.json", want+"/"+row["folder"]+"/result.json")
		}
	}
}

func (d desk) sameResult(got, want string) {
	d.t.Helper()
	if a, b := readResult(d.t, filepath.Join(d.path, got)), readResult(d.t, filepath.Join(d.path, want)); !maps.Equal(a, b) {
		d.t.Errorf("%s is\n%v\nand %s is\n%v", got, a, want, b)
	}
}

// stored returns the results in a folder's store. Their host's part shows if one is made again.
func (d desk) stored(folder string) map[string]string {
	results := map[string]string{}
	for _, name := range d.glob(folder + "/store/*/result.json") {
		results[name] = d.read(name)
	}
	return results
}

func (d desk) keeps(before map[string]string) {
	d.t.Helper()
	for name, text := range before {
		if d.read(name) != text {
			d.t.Errorf("%s was made again", name)
		}
	}
}

func (d desk) symlink(target, name string) {
	d.t.Helper()
	if err := os.Symlink(target, filepath.Join(d.path, name)); err != nil {
		d.t.Fatal(err)
	}
}

func (d desk) open(name string, flag int) *os.File {
	d.t.Helper()
	file, err := os.OpenFile(filepath.Join(d.path, name), flag, 0o666)
	if err != nil {
		d.t.Fatal(err)
	}
	d.t.Cleanup(func() { file.Close() })
	return file
}
