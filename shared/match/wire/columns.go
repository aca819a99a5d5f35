package wire

import "github.com/tributary-mdm/tributary/shared/format/column"

// Text passes a column.
func Text(s *Stream, text *column.Text) {
	List(s, &text.Data)
	List(s, &text.Offsets)
}

// Ints passes a column.
func Ints(s *Stream, ints *column.Ints) { List(s, (*[]int64)(ints)) }

// Batch passes a batch, or nil.
func Batch(s *Stream, batch **column.Batch) {
	rows := -1
	if *batch != nil {
		rows = (*batch).Rows
	}
	Int(s, &rows)
	if rows < 0 {
		return
	}
	if *batch == nil {
		*batch = &column.Batch{Rows: rows}
	}
	Each(s, &(*batch).Columns, passColumn)
}

func passColumn(s *Stream, c *column.Column) {
	String(s, &c.Name)
	Ints(s, &c.Ints)
	var text column.Text
	if c.Text != nil {
		text = *c.Text
	}
	Text(s, &text)
	if c.Text == nil && text.Offsets != nil {
		c.Text = &text
	}
}

// String passes a string.
func String(s *Stream, text *string) {
	data := []byte(*text)
	List(s, &data)
	if s.reader != nil {
		*text = string(data)
	}
}
