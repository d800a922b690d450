// Package hostenv tells whether two runs took the same values from the host's environment, without
// giving those away. Whoever has a plain or a salted digest can try guesses, so this one needs a key
// that stays with the user.
package hostenv

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/coremesh/coremesh/platform"
)

// keyFile lies in the user's folder of settings. CI servers hand caches on to others.
const keyFile = "coremesh/env.key"

// Key is a user's secret.
type Key []byte

// LoadKey makes one at first use. One that cannot be saved is as safe, and matches no other.
func LoadKey() Key {
	fresh := Key(rand.Text())
	folder, err := os.UserConfigDir()
	if err != nil {
		return fresh
	}
	path := filepath.Join(folder, keyFile)
	if saved, _ := os.ReadFile(path); len(saved) >= len(fresh) {
		return saved
	}
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = renameio.WriteFile(path, fresh, 0o600)
	}
	return fresh
}

func (k Key) sum(text string) []byte {
	hash := hmac.New(sha256.New, k)
	hash.Write([]byte(text))
	return hash.Sum(nil)[:16]
}

// Digest names the key and a job's variables. If none is private, it is empty and needs no key.
func Digest(job platform.Job, key func() Key) string {
	if len(job.Private) == 0 {
		return ""
	}
	variables := slices.Clone(job.Env)
	for _, start := range job.Starts {
		variables = append(variables, start.Env...)
	}
	k := key()
	return fmt.Sprintf("%x:%x", k.sum(""), k.sum(fmt.Sprintf("%q", variables)))
}

// Differ reports whether two digests are known to be of other values. That takes one key.
func Differ(a, b string) bool {
	keyA, _, _ := strings.Cut(a, ":")
	keyB, _, _ := strings.Cut(b, ":")
	return keyA == keyB && a != b
}
