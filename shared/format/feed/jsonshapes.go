package feed

import (
	"bytes"
	"slices"
)

// A JSON line's shape is its text without its members' values. Most lines of a file have the shape of an earlier
// one, and so need no parsing: only their values are read.

// shape is a node in the tree of a file's shapes. It stands for the text between one value and the next.
type shape struct {
	text []byte
	// position is the column of the value that follows the text, or endOfLine.
	position int
	next     []*shape
}

const (
	endOfLine = -1
	// mostShapeBytes and mostNextShapes bound the tree's memory, and the time that a line spends in it.
	mostShapeBytes = 8 << 20
	mostNextShapes = 32
	// shapeOverhead is about what a node takes besides its text.
	shapeOverhead = 80
)

// member is where a line has a column's value.
type member struct{ position, from, to int }

// learnShape adds the shape of a good line to the tree.
func (j *jsonLines) learnShape(line []byte) {
	node := &j.shapes
	from := 0
	for _, m := range append(j.members, member{position: endOfLine, from: len(line)}) {
		text := line[from:m.from]
		at := slices.IndexFunc(node.next, func(s *shape) bool { return bytes.Equal(s.text, text) })
		if at < 0 {
			if len(node.next) == mostNextShapes || j.shapeBytes > mostShapeBytes {
				return
			}
			at = len(node.next)
			node.next = append(node.next, &shape{text: slices.Clone(text), position: m.position})
			j.shapeBytes += len(text) + shapeOverhead
		}
		node = node.next[at]
		from = m.to
	}
}

// readByShape reads a line into row, and reports whether it is good and of a known shape.
func (j *jsonLines) readByShape(line []byte) bool {
	for node := j.shapes.follow(line); node != nil; node = node.follow(line) {
		line = line[len(node.text):]
		if node.position == endOfLine {
			return len(line) == 0
		}
		value, length := plainValue(line)
		isNumber := false
		if length == 0 {
			j.startDecoding(line)
			kind := j.decoder.PeekKind()
			var err error
			if value, err = j.readCell(); err != nil || kind == '{' {
				return false
			}
			length = int(j.decoder.InputOffset())
			isNumber = kind == '0'
		}
		if j.setCell(node.position, value, isNumber) != nil {
			return false
		}
		line = line[length:]
	}
	return false
}

// follow returns the next node whose text starts the rest of a line, or nil.
func (s *shape) follow(rest []byte) *shape {
	for _, next := range s.next {
		if bytes.HasPrefix(rest, next.text) {
			return next
		}
	}
	return nil
}

// plainValue returns the value that starts a text, and its length there, if it needs no decoding: a string
// without escapes, a whole number, or a blank. Otherwise the length is 0.
func plainValue(text []byte) (value string, length int) {
	switch {
	case len(text) == 0:
	case text[0] == '"':
		end := 1
		for end < len(text) && text[end] != '"' && text[end] != '\\' && text[end] >= ' ' {
			end++
		}
		if end < len(text) && text[end] == '"' {
			return view(text[1:end]), end + 1
		}
	case text[0] != '0' && isDigit(text[0]):
		end := 1
		for end < len(text) && isDigit(text[end]) {
			end++
		}
		if end < len(text) && (text[end] == ',' || text[end] == '}') {
			return view(text[:end]), end
		}
	case bytes.HasPrefix(text, []byte("null")):
		return "", len("null")
	case bytes.HasPrefix(text, []byte("NaN")):
		return "", len("NaN")
	}
	return "", 0
}
