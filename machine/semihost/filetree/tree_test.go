package filetree

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func newTree(t *testing.T) *Tree {
	path, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root, err := os.OpenRoot(path)
	must(t, err)
	t.Cleanup(func() { root.Close() })
	return New(root, path, nil, 1, func() bool { return false })
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// create leaves the file open until the test ends.
func create(t *testing.T, tree *Tree, name string) *Inode {
	t.Helper()
	node, err := tree.Open(name, OpenRequest{Access: MayRead | MayWrite, Create: true, Permissions: 0o644})
	must(t, err)
	node.Retain()
	t.Cleanup(func() { node.Release() })
	return node
}

func TestANameLeadsWhereItsFoldersNowDo(t *testing.T) {
	tree := newTree(t)
	must(t, tree.MakeFolder("a", 0o755), tree.MakeFolder("b", 0o755), tree.MakeLink("a", "way"), tree.MakeLink("b", "other"))
	inA, inB := create(t, tree, "a/f"), create(t, tree, "b/f")
	for i, step := range []struct {
		change func() error
		want   *Inode
	}{
		{func() error { return nil }, inA},
		{func() error { return tree.Rename("other", "way") }, inB},
		{func() error { return errors.Join(tree.Remove("way", false), tree.MakeLink("a", "way")) }, inA},
		{func() error { return errors.Join(tree.Remove("way", false), tree.Rename("b", "way")) }, inB},
	} {
		must(t, step.change())
		for _, name := range []string{"way/f", "./way/../way/f"} {
			node, _, err := tree.LookUp(name, true)
			if node != step.want {
				t.Errorf("after step %d, %s leads to %+v (%v), want %s", i, name, node, err, step.want.Name())
			}
		}
	}
}

func TestAListHasKindsAndTheInodesOfALookUp(t *testing.T) {
	tree := newTree(t)
	file := create(t, tree, "c")
	must(t, tree.MakeFolder("b", 0o755), tree.MakeLink("c", "a"))
	top := tree.InodeAt(".")
	entries, err := tree.List(top)
	want := []Entry{
		{".", KindFolder, top.Number()}, {"..", KindFolder, top.Number()},
		{"a", KindLink, tree.InodeAt("a").Number()}, {"b", KindFolder, tree.InodeAt("b").Number()}, {"c", KindFile, file.Number()},
	}
	if err != nil || !slices.Equal(entries, want) {
		t.Errorf("got %v (%v), want %v", entries, err, want)
	}
}

func TestFilesOutliveTheirHandlesAndTheirNames(t *testing.T) {
	tree := newTree(t)
	tree.handles.capacity = 1
	nodes := map[string]*Inode{}
	for _, name := range []string{"removed", "renamed", "kept"} {
		nodes[name] = create(t, tree, name)
		_, err := nodes[name].WriteAt([]byte(name), pageSize-2)
		must(t, err)
	}
	must(t, tree.Remove("removed", false), tree.Rename("renamed", "moved"))
	for range 2 {
		for name, node := range nodes {
			text := make([]byte, 16)
			size, err := node.ReadAt(text, pageSize-3)
			if string(text[:size]) != "\x00"+name || err != io.EOF {
				t.Errorf("%s reads %q, %v", name, text[:size], err)
			}
		}
	}
}

func TestARenamedFolderTakesOnlyItsOwnInodesAlong(t *testing.T) {
	tree := newTree(t)
	for _, name := range []string{"a", "a/inner", "ab", "elsewhere", "elsewhere/b"} {
		must(t, tree.MakeFolder(name, 0o755))
	}
	moved := map[string]*Inode{
		"elsewhere/b": tree.InodeAt("a"), "elsewhere/b/inner/f": create(t, tree, "a/inner/f"), "ab/f": create(t, tree, "ab/f"),
	}
	must(t, tree.Remove("elsewhere/b", true), tree.Rename("a", "elsewhere/b"))
	for name, node := range moved {
		found, _, err := tree.LookUp(name, false)
		if found != node || node.Name() != name {
			t.Errorf("the inode that should be at %s is at %q (%v)", name, node.Name(), err)
		}
	}
	must(t, tree.MakeFolder("a", 0o755), tree.MakeFolder("a/inner", 0o755))
	if create(t, tree, "a/inner/f") == moved["elsewhere/b/inner/f"] {
		t.Error("a new file at the old name has the old inode")
	}
}
