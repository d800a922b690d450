package cc

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

func rewrite(change func([]byte) []byte) func(string) error {
	return func(path string) error {
		content, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, change(content), 0o666))
	}
}

// damages are the ways to spoil a file.
func damages() map[string]func(path string) error {
	return map[string]func(string) error{
		"truncated": rewrite(func(b []byte) []byte { return b[:len(b)/2] }),
		"emptied":   rewrite(func([]byte) []byte { return nil }),
		"altered":   rewrite(func(b []byte) []byte { b[len(b)/2] ^= 1; return b }),
		"deleted":   os.Remove,
		"a folder":  func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o777)) },
	}
}

func TestADamagedLibraryIsRebuilt(t *testing.T) {
	for name, damage := range damages() {
		for _, victim := range []string{"product", "include/header", "checksum"} {
			folder, builds := t.TempDir(), 0
			product, header := filepath.Join(folder, "product"), filepath.Join(folder, "include/header")
			build := func() error {
				return cache.BuildOnce(product, func() {}, func(workshop string) error {
					builds++
					return errors.Join(writeFile(filepath.Join(workshop, "product"), []byte("code")), writeFile(header, []byte("text")))
				})
			}
			err := errors.Join(build(), damage(filepath.Join(folder, victim)), build(), build())
			if err != nil || builds != 2 || !cache.Holds(product, []byte("code")) || !cache.Holds(header, []byte("text")) {
				t.Errorf("%s %s: %d builds, %v", victim, name, builds, err)
			}
		}
	}
}

func TestADamagedProgramIsRebuilt(t *testing.T) {
	toolchain, err := New("rv32")
	if err != nil {
		t.Fatal(err)
	}
	toolchain.cache = t.TempDir() // the runtime stays where it is
	build := func() []byte {
		path, err := toolchain.BuildSource("main.c", []byte("void _start(void) {}"))
		image, readErr := os.ReadFile(path)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		return image
	}
	want := build()
	for name, damage := range damages() {
		for _, pattern := range []string{"programs/*/*", "receipts/*", "sources/*/*"} {
			victims, _ := filepath.Glob(filepath.Join(toolchain.cache, pattern))
			if len(victims) != 1 {
				t.Fatalf("%s matches %v", pattern, victims)
			}
			before, err := os.ReadFile(victims[0])
			if err := errors.Join(err, damage(victims[0])); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(build(), want) || !cache.Holds(victims[0], before) {
				t.Errorf("%s %s was not rebuilt", pattern, name)
			}
		}
	}
}
