package extract

import (
	"context"
	"errors"
	"fmt"

	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/load/upload"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// reading is how far one upload has been read, and what has been gathered from it. It lasts from turn to turn.
type reading[T any] struct {
	// Info describes the version that was opened, which may be newer than the one that was listed.
	Info     files.Info
	Bookmark feed.Bookmark
	Finished bool
	Gathered T
}

// readings are by the uploads' paths.
type readings[T any] map[string]*reading[T]

func (r *readings[T]) of(u upload.Upload) *reading[T] {
	if *r == nil {
		*r = readings[T]{}
	}
	if (*r)[u.Path] == nil {
		(*r)[u.Path] = &reading[T]{}
	}
	return (*r)[u.Path]
}

// advance passes the upload's next tables to visit, until it ends or the turn does.
func (r *reading[T]) advance(
	ctx context.Context, e *extraction, u upload.Upload, visit func(*feed.Reader) error,
) error {
	if r.Finished || (e.worked.Swap(true) && e.run.TurnIsOver()) {
		return nil
	}
	file, err := e.from.Open(ctx, u.Path)
	if err != nil {
		return fmt.Errorf("opening %s: %w", u.Path, err)
	}
	if file.Info().Version != r.Info.Version {
		// It is unread, or has been replaced since the last turn.
		*r = reading[T]{Info: file.Info()}
	}
	content := tracked{file, e}
	r.Finished, err = feed.Resume(&r.Bookmark, e.run.TurnIsOver, u.Name(), content, r.Info.Size, e.options[u.Alias], visit)
	return errors.Join(err, file.Close())
}

// tracked reports the job's progress as its file is read.
type tracked struct {
	files.File
	e *extraction
}

func (t tracked) Read(p []byte) (int, error) {
	n, err := t.File.Read(p)
	t.count(n)
	return n, err
}

func (t tracked) ReadAt(p []byte, offset int64) (int, error) {
	n, err := t.File.ReadAt(p, offset)
	t.count(n)
	return n, err
}

func (t tracked) count(bytes int) { t.e.run.Progress(t.e.readBytes.Add(int64(bytes)), t.e.totalBytes) }
