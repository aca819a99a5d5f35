package staging

// spareBytes is the most memory that an area gives to values which a stage could work out again.
const spareBytes = 64 << 20

// Offer leaves a value of about some size for a later stage to Take, if the stages share memory and there is room.
func (a *Area) Offer(name string, value any, size int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.inProcess || a.under != nil || a.offeredBytes+size > spareBytes {
		return
	}
	if a.offered == nil {
		a.offered = map[string]any{}
	}
	a.offered[name] = value
	a.offeredBytes += size
}

// Take returns an offered value, at most once, so the caller may change it.
func Take[T any](a *Area, name string) (T, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	value, ok := a.offered[name].(T)
	delete(a.offered, name)
	return value, ok
}
