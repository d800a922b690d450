package mpi_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// withPlaces replaces each {mark} with the place of the line that ends in "// mark".
func withPlaces(t *testing.T, text string) string {
	t.Helper()
	source, err := os.ReadFile("testdata/mistakes.c")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(source), "\n")
	return regexp.MustCompile(`\{.*?\}`).ReplaceAllStringFunc(text, func(mark string) string {
		line := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "// "+strings.Trim(mark, "{}")) })
		return fmt.Sprint("mistakes.c:", line+1)
	})
}

// says reports whether a text has the parts of a pattern, which "…" separates, in order.
func says(text, pattern string) bool {
	for part := range strings.SplitSeq(pattern, "…") {
		var found bool
		_, text, found = strings.Cut(text, part)
		if !found {
			return false
		}
	}
	return true
}

func TestEachMistakeIsExplained(t *testing.T) {
	elf, pairs := build(t, "mistakes.c"), chips()[:1]
	if !testing.Short() {
		pairs = append(chips()[:len(allISAs())], []string{"rv64", "or1k"})
	}
	for exitCode, mistakes := range map[int]map[string]string{
		121: {
			"lone write":       "rank 0 waits in MPI_File_write_all in …{lone}…rank 1 waits in MPI_File_close",
			"circle":           "rank 0 waits in MPI_Recv(source 1, tag 41) in …{circle}\n  rank 1 waits in MPI_Recv(source 0, tag 41)",
			"finished":         "rank 0 waits in MPI_Recv(source 1, tag 41) in …{finished}, but rank 1 has reached MPI_Finalize…rank 1 waits in MPI_Finalize in main at {finalize}, but rank 0 has not called it",
			"exited":           "rank 0 waits in MPI_Recv…but rank 1 has finished",
			"anyone":           "MPI_Probe(source MPI_ANY_SOURCE, tag MPI_ANY_TAG)…all other ranks have finished",
			"tags":             "MPI_Recv(source 0, tag 8)…rank 0's MPI_Send in …{tag-sent} sent tag 7",
			"synchronous tags": "MPI_Ssend(destination 1, tag 7)…rank 1 expects tag 8",
			"communicators":    "MPI_Recv(source world rank 0, tag 7)…sent on another communicator",
			"large":            "MPI_Send(destination 1, tag 0) in …{head-on}, but its 400000 bytes are more than an inbox holds",
			"flood":            "rank 0 waits in MPI_Send…the inbox of rank 1 is full",
			"allreduce":        "rank 0 waits in MPI_Allreduce…rank 1 has not called it…rank 1 waits in MPI_Recv",
			"subgroup":         "rank 1 waits in MPI_Bcast…1 of the communicator's 2 ranks did not call it",
			"wait":             "rank 0 waits for MPI_Irecv(source 1, tag 3) from …{irecv} and 1 more, in MPI_Waitany in …{waitany}",
			"test":             "rank 0 waits for MPI_Irecv(source 1, tag 3)…in MPI_Test in …{test}\n  rank 1 waits for MPI_Irecv(source 0, tag 3)",
			"unstarted":        "rank 0 waits for MPI_Barrier_init from …{init}, in MPI_Wait…rank 1 has reached MPI_Finalize",
			"iprobe":           "rank 1 waits in MPI_Iprobe(source 0, tag 5)",
			"lock":             "rank 0 waits in MPI_Win_lock…rank 1 holds the lock",
		},
		122: {
			"spawn":          "failed in MPI_Comm_spawn in …{spawn}: MPI_ERR_SPAWN: coremesh's MPI leaves out process spawning",
			"spawn several":  "MPI_Comm_spawn_multiple…leaves out process spawning",
			"accept":         "MPI_Comm_accept…leaves out ports",
			"connect":        "MPI_Comm_connect…leaves out ports",
			"join":           "MPI_Comm_join…leaves out ports",
			"open port":      "MPI_Open_port…leaves out ports",
			"close port":     "MPI_Close_port…leaves out ports",
			"publish":        "MPI_Publish_name…leaves out ports",
			"unpublish":      "MPI_Unpublish_name…leaves out ports",
			"lookup":         "MPI_Lookup_name…leaves out ports",
			"representation": "MPI_Register_datarep…leaves out a program's own data representations",
			"absent file":    "rank 0 failed in MPI_File_open in …{absent}: MPI_ERR_NO_SUCH_FILE: cannot open absent: No such file",
			"rank":           "rank 1 failed in MPI_Send in …{rank}: MPI_ERR_RANK: the destination is 2, but the communicator has ranks 0 to 1",
			"count":          "MPI_Recv…MPI_ERR_COUNT…-2",
			"tag":            "MPI_Send…MPI_ERR_TAG",
			"swapped":        "MPI_ERR_COMM…no such handle",
			"null":           "MPI_Barrier…the communicator is MPI_COMM_NULL",
			"buffer":         "MPI_ERR_BUFFER…NULL",
			"outside":        "gave MPI_Send a DMA buffer of 4 bytes at 0xb0000000, which is outside RAM…{outside}",
			"constant":       "rank 0 gave MPI_Sendrecv…read-only",
			"request":        "MPI_Wait…MPI_ERR_REQUEST",
			"unattached":     "MPI_Bsend…MPI_Buffer_attach",
			"uncommitted":    "MPI_ERR_TYPE…MPI_Type_commit",
			"freed":          "the communicator has been freed",
			"freed request":  "MPI_Request_free…the request has been freed",
			"errors abort":   "MPI_Bcast…MPI_ERR_COUNT",
			"twice":          "MPI_Init…initialized already",
			"early":          "MPI_Comm_rank in main at {early}…before MPI_Init",
			"late":           "MPI_Barrier…after MPI_Finalize",
			"late send":      "MPI_Send…after MPI_Finalize",
			"truncated":      "rank 1 failed in MPI_Recv in …{pass-receive}: MPI_ERR_TRUNCATE…16 bytes…40 bytes from rank 0's MPI_Send in …{pass-send}",
			"types":          "{pass-receive}: MPI_ERR_TYPE: it expects MPI_FLOAT, but got MPI_INT…{pass-send}",
			"widths":         "expects MPI_DOUBLE, but got MPI_FLOAT",
			"fields":         "MPI_ERR_TYPE…mixed",
			"kind":           "called MPI_Reduce in …{reduce}…called MPI_Bcast in …{bcast}",
			"root":           "with root …must match…with root ",
			"operation":      "rank 1 called MPI_Allreduce with MPI_MAX",
			"size":           "rank 1 called MPI_Bcast with 6 of MPI_INT",
			"element":        "rank 1 called MPI_Bcast with 5 of MPI_FLOAT",
			"total":          "MPI_Gather…sends itself 1 of MPI_INT, but expects 2",
			"long share":     "MPI_Gatherv…MPI_ERR_TRUNCATE…room for 8 bytes…got 12 bytes from rank 1's MPI_Gatherv",
			"same sum":       "MPI_Allreduce…MPI_ERR_BUFFER…MPI_IN_PLACE as the send buffer",
			"same scatter":   "rank 0 failed in MPI_Scatter…MPI_IN_PLACE as the receive buffer",
			"same block":     "MPI_Allgather…MPI_IN_PLACE as the send buffer",
			"same blocks":    "MPI_Alltoall…MPI_IN_PLACE as the send buffer",
			"epoch":          "{put}: MPI_ERR_RMA_SYNC",
			"range":          "rank 0 used MPI_Put on 8 bytes at offset 36 of rank 1's window, which has 40 bytes…{put}",
		},
		7: {"abort": "rank 1 called MPI_Abort with code 7 in …{abort}"},
		3: {"exit": "rank 1 exited early with code 3"},
		0: {
			"sign":            "{pass-receive}: it expects MPI_UNSIGNED, but got MPI_INT",
			"same exchange":   "{same}: it sends from and receives into the same buffer: use MPI_Sendrecv_replace",
			"short share":     "MPI_Scatterv…expects 9 of MPI_INT from a rank that sends less",
			"unreceived":      "{unreceived}: its message to rank 0 with tag 6 was never received",
			"unfinished":      "MPI_Irecv in main at {unfinished}: its request was still active",
			"alone":           "rank 0's MPI_Bcast in main at {alone}: only 1 of the communicator's 2 ranks called it",
			"one unfinalized": "rank 1 exited without calling MPI_Finalize",
			"unfinalized":     "exited without calling MPI_Finalize",
		},
	} {
		for mistake, want := range mistakes {
			for _, isas := range pairs {
				o := run(t, "", 2, []string{mistake}, mix(t, "mistakes.c", isas...))
				if o.ExitCode != exitCode || !says(o.diagnosis(), withPlaces(t, want)) {
					t.Errorf("%s on %v: got exit %d and\n%s\nwant exit %d and\n%s", mistake, isas, o.ExitCode, o.diagnosis(), exitCode, withPlaces(t, want))
				}
			}
		}
	}

	t.Run("a line warns once, whatever its copies and ranks", func(t *testing.T) {
		if o := run(t, elf, 2, []string{"unrolled"}); len(o.Warnings) != 1 {
			t.Errorf("the warnings are %q", o.Warnings)
		}
	})
	t.Run("types that differ only in shape are no mistake", func(t *testing.T) {
		run(t, elf, 2, []string{"none"}).clean(t)
	})
	t.Run("nor is one address for buffers that are apart, empty or unused", func(t *testing.T) {
		run(t, elf, 2, []string{"one address"}).clean(t)
	})
	t.Run("nor is a logical operation on floating types", func(t *testing.T) {
		run(t, elf, 2, []string{"logical floats"}).clean(t)
	})
	t.Run("unbuffered sends expose a program that works by luck", func(t *testing.T) {
		run(t, elf, 3, []string{"lucky"}).clean(t)
		if o := run(t, elf, 3, []string{"lucky"}, unbuffered); o.ExitCode != 121 || !says(o.Report, withPlaces(t, "{head-on}…unbuffered")) {
			t.Errorf("exit %d: %s", o.ExitCode, o.Report)
		}
	})
	t.Run("1024 ranks fit on a screen", func(t *testing.T) {
		report := run(t, elf, 1024, []string{"barrier"}).Report
		if strings.Count(report, "\n") > 6 || !says(report, withPlaces(t, "{barrier}, but rank 2 has reached MPI_Finalize without calling it…3-1023")) {
			t.Error(report)
		}
	})
}
