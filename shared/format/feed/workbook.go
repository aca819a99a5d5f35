package feed

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/format/xlsx"
)

// MaxSheets is the most sheets among which the one to read is looked for.
const MaxSheets = 250

func (r *reading) readWorkbook(f source) error {
	book, err := openWorkbook(f)
	if err != nil {
		return fmt.Errorf("%s cannot be read as a workbook: %w", f.name, err)
	}
	sheets, err := chooseSheets(book, r.Options)
	if err != nil {
		return inFile(f.name, err)
	}
	return r.each(len(sheets), &r.at.Sheets, func(i int) error {
		return readSheet(f.name+"/"+sheets[i].Name, book, sheets[i], r.Options, r.visit)
	})
}

func openWorkbook(f source) (*xlsx.Workbook, error) {
	content, size, err := f.whole()
	if err != nil {
		return nil, err
	}
	archive, err := openZip(content, size)
	if err != nil {
		return nil, fmt.Errorf("%w; it may be cut off, have a password, or be in an older format", err)
	}
	if err := checkMembers(archive.File, size); err != nil {
		return nil, err
	}
	return xlsx.Open(archive)
}

// sampledSheet is a sheet, with what its first rows show.
type sampledSheet struct {
	xlsx.Sheet
	layout
	// headerRow is the number of the header's row, or 0 if the sheet is empty.
	headerRow int64
	// isTable is true if it has several columns, and rows below its header.
	isTable bool
}

// chooseSheets returns the sheets that the options name or, failing that, the one with the needed columns.
func chooseSheets(book *xlsx.Workbook, options Options) ([]sampledSheet, error) {
	var names []string
	var sheets []sampledSheet
	for _, sheet := range book.Sheets {
		names = append(names, sheet.Name)
		// A sheet's name cannot hold the characters that make a pattern.
		named, _ := path.Match(Fold(options.Sheet), Fold(sheet.Name))
		if !named && (options.Sheet != "" || sheet.Hidden) {
			continue
		}
		if len(sheets) == MaxSheets {
			return nil, fmt.Errorf("it has more than %d sheets; name one with the sheet option", MaxSheets)
		}
		sampled, err := sampleSheet(book, sheet, options)
		if err != nil {
			return nil, fmt.Errorf("sheet %s: %w", Excerpt(sheet.Name), err)
		}
		sheets = append(sheets, sampled)
	}
	switch {
	case len(sheets) == 0:
		return nil, fmt.Errorf("there is no sheet %q%s", options.Sheet, problem.Suggest(options.Sheet, names))
	case options.Sheet != "":
		return sheets, nil
	}
	return bestSheet(sheets)
}

// bestSheet fails if another sheet looks as if it held rows of the same kind, which would go unread.
func bestSheet(sheets []sampledSheet) ([]sampledSheet, error) {
	rank := func(s sampledSheet) []int {
		return []int{s.known.required, s.known.wanted, count(s.isTable), count(s.headerRow > 0)}
	}
	best := slices.MaxFunc(sheets, func(a, b sampledSheet) int { return slices.Compare(rank(a), rank(b)) })
	for _, other := range sheets {
		similar := 2*other.known.total() > best.known.total() || best.known.total() == 0
		hasRows := other.isTable || (other.hasBody && !best.isTable)
		if other.Sheet != best.Sheet && hasRows && other.known.required == best.known.required && similar {
			return nil, fmt.Errorf(`the sheets %s and %s could both be meant; name one with the sheet option, `+
				`or several with a pattern such as "*"`, Excerpt(best.Name), Excerpt(other.Name))
		}
	}
	return []sampledSheet{best}, nil
}

