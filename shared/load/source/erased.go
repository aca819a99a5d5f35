package source

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// value returns a row's values by the name of their field.
func (p *piece) value(row int) master.Values {
	return func(field string) string { return p.batch.Text(field).At(row) }
}

// rowsLikeErased returns the rows of a whole piece that may be about someone who has been erased.
func (p *piece) rowsLikeErased(gone master.Erased) []int {
	if len(gone) == 0 || p.isChild() {
		return nil
	}
	var rows []int
	for row := range p.Rows {
		if gone.MayRecognise(p.entry.object.Name, p.value(row)) {
			rows = append(rows, row)
		}
	}
	return rows
}

// erasedFindings is what a load does about the keys of erased people. Those of parts add up.
type erasedFindings struct {
	Skipped int
	// Keys are theirs, and are to be remembered.
	Keys []erasedKey
	// Withheld are the stored records that may be theirs, and Pending those that have turned out to be.
	Withheld, Pending []int64
}

type erasedKey struct {
	Record int64
	Key    record.Key
}

func (f *erasedFindings) add(other erasedFindings) {
	f.Skipped += other.Skipped
	f.Keys = append(f.Keys, other.Keys...)
	f.Withheld = append(f.Withheld, other.Withheld...)
	f.Pending = append(f.Pending, other.Pending...)
}

// erasedKeys finds them in one part.
type erasedKeys struct {
	*resolver
	erasedFindings
}

// markErased sets aside the keys that would bring an erased person back. Their
// rows are skipped, because rejecting them would copy them to a file.
func (r *resolver) markErased(ctx context.Context) (erasedFindings, error) {
	if len(r.gone) == 0 {
		return erasedFindings{}, nil
	}
	e := &erasedKeys{resolver: r}
	byKey := func(_ *piece, _ int, key *int32) {
		if r.gone.Key(r.name(r.keyTable, int(*key))) != 0 {
			r.mark(int(*key), erased)
			e.Skipped++
		}
	}
	r.eachNew(false, byKey)
	r.eachNew(true, byKey)
	err := e.markByValues(ctx)
	return e.erasedFindings, err
}

func (e *erasedKeys) markByValues(ctx context.Context) error {
	people := e.peopleLikeErased()
	keys := slices.Sorted(maps.Keys(people))
	stored, err := e.draft.Get(ctx, e.VIDs.Take(keys)...)
	if err != nil {
		return err
	}
	known := map[int32]bool{}
	for _, key := range keys {
		if record := stored[e.VIDs[key]]; record != nil {
			known[key] = e.judgeKnown(record, *people[key])
		} else {
			e.judgeNew(int(key), *people[key])
		}
	}
	e.dropRows(known)
	return nil
}

// peopleLikeErased gathers the rows under each key that has one like an erased person's.
func (e *erasedKeys) peopleLikeErased() map[int32]*master.Person {
	people := map[int32]*master.Person{}
	for i, rows := range e.likeErased {
		for _, row := range rows {
			if key := e.entityKeys[i][row]; !e.has(int(key), erased) {
				people[key] = &master.Person{}
			}
		}
	}
	for i, keys := range e.entityKeys {
		isAddress := e.pieces[i].entry.object.Name == model.Address
		wanted := len(people) > 0 && (isAddress || !e.pieces[i].isChild())
		if !wanted || !slices.ContainsFunc(keys, func(key int32) bool { return people[key] != nil }) {
			continue
		}
		p := e.pieces[i]
		for row, key := range keys {
			switch {
			case people[key] == nil:
			case isAddress:
				people[key].AddAddress(p.value(row))
			default:
				people[key].AddRow(p.value(row))
			}
		}
	}
	return people
}

// judgeNew skips a new key on any evidence. It remembers one that is surely
// theirs, since its next row may lack what gave it away.
func (e *erasedKeys) judgeNew(key int, person master.Person) {
	record, evidence := e.gone.Recognise(e.objectOf(e.keyTable, key), person)
	if evidence == master.NoEvidence {
		return
	}
	e.mark(key, erased)
	e.Skipped++
	if evidence >= master.NameAndIdentifier {
		e.Keys = append(e.Keys, erasedKey{record, e.name(e.keyTable, key)})
	}
}

// judgeKnown reports whether to skip the rows that a stored record is sent. A record
// is erased only if its own name agrees, so that a mistyped NPI destroys nobody.
func (e *erasedKeys) judgeKnown(rec *record.Entity, rows master.Person) (skip bool) {
	stored := master.PersonOf(rec)
	_, ofRecord := e.gone.Recognise(rec.Object.Name, stored.Gaining(rows))
	_, ofRows := e.gone.Recognise(rec.Object.Name, rows)
	// A namesake may come to work where the person did.
	if ofRecord == master.NoEvidence && (ofRows == master.NoEvidence || ofRows == master.NameAndPlace) {
		return false
	}
	e.Skipped++
	if ofRecord >= master.NPIAndPartOfName {
		e.Withheld = append(e.Withheld, rec.VID)
	}
	if ofRecord >= master.NameAndIdentifier {
		e.Pending = append(e.Pending, rec.VID)
	}
	return true
}

// dropRows leaves the records of some known keys as they are, as if their rows had been rejected.
func (e *erasedKeys) dropRows(skip map[int32]bool) {
	if len(skip) == 0 {
		return
	}
	for _, keys := range e.entityKeys {
		for row, key := range keys {
			if skip[key] {
				e.mark(int(key), rowRejected)
				keys[row] = dropped
			}
		}
	}
}

// saveErased acts on all the parts' findings.
func (l *load) saveErased(ctx context.Context, found erasedFindings) error {
	if found.Skipped == 0 {
		return nil
	}
	gone, err := l.draft.Erased(ctx)
	if err != nil {
		return err
	}
	for _, key := range found.Keys {
		gone.AddKey(key.Record, key.Key)
	}
	for _, vid := range found.Pending {
		gone.AddPending(vid)
	}
	found.Withheld = slices.Compact(slices.Sorted(slices.Values(found.Withheld)))
	if l.run.Job.Saves() {
		err = l.withhold(ctx, found.Withheld)
		if err == nil && len(found.Keys)+len(found.Pending) > 0 {
			err = l.draft.SetErased(ctx, gone)
		}
	}
	if err != nil {
		return err
	}
	return l.run.Update(ctx, func(j *job.Job) { found.warn(j, gone.Pending()) })
}

func (l *load) withhold(ctx context.Context, vids []int64) error {
	records, err := l.draft.Get(ctx, vids...)
	for i := 0; i < len(vids) && err == nil; i++ {
		_, err = l.draft.Withhold(ctx, records[vids[i]])
	}
	return err
}

func (f *erasedFindings) warn(j *job.Job, pending []int64) {
	j.Warn("keys skipped because their records have been erased: %d", f.Skipped)
	var sure, unsure []string
	for _, vid := range f.Withheld {
		if slices.Contains(pending, vid) {
			sure = append(sure, record.VIDText(vid))
		} else {
			unsure = append(unsure, record.VIDText(vid))
		}
	}
	if len(sure) > 0 {
		j.Warn("records that prove to be of erased people, and are erased too once no job is running: %s", listed(sure))
	}
	if len(unsure) > 0 {
		j.Warn("records sent with an erased person's NPI; erase each, or correct its source "+
			"and withdraw any opt-out that this load gave it: %s", listed(unsure))
	}
}

// listed keeps a warning short.
func listed(vids []string) string {
	const most = 20
	if len(vids) > most {
		return strings.Join(vids[:most], ", ") + " and others"
	}
	return strings.Join(vids, ", ")
}
