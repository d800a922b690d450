package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// call runs one of Slurm's commands, and returns what it prints.
func call(ctx context.Context, stdin, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, name, args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	// A user's defaults for squeue could hide a job.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SQUEUE_") })
	output, err := command.Output()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not installed here: use --slurm on a cluster's login node", name)
	case err != nil:
		return "", fmt.Errorf("%s failed (%w): %s", name, err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}

// arrayLimit returns the most tasks that an array may have, or 0 if the site has no arrays.
func arrayLimit(ctx context.Context) (int, error) {
	config, err := call(ctx, "", "scontrol", "show", "config")
	return parseArrayLimit(config), err
}

// parseArrayLimit leaves half of the site's jobs to others.
func parseArrayLimit(config string) int {
	limit := defaultArrayLimit
	for i, bound := range []struct {
		name  string
		share int
	}{{"MaxArraySize", 1}, {"max_array_tasks", 1}, {"MaxJobCount", 2}} {
		if match := regexp.MustCompile(`(?i)\b` + bound.name + ` *= *(\d+)`).FindStringSubmatch(config); match != nil {
			if value, _ := strconv.Atoi(match[1]); i == 0 || value/bound.share < limit {
				limit = value / bound.share
			}
		}
	}
	return limit
}

// queuedJob returns the id of the job with a name, or nothing if it has ended. By default
// squeue lists the jobs that are pending, running, suspended or completing.
func queuedJob(ctx context.Context, name string) (id string, err error) {
	listing, err := call(ctx, "", "squeue", "--noheader", "--all", "--format=%F", "--name="+name)
	id, _, _ = strings.Cut(strings.TrimSpace(listing), "\n")
	return id, err
}

// checkOptions refuses what would take the job out of our hands.
func checkOptions(options []string) error {
	reserved := regexp.MustCompile(`^(--(array|job-name|chdir|wrap|wait|clusters|test-only)(=|$)|-[aJDWM])`)
	for _, option := range options {
		if reserved.MatchString(option) {
			return fmt.Errorf("coremesh cannot pass %s to sbatch, since it names, places and follows the job itself: leave it out", option)
		}
	}
	if len(options) > 0 && !strings.HasPrefix(options[0], "-") {
		return fmt.Errorf("%s is no option of sbatch: write one as --sbatch=--partition=short", options[0])
	}
	return nil
}
