package source

// rowRef says where a mapped row is: the piece's number in its upper half, and in its lower two marks and the row.
type rowRef int64

const (
	// repeatedRow marks a child's row that a later row of its file says again.
	repeatedRow rowRef = 1 << 31
	// emptyRow marks a row that makes no child.
	emptyRow rowRef = 1 << 30
)

func newRowRef(piece, row int) rowRef { return rowRef(piece)<<32 | rowRef(row) }

func (r rowRef) piece() int { return int(r >> 32) }
func (r rowRef) row() int   { return int(r & (emptyRow - 1)) }

func (r rowRef) isRepeated() bool { return r&repeatedRow != 0 }
func (r rowRef) isEmpty() bool    { return r&emptyRow != 0 }

// movedTo returns the reference for the same row at another place in its piece.
func (r rowRef) movedTo(row int) rowRef { return r&^(emptyRow-1) | rowRef(row) }
