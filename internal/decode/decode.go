package decode

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"hookify/internal/diagnostic"
	"hookify/internal/strutil"
)

// An Unmarshaler is a type with its own decoding.
type Unmarshaler interface {
	UnmarshalNode(*Node) error
}

// A Field is one key of a struct, as its tags describe it: `key:"name" enum:"a,b" doc:"What it does."`.
type Field struct {
	Key string
	reflect.StructField
}

// GetEnumValues returns the values in the field's enum tag, or nil.
func (f Field) GetEnumValues() []string {
	if values := f.Tag.Get("enum"); values != "" {
		return strings.Split(values, ",")
	}
	return nil
}

var fieldCache struct {
	sync.Mutex
	fields map[reflect.Type][]Field
}

// ListFields returns the fields of the struct type t that have a key tag, including those of embedded structs.
func ListFields(t reflect.Type) []Field {
	fieldCache.Lock()
	defer fieldCache.Unlock()
	fields, ok := fieldCache.fields[t]
	if !ok {
		if fieldCache.fields == nil {
			fieldCache.fields = map[reflect.Type][]Field{}
		}
		fields = appendFields(make([]Field, 0, t.NumField()), t, nil)
		fieldCache.fields[t] = fields
	}
	return fields
}

func appendFields(fields []Field, t reflect.Type, parent []int) []Field {
	for field := range t.Fields() {
		field.Index = slices.Concat(parent, field.Index)
		if key := field.Tag.Get("key"); key != "" {
			fields = append(fields, Field{key, field})
		} else if field.Anonymous {
			fields = appendFields(fields, field.Type, field.Index)
		}
	}
	return fields
}

// DecodeInto sets the fields of *target that n has keys for and leaves the others, so that one file can override another.
// It reports all errors, not only the first; an invalid scalar leaves its field unchanged. A field of type *Node receives
// the undecoded value. Keys match regardless of letter case, "-" and "_".
func (n *Node) DecodeInto[T any](target *T) error {
	return decodeValue(n, reflect.ValueOf(target).Elem())
}

// DecodeValidKeys is like DecodeInto, but a key whose value has any error leaves *target unchanged.
func (n *Node) DecodeValidKeys[T any](target *T) error {
	if err := n.RequireKind(Table); err != nil {
		return err
	}
	return decodeEach(n.Items, func(i int, _ *Node) error {
		updated := *target
		err := (&Node{Items: n.Items[i : i+1]}).DecodeInto(&updated)
		if err == nil {
			*target = updated
		}
		return err
	})
}

func decodeValue(node *Node, value reflect.Value) error {
	// Addr is not called for an unnamed type, since finding its pointer type scans all types of the executable.
	if value.Type().Name() == "" {
		return decodeComposite(node, value)
	}
	switch target := value.Addr().Interface().(type) {
	case Unmarshaler:
		return target.UnmarshalNode(node)
	case *string:
		return assignIfValid(target, node.Text, node.RequireKind(String))
	case *bool:
		return assignIfValid(target, node.Text == "true", node.RequireKind(Bool))
	case *int:
		number, err := strconv.Atoi(node.Text)
		if err != nil || number < 0 {
			return node.Errorf("%s must be a whole number, 0 or more, not %s", node.Key, node.describeValue())
		}
		*target = number
		return nil
	}
	return decodeComposite(node, value)
}

func decodeComposite(node *Node, value reflect.Value) error {
	if value.Type() == reflect.TypeFor[*Node]() {
		value.Set(reflect.ValueOf(node))
		return nil
	}
	switch value.Kind() {
	case reflect.Pointer:
		return decodePointer(node, value)
	case reflect.Slice:
		return decodeList(node, value)
	case reflect.Map:
		return decodeMap(node, value)
	default:
		return decodeStruct(node, value)
	}
}

func assignIfValid[T any](target *T, value T, err error) error {
	if err == nil {
		*target = value
	}
	return err
}

// decodePointer decodes into a copy of the pointee, which other structs may share.
func decodePointer(node *Node, value reflect.Value) error {
	updated := reflect.New(value.Type().Elem())
	if !value.IsNil() {
		updated.Elem().Set(value.Elem())
	}
	err := decodeValue(node, updated.Elem())
	if err == nil {
		value.Set(updated)
	}
	return err
}

const maxErrors = 20

// decodeEach calls decodeItem for each of items and joins the errors. It stops after maxErrors.
func decodeEach(items []*Node, decodeItem func(i int, item *Node) error) error {
	var errs []error
	for i, item := range items {
		errs = append(errs, diagnostic.SplitErrors(decodeItem(i, item))...)
		if len(errs) >= maxErrors {
			break
		}
	}
	return errors.Join(errs...)
}

func decodeList(node *Node, value reflect.Value) error {
	items := node.ListItems()
	value.SetZero()
	value.Grow(max(len(items), 1))
	value.SetLen(len(items))
	return decodeEach(items, func(i int, item *Node) error { return decodeValue(item, value.Index(i)) })
}

func decodeMap(node *Node, value reflect.Value) error {
	if err := node.RequireKind(Table); err != nil {
		return err
	}
	value.Set(reflect.MakeMap(value.Type()))
	return decodeEach(node.Items, func(_ int, item *Node) error {
		element := reflect.New(value.Type().Elem()).Elem()
		err := decodeValue(item, element)
		value.SetMapIndex(reflect.ValueOf(item.Key), element)
		return err
	})
}

func decodeStruct(node *Node, value reflect.Value) error {
	if err := node.RequireKind(Table); err != nil {
		return err
	}
	fields := ListFields(value.Type())
	return decodeEach(node.Items, func(_ int, item *Node) error {
		field, err := findField(fields, item)
		if err != nil {
			return err
		}
		return decodeField(item, field, value.FieldByIndex(field.Index))
	})
}

func findField(fields []Field, item *Node) (*Field, error) {
	for i := range fields {
		if fields[i].Key == item.Key {
			return &fields[i], nil
		}
	}
	keys := make([]string, len(fields))
	for i := range fields {
		keys[i] = fields[i].Key
		if strutil.IsSameName(keys[i], item.Key) {
			return &fields[i], nil
		}
	}
	unknown := item.NewDiagnostic(CodeUnknownKey, "unknown key %q", item.Key)
	unknown.Actual = item.Key
	return nil, AddSuggestion(unknown, keys)
}

func decodeField(item *Node, field *Field, value reflect.Value) error {
	if value.Kind() != reflect.String || field.GetEnumValues() == nil {
		return decodeValue(item, value)
	}
	for _, choice := range field.GetEnumValues() {
		if strings.EqualFold(choice, item.Text) {
			value.SetString(choice)
			return nil
		}
	}
	return AddSuggestion(item.NewDiagnostic(CodeInvalidValue, "%s cannot be %s", item.Key, item.describeValue()), field.GetEnumValues())
}
