package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coremesh/coremesh/platform"
)

const repository = "../.."

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(repository + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, repository+"/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// wording leaves out the figures and the layout, which move with the compiler.
func wording(text string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`[\d.,]*\d([mun]s|[mun]J)?`).ReplaceAllString(text, "#")), " ")
}

func TestTheTutorialDoesWhatItSays(t *testing.T) {
	if testing.Short() {
		t.Skip("it only starts processes")
	}
	self, folder, programs := newProcess(t), t.TempDir(), t.TempDir()
	if err := os.Symlink(self.Path, filepath.Join(programs, "coremesh")); err != nil {
		t.Fatal(err)
	}
	var output []byte
	var err error
	checked := 0
	tutorial := manual(t)[repository+"/docs/tutorial.md"]
	sources := regexp.MustCompile("Save this as `(.*?)`").FindAllStringSubmatch(tutorial, -1)
	for _, block := range fence.FindAllStringSubmatch(tutorial, -1) {
		switch language, text := block[1], block[2]; language {
		case "c":
			output, err = nil, os.WriteFile(filepath.Join(folder, sources[0][1]), []byte(text), 0o666)
			sources = sources[1:]
		case "sh":
			shell := exec.Command("sh", "-ec", text)
			shell.Dir, shell.Env = folder, append(self.Env, "PATH="+programs+":"+os.Getenv("PATH"))
			output, err = shell.CombinedOutput()
		default:
			checked++
			if !strings.Contains(wording(string(output)), wording(text)) {
				t.Errorf("the tutorial shows\n%s\nbut the output is\n%s", text, output)
			}
		}
		if err != nil {
			t.Fatalf("%s: %v\n%s", block[2], err, output)
		}
	}
	if checked == 0 {
		t.Error("the tutorial shows no output")
	}
}

func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	invocation := regexp.MustCompile(`(?m)^(?:build/)?coremesh ([^#|<>\n\\]*)`)
	seen := 0
	for path, page := range manual(t) {
		for _, block := range fence.FindAllStringSubmatch(page, -1) {
			for _, line := range invocation.FindAllStringSubmatch(block[2], -1) {
				seen++
				root := newRootCommand(platform.Extensions{})
				root.InitDefaultCompletionCmd()
				command, args, err := root.Find(acceptMpirunSpelling(root, strings.Fields(line[1])))
				if err == nil {
					err = command.ParseFlags(args)
				}
				if err != nil {
					t.Errorf("%s: %s: %v", path, line[0], err)
				} else if out := command.Flags().Lookup("out"); out != nil && !out.Changed {
					t.Errorf("%s: %s lacks --out", path, line[0])
				}
			}
		}
	}
	if seen == 0 {
		t.Error("the manual has no commands")
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	unlinkable := regexp.MustCompile(`[^\w -]`)
	pages := manual(t)
	for path, page := range pages {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(pages[repository+"/README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
			target, anchors := path, map[string]bool{"": true}
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			for _, title := range heading.FindAllStringSubmatch(pages[target], -1) {
				anchors[strings.ReplaceAll(unlinkable.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
			}
			if _, err := os.Stat(target); err != nil || !anchors[match[2]] {
				t.Errorf("%s: the link %s leads nowhere", path, match[0])
			}
		}
	}
}
