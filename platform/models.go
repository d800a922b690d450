package platform

import (
	"embed"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/coremesh/coremesh/internal/tomlfile"
)

// IdealModel is the model of a core that has no keys set.
const IdealModel = "ideal"

// modelFiles holds the keys of a group of cores that each model stands for.
//
//go:embed models/*.toml
var modelFiles embed.FS

// modelKeys has each file as a group, which nothing may change. A chip asks for it several times for each of its groups.
var modelKeys = sync.OnceValue(func() map[string]CoreGroup {
	groups := map[string]CoreGroup{}
	for _, name := range Models()[1:] {
		groups[name] = parseModel(name)
	}
	return groups
})

// Models lists the names that CoreGroup.Model takes.
func Models() []string {
	names := []string{IdealModel}
	files, _ := fs.ReadDir(modelFiles, "models") // they are embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".toml"))
	}
	slices.Sort(names[1:])
	return names
}

// modelText returns the keys of a model, as TOML.
func modelText(name string) []byte {
	text, _ := modelFiles.ReadFile("models/" + name + ".toml") // it is embedded
	return text
}

func parseModel(name string) (group CoreGroup) {
	settings, err := tomlfile.Parse(modelText(name))
	if err != nil {
		panic(err)
	}
	for _, s := range settings {
		bad := writer{Setting: s, wrote: func(string) {}}.write(reflect.ValueOf(&group).Elem(), nil, s.Path)
		if bad != nil {
			panic(bad)
		}
	}
	return group
}

// withModel returns the group with its model's value for each key that it has not set itself. The result is only to be read.
func (g CoreGroup) withModel() CoreGroup {
	if g.Model == "" {
		return g
	}
	merged := modelKeys()[strings.ToLower(g.Model)]
	if !strings.HasPrefix(merged.March, strings.ToLower(g.ISA)) {
		merged.March = ""
	}
	overlay(reflect.ValueOf(&merged).Elem(), reflect.ValueOf(g))
	return merged
}

// overlay copies all that is set in from.
func overlay(to, from reflect.Value) {
	switch {
	case from.IsZero():
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			overlay(to.Field(i), from.Field(i))
		}
	case from.Kind() == reflect.Map && !to.IsNil():
		unshare(to)
		for key, value := range from.Seq2() {
			to.SetMapIndex(key, value)
		}
	default:
		to.Set(from)
	}
}
