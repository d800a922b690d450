package cc_test

import "testing"

// These need a simulated core, for its exact counts and its limited memory.
func TestRuntimeOnASimulatedCore(t *testing.T) {
	for name, test := range map[string]struct{ body, want string }{
		"a region's two markers are two instructions": {`
			const char *name = "region";
			__asm__ volatile("" : "+r"(name));
			uint64_t first = coremesh_instructions(), second = coremesh_instructions();
			coremesh_region_begin(name);
			coremesh_region_end(name);
			uint64_t third = coremesh_instructions();
			printf("%d", (int)((third - second) - (second - first)));`, "2"},
		"calloc leaves fresh memory alone": {`
			uint64_t before = coremesh_instructions();
			char *volatile memory = calloc(100, 1 << 20);
			printf("%d %d", coremesh_instructions() - before < 1000, memory[12345]);`, "1 0"},
		"a full heap refuses, still sorts, and recovers": {`
			static int keys[1000];
			int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }
			char *volatile large = malloc(200 << 20), *volatile last;
			for (size_t size = 100 << 20; size > 0; size /= 2)
				while ((last = malloc(size))) {}
			for (int i = 0; i < 1000; i++)
				keys[i] = i * 7 % 1000;
			qsort(keys, 1000, sizeof *keys, compare);
			free(large);
			printf("%d %d %d", keys[1], keys[999], malloc(200 << 20) == large);`, "1 999 1"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := simulate(t, buildMain(t, test.body)); got != (outcome{stdout: test.want}) {
				t.Errorf("got %+v, want %q", got, test.want)
			}
		})
	}
}
