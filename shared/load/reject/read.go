package reject

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

var header = []string{"file", "line", "column", "reason", "row"}

func fileSuffix(job int64) string { return fmt.Sprintf("-REJECTED-job-%d.csv", job) }

// Line is a line of a rejected-rows file.
type Line struct {
	File   string `json:"file"`
	Line   int64  `json:"line"`
	Column string `json:"column"`
	Reason string `json:"reason"`
	// Row is the start of the row, as its file has it.
	Row string `json:"row"`
}

// Read returns up to limit lines of a job's rejected-rows file, after skipping some.
// If the file is no longer kept, the error is files.ErrNotFound.
func Read(ctx context.Context, exchange files.Store, j *job.Job, skip, limit int) ([]Line, error) {
	lines := []Line{}
	at := slices.IndexFunc(j.Files, func(key string) bool { return strings.HasSuffix(key, fileSuffix(j.ID)) })
	if at < 0 {
		return lines, nil
	}
	file, err := exchange.Open(ctx, j.Files[at])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	in := csv.NewReader(file)
	in.FieldsPerRecord = len(header)
	// The header is line -1.
	for number := -1; len(lines) < limit; number++ {
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", j.Files[at], err)
		}
		if number >= skip {
			line, _ := strconv.ParseInt(cells[1], 10, 64) // Write gave it.
			lines = append(lines, Line{cells[0], line, cells[2], cells[3], fmt.Sprintf("%.500s", cells[4])})
		}
	}
	return lines, nil
}
