package runs

import (
	"fmt"
	"os"
	"strings"

	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/tools/internal/hostenv"
)

// carrier names the variable in which a private one reaches a worker. Under its own name,
// a shell or Slurm could change it on the way.
func (s *Spec) carrier(index int) string {
	return "COREMESH_ENV_" + digest(fmt.Append(nil, s.EnvDigest, " ", index))
}

// exportEnv gives a spec a job's environment, and hands the private variables down to the
// processes that this one starts.
func (s *Spec) exportEnv(job platform.Job, key func() hostenv.Key) error {
	s.Env, s.EnvDigest = job.StoredEnv(), hostenv.Digest(job, key)
	for i, stored := range s.Env {
		if stored == job.Env[i] {
			continue
		}
		if err := os.Setenv(s.carrier(i), job.Env[i]); err != nil {
			return err
		}
	}
	return nil
}

// importEnv gives a worker's job the environment that was planned.
func (s *Spec) importEnv(job *platform.Job) error {
	for i, stored := range s.Env {
		variable := stored
		if stored != "" && !strings.Contains(stored, "=") {
			variable, job.Private = os.Getenv(s.carrier(i)), append(job.Private, stored)
			if variable == "" {
				return fmt.Errorf("the value of --env %s has not reached this host: let sbatch export the environment, as with --sbatch=--export=ALL", stored)
			}
		}
		job.Env = append(job.Env, variable)
	}
	return nil
}
