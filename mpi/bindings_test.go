package mpi_test

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/mpi/bindings"
)

func TestProfilingLayerSeesOnlyTheProgramsCalls(t *testing.T) {
	isas := allISAs()
	got := run(t, "", len(isas), nil, mix(t, "profiled.c", isas...)).clean(t).output
	if want := "1 1, 4 0 5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryCallHasAProfilingName(t *testing.T) {
	declared := bindings.ForC()["include/mpi_profiling.h"]
	headers, _ := fs.Glob(mpi.Guest(), "include/*.h")
	call := regexp.MustCompile(`(?m)^(?:int|double|MPI_Aint) (MPI_[A-Z][a-z_]\w*)\(`)
	for _, header := range headers {
		text, _ := fs.ReadFile(mpi.Guest(), header)
		for _, match := range call.FindAllStringSubmatch(string(text), -1) {
			if !strings.Contains(declared, " P"+match[1]+";") {
				t.Errorf("the table of calls lacks %s", match[1])
			}
		}
	}
}

func buildFortran(t *testing.T, name string, flags ...string) (elf string) {
	t.Helper()
	folder := t.TempDir()
	return compile(t, "rv64", filepath.Join(folder, "program"), append([]string{filepath.Join("testdata", "fortran", name), "-O2", "-J", folder}, flags...)...)
}

func TestFortranBindings(t *testing.T) {
	const legacy = "row 11 12 13 -1  2  1  7\nbest 2.5 1.0 -5\n[MPI_REAL    ]   8 -42 T\n"
	for _, test := range []struct{ source, flag, want string }{
		{"legacy.f", "-ffixed-line-length-72", legacy},
		{"legacy.f", "-ffixed-line-length-none", legacy},
		{"modules.f90", "-std=f2018", "turn  0  5  0  3  0  1\nturn  0 10  0  6  0  2\nodd 4 8 0 2 3 T\n[text  ] T\n" +
			"[tex   ] 4\ncube 2 2 2 5 2 5 5 2 5 60 bbbaaabbb\nprofiled\nids   3  20 200   4 4.5\nall   1   0 200\ngot 0 8 0 9 T\n"},
	} {
		if got := run(t, buildFortran(t, test.source, test.flag), 2, nil).clean(t).output; got != test.want {
			t.Errorf("%s with %s printed:\n%swant:\n%s", test.source, test.flag, got, test.want)
		}
	}
}

func TestDeadlockNamesFortranLines(t *testing.T) {
	report := run(t, buildFortran(t, "stuck.f90"), 2, nil).diagnosis()
	for _, want := range []string{"MPI_Recv(source 1, tag 6) in stuck at stuck.f90:19", "halo::exchange at stuck.f90:7, in MPI_Wait in halo::exchange at stuck.f90:8"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}
