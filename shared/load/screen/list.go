// Package screen matches a list against the hub, and changes nothing.
//
// The list is read and mapped as a source's upload would be. Divide then shares its keys among shards, and Screen
// matches each shard's. The list and the result live beside each other in the data store, until their List is closed.
package screen

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// Advice is a match's advice, or says why a row has none.
type Advice string

// The kinds of advice.
const (
	Act              = Advice(config.Act)
	Ask              = Advice(config.Ask)
	Unmatched Advice = "Unmatched"
	// Rejected marks a row that a load would reject. It has not been screened.
	Rejected Advice = "Rejected"
)

// Line is a line of a screening's result: one match, or a row with none.
type Line struct {
	Key    string `json:"key"`
	Advice Advice `json:"advice"`
	// Score is in bits.
	Score  string `json:"score"`
	VID    string `json:"vid__v"`
	Reason string `json:"reason"`
}

// Header names a line's Cells.
func Header() []string { return []string{"key", "advice", "score", "vid__v", "reason"} }

// Cells returns the line as a row of a file.
func (l Line) Cells() []string { return []string{l.Key, string(l.Advice), l.Score, l.VID, l.Reason} }

// List is a file that waits in the data store to be screened.
type List struct {
	data files.Store
	key  string
}

// NewID returns the ID for a list that is yet to be stored. Nobody can guess it.
func NewID() string { return strings.ToLower(rand.Text()) }

var validID = regexp.MustCompile(`^[a-z2-7]{26}$`)

func listFolder(id string) string { return staging.Root + "screening-" + id + "/list/" }

// At returns the place for a list with an ID, under its file's name.
func At(data files.Store, id, name string) (List, error) {
	if !validID.MatchString(id) || strings.Contains(name, "/") {
		return List{}, problem.Usagef("%.200q cannot be the name of a file", id+"/"+name)
	}
	list := List{data, listFolder(id) + name}
	return list, files.CheckKey(list.key)
}

// ErrGone reports a list that was never stored, or has been deleted with its result.
var ErrGone = errors.New("the file was not uploaded, or is no longer kept: upload it again")

// Find returns the list that has been stored under an ID.
func Find(ctx context.Context, data files.Store, id string) (List, error) {
	if !validID.MatchString(id) {
		return List{}, ErrGone
	}
	found, err := data.List(ctx, listFolder(id))
	if err != nil || len(found) == 0 {
		return List{}, cmp.Or(err, ErrGone)
	}
	return List{data, found[0].Key}, nil
}

// Of returns the list of a screening job.
func Of(data files.Store, j *job.Job) List { return List{data, j.List} }

// Put stores a list under its file's name. The caller must Close it. If it cannot, a sweep or an erasure will.
func Put(ctx context.Context, data files.Store, name string, content io.Reader) (List, error) {
	list, err := At(data, NewID(), name)
	if err != nil {
		return list, err
	}
	return list, list.Write(ctx, content)
}

// Write stores the list, unless it has been.
func (l List) Write(ctx context.Context, content io.Reader) error {
	return files.WriteNew(ctx, l.data, l.key, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

// Key is where the list is in the data store.
func (l List) Key() string { return l.key }

// Name is that of the list's file.
func (l List) Name() string { return path.Base(l.key) }

// Open opens the list's file.
func (l List) Open(ctx context.Context) (files.File, error) { return l.data.Open(ctx, l.key) }

// Reserve keeps a list for one source, since it has room for only one result. It is safe to repeat.
func (l List) Reserve(ctx context.Context, source string) error {
	key := l.folder() + "source"
	err := files.WriteNew(ctx, l.data, key, func(w io.Writer) error {
		_, err := io.WriteString(w, source)
		return err
	})
	if !errors.Is(err, files.ErrExists) {
		return err
	}
	first, err := files.ReadBytes(ctx, l.data, key)
	if err == nil && string(first) != source {
		err = problem.Usagef("this file has been screened as %s: upload it again to screen it as %s", first, source)
	}
	return err
}

// Request asks for the job that screens the list with a source's map and match settings.
func (l List) Request(source, actor string) job.Request {
	return job.Request{Subscription: source, Initiation: job.Manual, Actor: actor, List: l.key}
}

// folder holds the list and the parts of its result.
func (l List) folder() string { return path.Dir(path.Dir(l.key)) + "/" }

// part is the key of a part of the result. The shards' come in order, and then the rejected rows'.
func (l List) part(number int) string { return fmt.Sprintf("%sresult-%d.csv", l.folder(), number) }

// writePart stores the lines that produce passes to add. A stage that runs twice writes the same.
func (l List) writePart(ctx context.Context, number int, produce func(add func(Line) error) error) error {
	return files.Write(ctx, l.data, l.part(number), func(w io.Writer) error {
		out := csv.NewWriter(w)
		err := produce(func(line Line) error { return out.Write(line.Cells()) })
		out.Flush()
		return errors.Join(err, out.Error())
	})
}

// Lines passes on the result of the list's completed job: its rows in order, and then those that were rejected.
func (l List) Lines(ctx context.Context, j *job.Job, visit func(Line) error) error {
	for number := range j.Shards + 1 {
		file, err := l.data.Open(ctx, l.part(number))
		if errors.Is(err, files.ErrNotFound) {
			err = ErrGone
		}
		if err != nil {
			return fmt.Errorf("reading the result of job %d: %w", j.ID, err)
		}
		if err := errors.Join(readPart(file, visit), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func readPart(part io.Reader, visit func(Line) error) error {
	in := csv.NewReader(part)
	in.FieldsPerRecord = len(Header())
	for {
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(Line{Key: cells[0], Advice: Advice(cells[1]), Score: cells[2], VID: cells[3], Reason: cells[4]})
		}
		if err != nil {
			return err
		}
	}
}

// Close deletes the list and its result.
func (l List) Close(ctx context.Context) error {
	all, err := l.data.List(ctx, l.folder())
	for _, file := range all {
		err = errors.Join(err, l.data.Delete(ctx, file.Key))
	}
	return err
}
