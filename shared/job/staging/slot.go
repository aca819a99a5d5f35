package staging

import "context"

// Slot is a named, typed place in which one stage leaves a value for later ones.
type Slot[T any] struct {
	Put func(ctx context.Context, a *Area, value T) error
	Get func(ctx context.Context, a *Area) (T, error)
}

// NewSlot returns a slot whose value must not change once it is put.
func NewSlot[T any](name string, codec Codec[T]) Slot[T] {
	return Slot[T]{
		Put: func(ctx context.Context, a *Area, value T) error { return Put(ctx, a, name, codec, value) },
		Get: func(ctx context.Context, a *Area) (T, error) { return Get(ctx, a, name, codec) },
	}
}

// JSONSlot returns a slot for a small value, of which each Get returns a copy.
func JSONSlot[T any](name string) Slot[T] {
	return Slot[T]{
		Put: func(ctx context.Context, a *Area, value T) error { return PutJSON(ctx, a, name, value) },
		Get: func(ctx context.Context, a *Area) (T, error) { return GetJSON[T](ctx, a, name) },
	}
}
