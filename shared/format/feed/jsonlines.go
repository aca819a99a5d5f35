package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// maxNesting is how deep the objects of a JSON line are taken apart into columns.
const maxNesting = 20

// jsonLines reads a file that has a JSON object on each line. A member of an
// inner object is the column outer.inner, and a list's values are joined.
type jsonLines struct {
	*Reader
	options Options
	in      input
	// positions gives a column's place in Header, by its folded name and by each spelling of it.
	positions map[string]int
	// names is Header as the file has it, in which a name may be blank.
	names []string
	// shapes is the root of the tree of shapes, which takes about shapeBytes.
	shapes     shape
	shapeBytes int

	raw     []byte
	row     record
	decoder jsontext.Decoder
	line    bytes.Buffer
	// name is the column of the value that is being read.
	name []byte
	// members are those of the line that is being parsed.
	members []member
}

// readJSONLines reads the file twice, because any line may be the first to have a column.
func (r *reading) readJSONLines(f source) (err error) {
	j := &jsonLines{Reader: &Reader{Name: f.name}, options: r.Options, positions: map[string]int{}}
	j.rows = j
	if j.in, err = newInput(f, r.Encoding); err != nil {
		return inFile(f.name, err)
	}
	if r.at.Within != nil {
		for _, name := range r.at.Within.Header {
			j.position([]byte(name))
		}
	} else if err = j.findColumns(); err == nil {
		err = j.in.rewind()
	}
	j.names = j.Header
	if err == nil {
		err = j.chooseColumns(r.Options, "; no line has a member of that name")
	}
	if err != nil {
		return inFile(f.name, err)
	}
	return r.visit(j.Reader)
}

func (j *jsonLines) place() place {
	next := j.in.place()
	next.Header = j.names
	return next
}

func (j *jsonLines) seek(to place) error { return j.in.seek(to) }

func (j *jsonLines) findColumns() error {
	const advice = "; JSON Lines has one whole object on each line, and no list around them"
	// unusable is the error if no line turns out to be good.
	unusable := errors.New("the file is empty")
	for first := true; ; first = first && len(j.raw) == 0 {
		rec, err := j.read()
		switch {
		case errors.Is(err, io.EOF):
			return unusable
		case err != nil:
			return err
		case len(j.Header) > MaxColumns:
			return &lineError{rec.line, fmt.Sprintf("the file has more than %d columns", MaxColumns)}
		case rec.flaw == "" && len(rec.values) > 0:
			unusable = nil
		case first && rec.flaw != "":
			unusable = &lineError{rec.line, rec.flaw + advice}
			if !bytes.HasPrefix(j.raw, []byte("{")) || len(j.raw) == 1 {
				return unusable
			}
		}
	}
}

func (j *jsonLines) nextChunk() (func() Chunk, error) { return j.gather(j.read) }

func (j *jsonLines) rowText(line int64) (string, error) {
	for j.in.line <= line {
		if err := j.nextLine(); err != nil {
			return "", err
		}
	}
	return string(j.raw), nil
}

// nextLine sets raw, or returns io.EOF.
func (j *jsonLines) nextLine() error {
	in := &j.in
	for {
		rest := in.buffer[in.pos:]
		line, length := cutLine(rest)
		switch {
		case len(line) > MaxRowBytes:
			return &lineError{in.line, pastRowLimit + "; JSON Lines has one object on each line"}
		case in.line > MaxLines:
			return tooManyLines(in.line)
		// One byte more must be in view to tell CR from CRLF.
		case length < len(rest) || (in.ended && len(rest) > 0):
			in.pos += length
			in.line++
			j.raw = bytes.Trim(line, " \t\x1a")
			return nil
		case in.ended:
			return io.EOF
		}
		if err := in.fill(); err != nil {
			return err
		}
	}
}

// cutLine returns a text's first line, and its length with its end, which is LF, CRLF or CR.
func cutLine(text []byte) (line []byte, length int) {
	end := lineEnd(text)
	switch {
	case end < 0:
		return text, len(text)
	case bytes.HasPrefix(text[end:], []byte("\r\n")):
		return text[:end], end + 2
	}
	return text[:end], end + 1
}

