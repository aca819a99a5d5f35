package column

// shortWindow is how many bytes are copied or compared at once. Most values are shorter, and handling a fixed
// number of bytes is quicker than a loop whose length the processor cannot predict.
const shortWindow = 16

// AppendBytes adds source[from:to] as a value, to a column from NewText.
func (t *Text) AppendBytes(source []byte, from, to int) {
	if end := len(t.Data); to-from <= shortWindow && from+shortWindow <= len(source) && end+shortWindow <= cap(t.Data) {
		*(*[shortWindow]byte)(t.Data[end : end+shortWindow]) = *(*[shortWindow]byte)(source[from:])
		t.Data = t.Data[:end+to-from]
	} else {
		t.Data = append(t.Data, source[from:to]...)
	}
	t.Offsets = append(t.Offsets, uint32(len(t.Data)))
}
