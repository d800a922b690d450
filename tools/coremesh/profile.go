package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pkg/profile"
	"golang.org/x/sys/unix"
)

func profileKinds() map[string]func(*profile.Profile) {
	return map[string]func(*profile.Profile){
		"cpu": profile.CPUProfile, "mem": profile.MemProfile, "allocs": profile.MemProfileAllocs,
		"block": profile.BlockProfile, "mutex": profile.MutexProfile, "trace": profile.TraceProfile,
	}
}

func profileKindNames() string {
	return strings.Join(slices.Sorted(maps.Keys(profileKinds())), ", ")
}

// startProfile profiles the simulator until stop is called, unless kind is empty.
func startProfile(kind string) (stop func(), err error) {
	if kind == "" {
		return func() {}, nil
	}
	mode := profileKinds()[kind]
	if mode == nil {
		return nil, fmt.Errorf("unknown profile %q: give --host-profile one of %s", kind, profileKindNames())
	}
	if err := unix.Access(".", unix.W_OK); err != nil {
		return nil, fmt.Errorf("cannot write a profile here (%w): run in a writable folder", err)
	}
	return profile.Start(mode, profile.ProfilePath("."), profile.NoShutdownHook).Stop, nil
}