func sampleSheet(book *xlsx.Workbook, sheet xlsx.Sheet, options Options) (sampledSheet, error) {
	sampled := sampledSheet{Sheet: sheet}
	rows, err := book.Rows(sheet)
	if err != nil {
		return sampled, err
	}
	defer rows.Close()
	reader := sheetRows{cells: rows}
	var values [][]string
	var numbers []int64
	widest := 0
	for len(values) < sampleRows {
		rec, err := reader.read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return sampled, err
		}
		if rec.blank() {
			continue
		}
		// An empty row below a title helps to tell it from the header.
		if len(numbers) > 0 && rec.line > numbers[len(numbers)-1]+1 {
			values = append(values, nil)
			numbers = append(numbers, rec.line-1)
		}
		values = append(values, slices.Clone(rec.values))
		numbers = append(numbers, rec.line)
		widest = max(widest, len(rec.values))
	}
	// Saved as CSV, every row would be as wide as the widest.
	sample := make([]sampleRow, len(values))
	for i, row := range values {
		padded := make([]string, widest)
		for position, value := range row {
			padded[position] = Trim(value)
		}
		sample[i] = newSampleRow(padded, false)
	}
	sampled.layout = fitLayout(sample, options)
	if sampled.header < len(sample) {
		sampled.headerRow = numbers[sampled.header]
		sampled.isTable = sampled.hasBody && sample[sampled.header].filled > 1
	}
	return sampled, nil
}

// sheetRows reads a sheet of a workbook.
type sheetRows struct {
	*Reader
	cells *xlsx.Rows
	row   record
	// uncalculated has the positions of the row's formulas that have no saved result.
	uncalculated []int
	rawHeader    []string
}

func readSheet(name string, book *xlsx.Workbook, sheet sampledSheet, options Options, visit func(*Reader) error) error {
	cells, err := book.Rows(sheet.Sheet)
	if err != nil {
		return inFile(name, err)
	}
	defer cells.Close()
	s := &sheetRows{Reader: &Reader{Name: name, Sheet: sheet.Name}, cells: cells}
	s.rows = s
	if options.NoHeader {
		s.nameColumns(sheet.cells, options)
	} else {
		err = s.readHeader(sheet.headerRow, options)
	}
	if err == nil {
		err = s.chooseColumns(options, "; check the sheet's header, and the sheet option")
	}
	if err != nil {
		return inFile(name, err)
	}
	return visit(s.Reader)
}

func (s *sheetRows) readHeader(number int64, options Options) error {
	if number == 0 {
		return errEmpty
	}
	if err := s.readTo(number); err != nil {
		return err
	}
	header := make([]string, len(s.row.values))
	for i, value := range s.row.values {
		// A heading that is wrapped in its cell has a line break where it is typed with a space.
		header[i] = Trim(strings.NewReplacer(" \n", " ", "\r\n", " ", "\n", " ").Replace(value))
	}
	if len(header) > 1 {
		s.rawHeader = slices.Clone(s.row.values)
	}
	return s.setHeader(number, header, options)
}

func (s *sheetRows) read() (*record, error) {
	row, err := s.cells.Next()
	if err != nil {
		return nil, err
	}
	s.row.reset(row.Number)
	s.uncalculated = s.uncalculated[:0]
	for _, cell := range row.Cells {
		if cell.Column >= MaxColumns {
			return nil, &lineError{row.Number, fmt.Sprintf("the row has more than %d columns", MaxColumns)}
		}
		if cell.Kind == xlsx.Uncalculated {
			s.uncalculated = append(s.uncalculated, cell.Column)
		}
		s.row.set(cell.Column, cell.Text, cell.Kind == xlsx.Number)
	}
	return &s.row, nil
}

func (s *sheetRows) readTo(number int64) error {
	for s.row.line < number {
		if _, err := s.read(); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheetRows) nextChunk() (func() Chunk, error) {
	return s.gather(func() (*record, error) {
		rec, err := s.read()
		if err != nil {
			return nil, err
		}
		// A cell cannot stray into the next column, so one that has no heading is only a note beside the table.
		rec.values = rec.values[:min(len(rec.values), len(s.Header))]
		if slices.Equal(rec.values, s.rawHeader) {
			rec.reset(rec.line)
		}
		for _, position := range s.uncalculated {
			// Taken as blank, it would clear a value.
			if slices.Contains(s.kept, position) {
				rec.flaw = fmt.Sprintf("the formula under %s has no saved result; open the workbook and save it again",
					s.Header[position])
			}
		}
		return rec, nil
	})
}

func (s *sheetRows) rowText(line int64) (string, error) {
	err := s.readTo(line)
	padding := make([]string, max(0, len(s.Header)-len(s.row.values)))
	return csvText(slices.Concat(s.row.values, padding)), err
}
