package platform

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"reflect"

	"github.com/coremesh/coremesh/devices"
	"github.com/coremesh/coremesh/machine"
)

// deviceTable is one kind of device on a chip.
type deviceTable struct {
	key string // in a platform file; without settings, a name for errors
	devices.Kind
	// value is a devices.Config or a slice of them, and configType is the type of one.
	value      reflect.Value
	configType reflect.Type
}

// deviceTables lists the chip's devices, in the order of their windows on the bus. This is
// the one place where the platform learns of them.
func (c *Chip) deviceTables() []deviceTable {
	return append(deviceTablesIn(reflect.ValueOf(c).Elem()), deviceTablesIn(reflect.ValueOf(&standardDevices{}).Elem())...)
}

// deviceTablesIn lists the fields of a struct that configure devices.
func deviceTablesIn(holder reflect.Value) (tables []deviceTable) {
	for field := range fieldsOf(holder) {
		value := field.value
		configType := value.Type()
		if value.Kind() == reflect.Slice {
			configType = configType.Elem()
		}
		if config, ok := reflect.TypeAssert[devices.Config](reflect.Zero(configType)); ok {
			tables = append(tables, deviceTable{cmp.Or(field.key, field.Name), config.Kind(), value, configType})
		}
	}
	return tables
}

func (t deviceTable) isList() bool { return t.value.Kind() == reflect.Slice }

func (t deviceTable) setDefault() {
	switch {
	case t.Default == nil || t.Optional:
	case t.isList():
		t.value.Set(reflect.Append(t.value, deepCopy(reflect.ValueOf(t.Default))))
	default:
		t.value.Set(deepCopy(reflect.ValueOf(t.Default)))
	}
}

// devicePlan is what all devices add to a chip.
type devicePlan struct {
	windows   []window
	configure []func(*machine.Config)
}

func (c Chip) planDevices() (devicePlan, *KeyError) {
	var plan devicePlan
	for _, table := range c.deviceTables() {
		err := plan.addTable(table, c.CoreCount())
		if err != nil {
			return plan, err
		}
	}
	return plan, nil
}

func (p *devicePlan) addTable(t deviceTable, cores int) *KeyError {
	if !t.isList() {
		return p.add(t.key, t.value, cores)
	}
	if t.OnlyOne != "" && t.value.Len() > 1 {
		return badKey(t.key+".1", "%s: list no more", t.OnlyOne)
	}
	err := checkEntries(t.key, t.value.Len())
	for i := 0; i < t.value.Len() && err == nil; i++ {
		err = p.add(fmt.Sprint(t.key, ".", i), t.value.Index(i), cores)
	}
	return err
}

func (p *devicePlan) add(key string, config reflect.Value, cores int) *KeyError {
	plan, err := config.Interface().(devices.Config).Plan(cores)
	if err != nil {
		return err.In(key)
	}
	for _, w := range plan.Windows {
		p.windows = append(p.windows, window{key, w})
	}
	if plan.Configure != nil {
		p.configure = append(p.configure, plan.Configure)
	}
	return nil
}

func checkEntries(key string, count int) *KeyError {
	if count > devices.MaxEntries {
		return badKey(fmt.Sprint(key, ".", devices.MaxEntries), "%d entries are too many: list at most %d", count, devices.MaxEntries)
	}
	return nil
}

// DeviceSources returns the devices' guest C, by the name of each one's package.
func DeviceSources() map[string]fs.FS {
	sources := map[string]fs.FS{}
	for _, table := range new(Chip).deviceTables() {
		if table.Guest != nil {
			sources[path.Base(table.configType.PkgPath())] = guestFolder(table.Guest)
		}
	}
	return sources
}

func guestFolder(files fs.FS) fs.FS {
	folder, _ := fs.Sub(files, "guest") // fails only for a malformed name
	return folder
}
