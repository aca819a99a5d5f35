package score

// Tables returns all of the model's frequencies, always in the same order. They are nearly all of its size, so it is
// stored with their Slots apart, and those are used where they were read.
func (m *Model) Tables() []*Frequencies {
	tables := []*Frequencies{&m.FullNames}
	for i := range m.Fields {
		tables = append(tables, &m.Fields[i].Values, &m.Fields[i].Words)
	}
	return tables
}
