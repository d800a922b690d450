package platform

import (
	"slices"
	"strings"
)

// StoredEnv returns the guests' environment as files may hold it: NAME=VALUE, or a private variable's NAME alone.
func (j Job) StoredEnv() []string { return j.stored(j.Env) }

func (j Job) stored(env []string) []string {
	stored := slices.Clone(env)
	for i, variable := range stored {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(j.Private, name) {
			stored[i] = name
		}
	}
	return stored
}
