package docker

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// StoredSpec is a spec as the engine holds it, with the members that are newer than Docker's structs.
// An update replaces a spec whole, so it must send those back. The zero value holds none.
type StoredSpec struct{ object []byte }

// UnmarshalJSON takes a whole object, such as a service, so that a StoredSpec can be a target of [Client.Get].
func (s *StoredSpec) UnmarshalJSON(object []byte) error {
	s.object = slices.Clone(object)
	return nil
}

// MarshalJSON returns the object with only its spec, so that a record can keep it.
func (s StoredSpec) MarshalJSON() ([]byte, error) {
	var object struct{ Spec json.RawMessage }
	if s.object != nil {
		if err := json.Unmarshal(s.object, &object); err != nil {
			return nil, err
		}
	}
	return json.Marshal(object)
}

// ReadSpec reads the spec of the object at an API path, such as /services/ID, unless
// stored has it already from the engine's newest API. An object that is gone has an empty one.
func (c *Client) ReadSpec(ctx context.Context, path string, stored *StoredSpec) (err error) {
	if stored.object == nil || c.version != c.newest {
		stored.object, _, err = c.do(ctx, http.MethodGet, "/v"+c.newest+path, nil, nil, nil)
	}
	return IgnoreNotFound(err)
}

// PostSpec is [Client.Post] for a spec that takes the place of stored, whose unknown members it keeps.
func (c *Client) PostSpec(ctx context.Context, path string, query url.Values, header http.Header, spec any, stored StoredSpec, targets ...any) error {
	var object struct{ Spec Doc }
	if stored.object != nil {
		if err := decode(stored.object, []any{&object}); err != nil {
			return err
		}
	}
	known := diff.Plain(spec)
	whole := keepUnknown(diff.Plain(known), diff.Plain(object.Spec), reflect.TypeOf(spec))
	if reflect.DeepEqual(known, whole) {
		return c.Post(ctx, path, query, header, spec, targets...)
	}
	// Over an older API, even one that api_version names, the engine would clear them.
	return c.post(ctx, "/v"+c.newest+path, query, header, whole, targets)
}

// Update gives the object at an API path a new spec, and keeps the members that Docker's structs do not know.
func (c *Client) Update(ctx context.Context, path string, query url.Values, spec any) error {
	var stored StoredSpec
	if err := c.ReadSpec(ctx, path, &stored); err != nil {
		return err
	}
	return c.PostSpec(ctx, path+"/update", query, nil, spec, stored)
}

// keepUnknown adds to wanted the members of stored that kind, the Go type of both, has no field for.
func keepUnknown(wanted, stored any, kind reflect.Type) any {
	for kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	switch stored := stored.(type) {
	case Doc:
		if kind.Kind() == reflect.Struct {
			return keepInObject(wanted, stored, kind)
		}
	case []any:
		if items, isList := wanted.([]any); isList && kind.Kind() == reflect.Slice {
			keepInItems(items, stored, kind.Elem())
		}
	}
	return wanted
}

func keepInObject(wanted any, stored Doc, kind reflect.Type) any {
	object, present := wanted.(Doc)
	if !present {
		isFrame := kind == reflect.TypeFor[swarm.ResourceRequirements]() // It only holds sections, which come and go.
		if !isFrame && len(diff.Rules{}.Normalize(knownPart(stored, kind))) > 0 {
			return wanted // The update removes this section, and what else it held goes with it.
		}
		object = Doc{}
	}
	for key, value := range stored {
		if field, known := fieldFor(kind, key); known {
			value = keepUnknown(object[key], value, field)
		}
		if value != nil {
			object[key] = value
		}
	}
	if hasMemoryLimit(stored) && !hasMemoryLimit(object) { // The engine refuses swap without one.
		delete(object, "SwapBytes")
	}
	if !present && len(object) == 0 {
		return wanted
	}
	return object
}

func hasMemoryLimit(resources Doc) bool {
	limits, _ := resources["Limits"].(Doc)
	return limits["MemoryBytes"] != nil
}

func keepInItems(wanted, stored []any, kind reflect.Type) {
	if len(stored) == 0 || identity(stored[0], kind) == "" {
		return
	}
	byIdentity := map[string]any{}
	for _, item := range stored {
		byIdentity[identity(item, kind)] = item
	}
	for i, item := range wanted {
		wanted[i] = keepUnknown(item, byIdentity[identity(item, kind)], kind)
	}
}

// identity tells the items of a list apart by what an update leaves alone: a rotated secret keeps its file.
func identity(item any, kind reflect.Type) string {
	object, isObject := item.(Doc)
	if !isObject {
		return ""
	}
	known := knownPart(object, kind)
	file, _ := known["File"].(Doc)
	var port any
	if known["TargetPort"] != nil {
		port = Doc{"port": known["TargetPort"], "protocol": cmp.Or(known["Protocol"], any("tcp"))}
	}
	for _, key := range []any{known["Target"], file["Name"], port, known["Name"]} {
		if key != nil {
			return pyvalue.JSON(key)
		}
	}
	return pyvalue.JSON(known)
}

func knownPart(object Doc, kind reflect.Type) Doc {
	typed := reflect.New(kind).Interface()
	_ = json.Unmarshal([]byte(pyvalue.JSON(object)), typed) // The plan has decoded the same spec already.
	known, _ := diff.Plain(typed).(Doc)
	return known
}

// fieldFor finds the field that encoding/json would decode a key into.
func fieldFor(kind reflect.Type, key string) (reflect.Type, bool) {
	for _, field := range reflect.VisibleFields(kind) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !field.Anonymous && strings.EqualFold(cmp.Or(name, field.Name), key) {
			return field.Type, true
		}
	}
	return nil, false
}
