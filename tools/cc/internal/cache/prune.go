package cache

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// pruneEvery spares most builds the walk through the cache.
const pruneEvery = 10 * time.Minute

const trashFolder = "trash"

// A bound is a size beyond which entries go, unless they were used within its grace. An entry's
// modification time tells when that was. The grace keeps what a build or a run may be about to read.
type bound struct {
	size  int64
	grace time.Duration
}

// Use notes that an entry is needed, and reports whether it is there.
func Use(entry string) bool {
	now := time.Now()
	return os.Chtimes(entry, now, now) == nil || isThere(entry) // the cache may be read-only
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isRecent reports whether a file has changed within a period.
func isRecent(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < period
}

// Prune removes the entries that were used longest ago, if the cache has grown too large. What it
// cannot remove harms no build, and waits for the next time.
func Prune(root string) {
	prune(root, bound{1 << 30, 6 * time.Hour}, bound{8 << 30, pruneEvery})
}

func prune(root string, bounds ...bound) {
	stamp, trash := filepath.Join(root, "pruned"), filepath.Join(root, trashFolder)
	if isRecent(stamp, pruneEvery) || os.WriteFile(stamp, nil, 0o666) != nil || os.MkdirAll(trash, 0o777) != nil {
		return
	}
	defer os.RemoveAll(trash)
	var size int64
	for _, e := range entriesByUse(root) {
		size += e.size
		if slices.ContainsFunc(bounds, func(b bound) bool { return size > b.size && !isRecent(e.path, b.grace) }) {
			_ = os.Rename(e.path, filepath.Join(trash, rand.Text())) // nobody sees half an entry
		}
	}
}

type entry struct {
	path string
	used time.Time
	size int64
}

// entriesByUse returns the entries of the cache, the last one used first.
func entriesByUse(root string) (entries []entry) {
	names, _ := fs.Glob(os.DirFS(root), "*/*") // the pattern is well formed
	for _, name := range names {
		path := filepath.Join(root, name)
		if info, err := os.Lstat(path); err == nil && filepath.Dir(name) != trashFolder {
			entries = append(entries, entry{path, info.ModTime(), diskSpace(path)})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.used.Compare(a.used) })
	return entries
}

// diskSpace estimates the bytes that a file or a folder takes.
func diskSpace(path string) (size int64) {
	const block = 4096
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += (info.Size() + block - 1) / block * block
		}
		return nil
	})
	return size
}
