package command

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// keeper succeeds if it gets the secret, which it does not hold.
const keeper = "#include <stdlib.h>\n#include <string.h>\nint main(void) { return strlen(getenv(\"TOKEN\")) != 14; }\n"

const secret = "swordfish=4711"

func (d desk) holdsNowhere(text string) {
	d.t.Helper()
	fs.WalkDir(os.DirFS(d.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name() != "coremesh" && strings.Contains(d.read(name), text) {
			d.t.Errorf("%s holds %q", name, text)
		}
		return nil
	})
}

func TestTheHostsVariablesAreNotStored(t *testing.T) {
	skipIfShort(t)
	t.Setenv("TOKEN", secret)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	d := newDesk(t, map[string]string{"keeper.c": keeper, "batch.toml": "[[case]]\nprogram = 'keeper.c'\nenv = 'TOKEN'\n"})
	const sweep = "sweep --env TOKEN --trace t --out swept keeper.c"
	for _, line := range []string{
		"run --env TOKEN --env PLAIN=1 --stats old.json --trace t keeper.c", "report t -o page.html", "export --format paje -o paje t",
		sweep, "batch batch.toml --out batched",
	} {
		d.command(line).expect(0)
	}
	d.holdsNowhere(secret)
	mustContain(t, d.read("old.json"), `"TOKEN",`, `"PLAIN=1"`)
	d.command(sweep).expect(0, "1 reused")

	t.Setenv("TOKEN", strings.ToUpper(secret))
	d.command(sweep).expect(0, "1 run made")
	d.command("run --env TOKEN --env PLAIN=1 --stats new.json keeper.c").expect(0)
	mustContain(t, d.command("compare old.json new.json").expect(0).stdout.String(), "environment differs")

	// Without the user's key, nothing tells the two values apart, so no guess can be tried.
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	d.command("run --env TOKEN --env PLAIN=1 --stats other.json --trace other keeper.c").expect(0)
	d.sameResult("other.json", "old.json")
	d.has("other", d.read("t"))
	if digest := regexp.MustCompile(`"env_digest": "\w+:(\w+)"`).FindStringSubmatch(d.read("new.json")); digest == nil || strings.Contains(d.read("other.json"), digest[1]) {
		t.Errorf("the digest %q does not depend on the user", digest)
	}
	if text := d.command("compare new.json other.json").expect(0).stdout.String(); strings.Contains(text, "differs") {
		t.Error(text)
	}
	d.command(sweep).expect(0, "1 run made")
}

// The sbatch of this test runs the job at once, after it has changed the variable as a site's set-up may.
func TestSlurmsFilesHoldNoValueOfTheHost(t *testing.T) {
	skipIfShort(t)
	t.Setenv("TOKEN", secret)
	d := newDesk(t, map[string]string{"keeper.c": keeper})
	for name, script := range map[string]string{
		"scontrol": "", "squeue": "",
		"sbatch": `cp out/store/slurm/work kept && cd out/store/slurm && TOKEN=other sh >&2 && echo 1`,
	} {
		d.write("bin/"+name, "#!/bin/sh\n"+script+"\n")
		os.Chmod(d.path+"/bin/"+name, 0o777)
	}
	t.Setenv("PATH", d.path+"/bin:"+os.Getenv("PATH"))
	d.command("sweep --slurm --env TOKEN --out out keeper.c").expect(0)
	mustContain(t, d.read("kept"), "TOKEN")
	d.holdsNowhere(secret)

	d.write("bin/sbatch", "#!/bin/sh\ncd bare/store/slurm && env -i "+asCommand+"=1 /bin/sh >&2 && echo 1\n")
	mustContain(t, d.command("sweep --slurm --env TOKEN --out bare keeper.c").expect(1).stdout.String(), "--export=ALL")
}
