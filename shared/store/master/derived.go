package master

import "cmp"

// Derived is something worked out from a snapshot's files, and worth keeping in a Cache. Nothing may change it.
type Derived interface {
	// Memory returns about how many bytes it occupies.
	Memory() int64
}

// FromFile returns what derive makes of one of a snapshot's files. The name tells it from other things made of that.
func FromFile[T Derived](s *Snapshot, file File, name string, derive func() (T, error)) (T, error) {
	if file.Key == "" {
		return derive()
	}
	return cached(cmp.Or(s.store.Cache, s.store.JobCache), file.Key+derivedFrom+name, derive)
}

// FromRange is FromFile for a whole range. Every change to a range gives it a new last part.
func FromRange[T Derived](s *Snapshot, r Range, name string, derive func() (T, error)) (T, error) {
	if len(r.Parts) == 0 {
		return derive()
	}
	return FromFile(s, r.Parts[len(r.Parts)-1].Files[r.Object], name, derive)
}

// FromSnapshot is FromFile for a whole snapshot. Nothing is kept of a draft, which may yet change.
func FromSnapshot[T Derived](s *Snapshot, name string, derive func() (T, error)) (T, error) {
	if s.Commit != s.Pin.Commit {
		return derive()
	}
	return FromFile(s, s.Pin.Manifest, name, derive)
}
