package platform

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/coremesh/coremesh/devices/noc"
	"github.com/coremesh/coremesh/energy"
	"github.com/coremesh/coremesh/mpi"
	"github.com/coremesh/coremesh/translate/timing"
)

// Key is a setting that Description.Set takes.
type Key struct {
	// Name has no index, so in a list it stands for every entry.
	Name    string
	Comment string
	// Choices lists the words that the key takes, if they are few. It leaves the instruction sets to their compilers.
	Choices []string
}

// Keys lists the settings, in the order of a platform file.
func Keys() []Key { return Extensions{}.Keys() }

// Keys lists the settings of a chip that has the extensions.
func (e Extensions) Keys() []Key {
	chip := e.NewChip(1)
	return keysBelow("", reflect.ValueOf(chip), chip.choices())
}

// suggest ends the message for a path that its table does not have, with a few keys of that name in others.
func (e Extensions) suggest(path []string) string {
	const most = 3
	var found []string
	for _, key := range e.Keys() {
		wanted := "." + generalKey(path) + "."
		if before, _, has := strings.Cut("."+key.Name+".", wanted); has {
			found = append(found, strings.Trim(before+wanted, "."))
		}
	}
	found = slices.Compact(found)
	if len(found) == 0 {
		return ""
	}
	return "; other tables have " + strings.Join(found[:min(len(found), most)], ", ")
}

// firstKeyOf ends the message for a table that was given a value.
func (e Extensions) firstKeyOf(table []string) string {
	for _, key := range e.Keys() {
		if strings.HasPrefix(key.Name, generalKey(table)+".") {
			return ", such as " + key.Name
		}
	}
	return ""
}

func keysBelow(prefix string, table reflect.Value, choices map[string][]string) (keys []Key) {
	for field := range fieldsOf(table) {
		name, kind, comment := prefix+field.key, field.Type, field.Tag.Get("comment")
		if kind.Kind() == reflect.Slice && kind.Elem().Kind() == reflect.Struct {
			kind = kind.Elem()
		}
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
		}
		switch kind.Kind() {
		case reflect.Struct:
			keys = append(keys, keysBelow(name+".", reflect.Zero(kind), choices)...)
		case reflect.Map:
			for _, entry := range choices[name] {
				keys = append(keys, Key{name + "." + entry, comment, choices[name+"."+entry]})
			}
		case reflect.Bool:
			keys = append(keys, Key{name, comment, []string{"true", "false"}})
		default:
			keys = append(keys, Key{name, comment, choices[name]})
		}
	}
	return keys
}

// choices lists, by key, the words that it takes; for a map, the entries that it may have.
func (c *Chip) choices() map[string][]string {
	all := map[string][]string{
		"cores.boot":                 {BootAuto, BootLinux, BootFirmware},
		"cores.model":                Models(),
		"cores.cycles":               kindNames(),
		"cores.energy":               slices.Sorted(maps.Keys(energiesOf(new(energy.Core)))),
		"cores.area":                 slices.Sorted(maps.Keys(areasOf(new(energy.Core)))),
		"cores.latency":              kindNames(),
		"cores.write_port":           kindNames(),
		"cores.predictor.ras_repair": timing.Repairs(),
		"cores.pipeline.interlock":   timing.Interlocks(),
		"cores.multiplier.early_out": timing.EarlyOuts(),
		"cores.divider.early_out":    timing.EarlyOuts(),
		"cores.predictor.scheme":     timing.Schemes(),
		"cores.memory.kind":          {Flash, RAM},
		"collectives":                slices.Sorted(maps.Keys(mpi.Choices())),
	}
	for _, cache := range []string{"icache", "dcache", "l2"} {
		all["cores."+cache+".replacement"], all["cores."+cache+".write"] = timing.Replacements(), timing.WritePolicies()
	}
	delete(all, "cores.icache.write")
	for key, values := range noc.Choices() {
		all["noc."+key] = values
	}
	for _, table := range c.deviceTables() {
		for key, values := range table.Choices {
			all[table.key+"."+key] = values
		}
	}
	for family, algorithms := range mpi.Choices() {
		all["collectives."+family] = append([]string{"auto"}, algorithms...)
	}
	return all
}
