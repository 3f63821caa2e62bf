package analysis

// A lazyMap is a map that its first assignment allocates, since most calls never use it.
type lazyMap[K comparable, V any] map[K]V

func (m *lazyMap[K, V]) setValue(key K, value V) {
	if *m == nil {
		*m = lazyMap[K, V]{}
	}
	(*m)[key] = value
}

// getOrCompute returns the value of key. If there is none, it stores compute(key) first.
func (m *lazyMap[K, V]) getOrCompute(key K, compute func(K) V) V {
	value, ok := (*m)[key]
	if !ok {
		value = compute(key)
		m.setValue(key, value)
	}
	return value
}

// mapSlice returns the result of convert for each of elements.
func mapSlice[From, To any](elements []From, convert func(From) To) []To {
	results := make([]To, len(elements))
	for i, element := range elements {
		results[i] = convert(element)
	}
	return results
}
