// Package cache keeps what the compiler driver has built, in the user's cache folder. An entry is a
// file or a folder on its second level, named by a digest of all that went into it. Any number of
// processes may share the cache, and none trusts an entry that is unfinished or damaged.
package cache

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// Folder returns the root of the cache, which need not exist yet.
func Folder() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", unusableCache(err)
	}
	return filepath.Join(base, "coremesh"), nil
}

func unusableCache(cause error) error {
	return fmt.Errorf("no usable cache folder (%w): set XDG_CACHE_HOME to a folder that you can write", cause)
}

// Digest names a list of texts.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Stamps identifies installed files that are too large to read on every run.
func Stamps(paths ...string) ([]string, error) {
	var found []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		found = append(found, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
	}
	return found, nil
}

// BuildOnce makes a file of the cache, unless its folder is intact. All who ask at once call announce.
// One then calls build, which leaves a file of the same name in an empty workshop, and may add
// others to the folder; the rest wait.
func BuildOnce(product string, announce func(), build func(workshop string) error) error {
	folder := filepath.Dir(product)
	if Use(folder) && isIntact(folder) {
		return nil
	}
	announce()
	lock, err := lockFolder(folder)
	if err != nil {
		return err
	}
	defer lock.Close()
	if isIntact(folder) {
		return nil
	}
	if err := removeResults(folder); err != nil {
		return unusableCache(err)
	}
	// The compilers of a build that was killed may still write to its workshop, so that
	// is never used again, and may not go away at the first try.
	workshops := filepath.Join(folder, workshopsFolder)
	_ = os.RemoveAll(workshops)
	defer os.RemoveAll(workshops)
	workshop := filepath.Join(workshops, rand.Text())
	if err := os.MkdirAll(workshop, 0o777); err != nil {
		return unusableCache(err)
	}
	if err := build(workshop); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(workshop, filepath.Base(product)), product); err != nil {
		return err
	}
	return seal(folder)
}

// removeResults removes what a damaged or interrupted build has left in its folder.
func removeResults(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != lockFile && entry.Name() != workshopsFolder {
			err = cmp.Or(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

// makeFolder makes a folder of the cache, also where a file has taken its place.
func makeFolder(path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		_ = unix.Unlink(path) // spares a folder that another process has made meanwhile
	}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return unusableCache(err)
	}
	return nil
}

// lockFolder makes a folder of the cache and waits until nobody else works in it.
// Closing the result, or the end of the process, frees it.
func lockFolder(path string) (*os.File, error) {
	if err := makeFolder(path); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(filepath.Join(path, lockFile), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, unusableCache(err)
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		lock.Close()
		return nil, unusableCache(err)
	}
	return lock, nil
}

// Publish puts a file into the cache so that nobody sees a part of it.
func Publish(path string, content []byte, mode os.FileMode) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.RemoveAll(path) // if it stays, the write says so
	}
	return renameio.WriteFile(path, content, mode)
}