// stringOrNaN finds each NaN that is not inside a string.
var stringOrNaN = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN`) })

// nanAsNull mends what Python writes for a missing number, which is not JSON.
func nanAsNull(line []byte) []byte {
	if !bytes.Contains(line, []byte("NaN")) {
		return line
	}
	return stringOrNaN().ReplaceAllFunc(line, func(found []byte) []byte {
		if found[0] == '"' {
			return found
		}
		return []byte("null")
	})
}

// read returns the next line's record. A broken one has the values that come before the break.
func (j *jsonLines) read() (*record, error) {
	j.row.reset(j.in.line)
	if err := j.nextLine(); err != nil || len(j.raw) == 0 {
		return &j.row, err
	}
	object := bytes.TrimSuffix(j.raw, []byte(","))
	if j.readByShape(object) {
		return &j.row, nil
	}
	j.row.reset(j.row.line)
	object = nanAsNull(object)
	j.startDecoding(object)
	j.members = j.members[:0]
	j.name = j.name[:0]
	if j.decoder.PeekKind() != '{' {
		j.row.flaw = "the line is not a JSON object"
	} else if err := j.readObject(0); errors.Is(err, jsontext.ErrDuplicateName) {
		j.row.flaw = "the line has two members of one name"
	} else if err != nil || j.decoder.InputOffset() != int64(len(object)) {
		j.row.flaw = "the line is not valid JSON"
	} else {
		j.learnShape(object)
	}
	return &j.row, nil
}

func (j *jsonLines) startDecoding(text []byte) {
	// A bytes.Buffer is the one reader that the decoder does not copy from.
	j.line = *bytes.NewBuffer(text)
	j.decoder.Reset(&j.line)
}

func (j *jsonLines) readObject(depth int) error {
	if _, err := j.decoder.ReadToken(); err != nil {
		return err
	}
	outer := len(j.name)
	for j.decoder.PeekKind() != '}' && len(j.Header) <= MaxColumns {
		quoted, err := j.decoder.ReadValue()
		if err != nil {
			return err
		}
		if j.name, err = jsontext.AppendUnquote(j.name[:outer], quoted); err != nil {
			return err
		}
		if j.decoder.PeekKind() == '{' && depth < maxNesting {
			j.name = append(j.name, '.')
			err = j.readObject(depth + 1)
		} else {
			err = j.readMember()
		}
		if err != nil {
			return err
		}
	}
	_, err := j.decoder.ReadToken()
	return err
}

func (j *jsonLines) readMember() error {
	isNumber := j.decoder.PeekKind() == '0'
	unread := j.decoder.UnreadBuffer()
	from := int(j.decoder.InputOffset()) + len(unread) - len(bytes.TrimLeft(unread, ": \t"))
	value, err := j.readCell()
	if err != nil {
		return err
	}
	position := j.position(j.name)
	j.members = append(j.members, member{position, from, int(j.decoder.InputOffset())})
	return j.setCell(position, value, isNumber)
}

func (j *jsonLines) readCell() (string, error) {
	if j.decoder.PeekKind() == '[' {
		return j.readList()
	}
	return j.readValue()
}

func (j *jsonLines) setCell(position int, value string, isNumber bool) error {
	if j.row.at(position) != "" {
		return jsontext.ErrDuplicateName // They differ only in case.
	}
	j.row.set(position, value, isNumber)
	return nil
}

// position returns the place of a column, which it adds if it is new.
func (j *jsonLines) position(spelling []byte) int {
	if position, ok := j.positions[string(spelling)]; ok {
		return position
	}
	name := string(spelling)
	position, ok := j.positions[Fold(name)]
	if !ok {
		position = len(j.Header)
		j.Header = append(j.Header, Trim(name))
		j.positions[Fold(name)] = position
	}
	if len(j.positions) < 2*MaxColumns {
		j.positions[name] = position
	}
	return position
}

// readValue returns null as blank, a number in plain digits, and an object or a list as its JSON.
func (j *jsonLines) readValue() (string, error) {
	value, err := j.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	switch value.Kind() {
	case 'n':
		return "", nil
	case '"':
		if !slices.Contains(value, '\\') {
			return string(value[1 : len(value)-1]), nil
		}
		value, err = jsontext.AppendUnquote(nil, value)
	case '0':
		if bytes.ContainsAny(value, ".eE") {
			if plain, ok := appendNumber(nil, string(value), '.'); ok {
				value = plain
			}
		}
	}
	return string(value), err
}

func (j *jsonLines) readList() (string, error) {
	if _, err := j.decoder.ReadToken(); err != nil {
		return "", err
	}
	var values []string
	for j.decoder.PeekKind() != ']' {
		value, err := j.readValue()
		if err != nil {
			return "", err
		}
		if value != "" {
			values = append(values, value)
		}
	}
	_, err := j.decoder.ReadToken()
	return strings.Join(values, string(j.options.listSeparator())), err
}
