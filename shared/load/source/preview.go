package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/pack"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

var previewColumns = []string{"entity_vid__v", "keys", "object", "vid__v", "change", "field", "old", "new"}

var previewFormat = pack.Format{Spreadsheet: true}

// preview is the master values that a simulation would change in one range. A
// first load has a line for every value, so they are kept compressed.
type preview struct {
	packed bytes.Buffer
	packer *s2.Writer
	lines  *pack.Writer
}

func newPreview() *preview {
	p := &preview{}
	p.packer = s2.NewWriter(&p.packed, s2.WriterConcurrency(1), s2.WriterBlockSize(64<<10))
	p.lines = pack.NewWriter(p.packer, previewFormat)
	return p
}

func (p *preview) add(before, after *record.Entity) error {
	var keys []string
	for _, c := range after.Sources {
		if c.Key.Value != "" {
			keys = append(keys, c.Key.String())
		}
	}
	entity, joined := strconv.FormatInt(after.VID, 10), strings.Join(keys, "~")
	shown := func(value string) string { return strings.ReplaceAll(value, model.ValueSeparator, "~") }
	for _, d := range record.Diff(before, after) {
		vid := strconv.FormatInt(d.VID, 10)
		err := p.lines.Row(entity, joined, d.Object, vid, string(d.Change), d.Field, shown(d.Old), shown(d.New))
		if err != nil {
			return err
		}
	}
	return nil
}

func stagedPreview(write int) string { return "source/preview-" + strconv.Itoa(write) }

func (p *preview) stage(ctx context.Context, area *staging.Area, write int) error {
	if err := errors.Join(p.lines.Flush(), p.packer.Close()); err != nil {
		return err
	}
	return staging.Put(ctx, area, stagedPreview(write), staging.Bytes, p.packed.Bytes())
}

// stageMergePreview compares the entities that the draft has merged with what they were before the load.
func (l *load) stageMergePreview(ctx context.Context, p plan) error {
	before, err := l.draft.Store().At(ctx, l.draft.Pin)
	if err != nil {
		return err
	}
	preview := newPreview()
	for vids := range slices.Chunk(slices.Sorted(maps.Keys(p.merging())), master.DefaultRangeSize) {
		earlier, earlierErr := before.Get(ctx, vids...)
		now, nowErr := l.draft.Get(ctx, vids...)
		if err := errors.Join(earlierErr, nowErr); err != nil {
			return err
		}
		for _, vid := range vids {
			// A directory's record, or a waiting row, leaves nothing behind.
			if now[vid] == nil {
				continue
			}
			if err := preview.add(cmp.Or(earlier[vid], &record.Entity{}), now[vid]); err != nil {
				return err
			}
		}
	}
	return preview.stage(ctx, l.run.Staging, len(p.Writes.Ranges))
}

// publishPreview writes a simulation's changes beside the match logs, because
// it too shows other sources' values.
func (l *load) publishPreview(ctx context.Context, p plan) error {
	if err := l.stageMergePreview(ctx, p); err != nil {
		return err
	}
	key := fmt.Sprintf("%s/%s-SIMULATION-job-%d.csv", config.LogsFolder, l.run.Job.Subscription, l.run.Job.ID)
	err := files.Write(ctx, l.run.Exchange, key, func(out io.Writer) error {
		_, err := out.Write(previewFormat.AppendRow(nil, previewColumns...))
		// The merges come after the last write.
		for write := 0; write <= len(p.Writes.Ranges) && err == nil; write++ {
			var packed []byte
			if packed, err = staging.Get(ctx, l.run.Staging, stagedPreview(write), staging.Bytes); err == nil {
				_, err = io.Copy(out, s2.NewReader(bytes.NewReader(packed)))
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return l.run.Update(ctx, func(j *job.Job) { j.AddFiles(key) })
}
