package spec

import (
	"fmt"
	"reflect"

	"github.com/docker/docker/api/types/swarm"
)

// maxStoredBytes is the size of one entry of Swarm's Raft log, which must hold a whole service.
const maxStoredBytes = 3 << 19

// CheckSize refuses a spec whose text alone is more than Swarm can store. It copies nothing, so it goes before [Check].
func CheckSize(spec swarm.ServiceSpec) error {
	if size := textBytes(reflect.ValueOf(spec)); size > maxStoredBytes {
		return fmt.Errorf("the service's settings take %d bytes, and Swarm's limit is %g MiB; put large values in a config or a secret",
			size, float64(maxStoredBytes)/(1<<20))
	}
	return nil
}

// textBytes adds up the strings in a value. Those of a named type are choices, which Swarm stores as numbers.
func textBytes(value reflect.Value) (size int) {
	switch value.Kind() {
	case reflect.String:
		if value.Type() == reflect.TypeFor[string]() {
			size = value.Len()
		}
	case reflect.Pointer:
		size = textBytes(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			size += textBytes(value.Field(i))
		}
	case reflect.Slice:
		for i := range value.Len() {
			size += textBytes(value.Index(i))
		}
	case reflect.Map:
		for key, entry := range value.Seq2() {
			size += textBytes(key) + textBytes(entry)
		}
	}
	return size
}
