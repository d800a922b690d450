package cc

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

func cacheFolder() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", unusableCache(err)
	}
	return filepath.Join(base, "coremesh"), nil
}

func unusableCache(cause error) error {
	return fmt.Errorf("no usable cache folder (%w): set XDG_CACHE_HOME to a folder that you can write", cause)
}

// digest names a list of texts.
func digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// stamps identifies installed files that are too large to read on every run.
func stamps(paths ...string) ([]string, error) {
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

// buildOnce makes a file of the cache, unless it is there. Of all who ask at once, one calls
// build, which leaves a file of the same name in an empty workshop; the others wait.
func buildOnce(product string, build func(workshop string) error) error {
	if exists(product) {
		return nil
	}
	lock, err := lockFolder(filepath.Dir(product))
	if err != nil {
		return err
	}
	defer lock.Close()
	if exists(product) {
		return nil
	}
	workshop := filepath.Join(filepath.Dir(product), "objects")
	if err := errors.Join(os.RemoveAll(workshop), os.Mkdir(workshop, 0o777)); err != nil {
		return unusableCache(err)
	}
	defer os.RemoveAll(workshop)
	if err := build(workshop); err != nil {
		return err
	}
	return os.Rename(filepath.Join(workshop, filepath.Base(product)), product)
}

// lockFolder makes a folder of the cache and waits until nobody else works in it.
// Closing the result, or the end of the process, frees it.
func lockFolder(path string) (*os.File, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, unusableCache(err)
	}
	lock, err := os.OpenFile(filepath.Join(path, "lock"), os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, unusableCache(err)
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		lock.Close()
		return nil, unusableCache(err)
	}
	return lock, nil
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
