package feed

import "errors"

// Bookmark says how far a file has been read. The zero value is its start. It survives JSON, and may hold the
// file's text.
type Bookmark struct {
	// Members and Sheets count those of an archive, and of a workbook, that have been read.
	Members, Sheets int
	// Within is set if reading stopped inside the next table.
	Within *place
}

// place is where a table's next row is.
type place struct {
	Line int64
	// Text is unused in Parquet.
	Text mark
	// Header is kept for JSON Lines, where finding it takes a pass over the file.
	Header []string
}

// seeker is a rowSource that can stop between two chunks. A sheet, with a million rows at most, need not.
type seeker interface {
	place() place
	seek(place) error
}

var errStopped = errors.New("reading was stopped")

// Resume is Each from a bookmark, which it moves. Between chunks and between tables it calls stop, and if that
// says so it returns unfinished. The next call must have the same file and options. It then visits the table that
// it stopped in again, with Reader.Resumed set.
func Resume(
	from *Bookmark, stop func() bool, name string, file File, size int64, options Options, visit func(*Reader) error,
) (finished bool, err error) {
	r := &reading{Options: options, at: from, stop: stop, visitor: visit}
	err = r.read(newSource(name, file, file, size))
	if errors.Is(err, errStopped) {
		return false, nil
	}
	return err == nil, err
}

// reading is one pass through a file's tables.
type reading struct {
	Options
	at      *Bookmark
	stop    func() bool
	visitor func(*Reader) error
}

// each reads so many members or sheets, of which done counts those that have been read.
func (r *reading) each(count int, done *int, read func(i int) error) error {
	for *done < count {
		if err := read(*done); err != nil {
			return err
		}
		*done++
		if *done < count && r.stop() {
			return errStopped
		}
	}
	*done = 0
	return nil
}

// visit hands over a table whose header has been read.
func (r *reading) visit(table *Reader) error {
	rows, canSeek := table.rows.(seeker)
	if !canSeek {
		return r.visitor(table)
	}
	if r.at.Within != nil {
		if err := rows.seek(*r.at.Within); err != nil {
			return inFile(table.Name, err)
		}
		table.Resumed = true
		r.at.Within = nil
	}
	table.stop = func() bool {
		if r.stop() {
			r.at.Within = new(rows.place())
		}
		return r.at.Within != nil
	}
	if err := r.visitor(table); err != nil || r.at.Within == nil {
		return err
	}
	return errStopped
}
