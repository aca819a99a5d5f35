package target

import (
	"context"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/export/render"
	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/format/pack"
)

// streams reports whether the package stage extracts the rows itself. With nothing
// to compress, compare or query, shards would only write files for it to copy.
func (d *dataJob) streams() bool {
	isPlainText := d.target.Package.Layout == config.LayoutUncompressed && !d.writesParquet()
	return isPlainText && !d.Tracks && len(d.target.Queries) == 0
}

// stream drafts the package straight from the ranges, and returns what each added.
func (d *dataJob) stream(ctx context.Context, p *pack.Package, c contents) (*pack.Draft, []extracted, error) {
	x, err := d.extractor(ctx)
	if err != nil {
		return nil, nil, err
	}
	ranges := d.ranges()
	stream, err := p.Stream(ctx, d.Exchange, packFiles(d.Staging, p, c), len(ranges))
	if err != nil {
		return nil, nil, err
	}
	results := make([]extracted, len(ranges))
	err = parallel.Each(d.Within(ctx, render.Memory(ranges)), len(ranges), func(ctx context.Context, i int) error {
		result, pages, err := x.renderRange(ctx, taskFor(ranges[i], 0))
		if err != nil {
			return err
		}
		batches := map[string]*column.Batch{}
		for _, page := range pages {
			batches[page.Sheet.Name+p.Extension()] = page.Batch
			result.Segments[page.Sheet.Name] = pack.Segment{Rows: int64(page.Batch.Rows)}
		}
		results[i] = result
		d.Progress(int64(i), int64(len(ranges)))
		return stream.Write(ctx, i, batches)
	})
	if err == nil {
		err = stream.End(ctx)
	}
	if err != nil {
		stream.Discard()
		return nil, nil, err
	}
	return stream.Draft, results, nil
}
