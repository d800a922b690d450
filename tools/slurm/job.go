package slurm

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/coremesh/coremesh/tools/runs"
)

// TaskCommand is the hidden command of coremesh that calls RunTask.
const TaskCommand = "task"

// The files of a job.
const (
	// jobFolder lies in the output folder.
	jobFolder = "store/slurm"
	// nameFile is written before sbatch is called, so that no kill can leave a job unknown.
	nameFile      = "name"
	workFile      = "work"
	simulatorFile = "coremesh"

	script = "#!/bin/sh\nexec ./" + simulatorFile + " " + runs.WorkerCommand + " " + TaskCommand + "\n"
)

type job struct {
	folder, name string
	id           string // empty until Slurm has told it
}

// work is what the tasks of a job share. Task i makes every Tasks-th run from the i-th on,
// which spreads the long ones.
type work struct {
	Store runs.Store
	Specs []*runs.Spec
	Tasks int
}

func earlierJob(folder *runs.Folder) *job {
	path := filepath.Join(folder.Path, jobFolder)
	name, err := os.ReadFile(filepath.Join(path, nameFile))
	if err != nil {
		return nil
	}
	return &job{folder: path, name: string(name)}
}

func (c Cluster) submit(ctx context.Context, folder *runs.Folder, specs []*runs.Spec) (*job, error) {
	limit, err := arrayLimit(ctx)
	if err != nil {
		return nil, err
	}
	j := &job{folder: filepath.Join(folder.Path, jobFolder), name: "coremesh-" + strings.ToLower(rand.Text()[:12])}
	w := work{Store: folder.Store(), Specs: specs}
	w.Store.Scratch = j.folder
	if w.Tasks, err = c.tasks(ctx, folder, specs, limit); err != nil {
		return nil, err
	}
	if err := j.write(folder, w); err != nil {
		return nil, err
	}
	// Of two options for one thing, the later wins. Slurm reads % in the log's whole path.
	log := strings.ReplaceAll(j.folder, "%", "%%") + "/task-%j.log"
	options := slices.Concat([]string{"--output=" + log}, c.Options, []string{"--parsable", "--job-name=" + j.name, "--chdir=" + j.folder})
	if array := fmt.Sprintf("--array=0-%d", w.Tasks-1); limit > 0 && c.Throttle > 0 {
		options = append(options, fmt.Sprintf("%s%%%d", array, c.Throttle))
	} else if limit > 0 {
		options = append(options, array)
	}
	id, err := call(ctx, script, "sbatch", options...)
	if err != nil {
		return nil, fmt.Errorf("%w: check --sbatch, or make fewer than %d tasks with a larger --pack", err, w.Tasks)
	}
	j.id, _, _ = strings.Cut(strings.TrimSpace(id), ";")
	fmt.Fprintf(c.Notes, "coremesh: job %s has %s in %s\n", j.id, english.Plural(len(specs), "run", ""), english.Plural(w.Tasks, "task", ""))
	return j, nil
}

func (j *job) write(folder *runs.Folder, w work) error {
	simulator, err := folder.Simulator()
	if err != nil {
		return err
	}
	if err := folder.Copy(filepath.Join(j.folder, simulatorFile), simulator); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(w); err != nil {
		return err
	}
	if err := folder.WriteFile(filepath.Join(jobFolder, workFile), encoded.Bytes()); err != nil {
		return err
	}
	return folder.WriteFile(filepath.Join(jobFolder, nameFile), []byte(j.name))
}

func (j *job) remove(folder *runs.Folder) error { return folder.Unwritable(os.RemoveAll(j.folder)) }

// lastWords returns the end of a task's log.
func (j *job) lastWords() string {
	const shown = 400
	entries, _ := os.ReadDir(j.folder)
	for _, entry := range entries {
		if path := filepath.Join(j.folder, entry.Name()); filepath.Ext(path) == ".log" {
			if log, _ := os.ReadFile(path); len(log) > 0 {
				return fmt.Sprintf("\n%s ends:\n%s", path, strings.TrimSpace(string(log[max(len(log)-shown, 0):])))
			}
		}
	}
	return ""
}

// RunTask does one task's share, in the job's folder on a node.
func RunTask(ctx context.Context) error {
	file, err := os.Open(workFile)
	if err != nil {
		return err
	}
	defer file.Close()
	var w work
	if err := gob.NewDecoder(file).Decode(&w); err != nil {
		return err
	}
	task, _ := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID")) // unset where the site has no arrays
	var share []*runs.Spec
	for i := task % w.Tasks; i < len(w.Specs); i += w.Tasks {
		share = append(share, w.Specs[i])
	}
	granted, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_ON_NODE"))
	pool := runs.Pool{Store: w.Store, Simulator: os.Executable, Cores: min(max(granted, 1), runtime.GOMAXPROCS(0))}
	// Slurm starts a task again if its node fails.
	return pool.Run(ctx, w.Store.Missing(share), func(int) {})
}
