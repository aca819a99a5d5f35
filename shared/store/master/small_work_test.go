package master_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// byNumber gives each HCP its last name, which is a number, as its one block key.
var byNumber = master.Indexer{Signature: "number", Keys: func(chunk *master.Chunk) (column.Ints, *column.Text) {
	t := chunk.Entity()
	field, _ := t.Object.Field(lastName)
	keys := &column.Text{}
	for row := range t.Rows {
		if number, err := strconv.Atoi(t.Fields[field.Index].At(row)); err == nil {
			keys.Data = binary.LittleEndian.AppendUint32(keys.Data, uint32(number))
		}
		keys.EndValue()
	}
	return t.Owner, keys
}}

func numberedKey(number int) record.Key {
	return record.Key{Source: "crm", Item: "HCP", Value: fmt.Sprint("key", number)}
}

// fill commits HCPs with an address each, whose keys and last names have their numbers, and returns their VIDs.
func (f *fixture) fill(count, rangeSize int) (vids []int64) {
	f.commit(func(d *master.Draft) {
		d.RangeSize = rangeSize
		var entities []*record.Entity
		for number := range count {
			e := newEntity(d)
			c := contribute(d, e, model.HCP, "crm")
			c.Key = numberedKey(number)
			c.KeyStatus = model.Active
			set(d, c, lastName, strconv.Itoa(number))
			set(d, contribute(d, e, model.Address, "crm"), line1, fmt.Sprint(number, " Elm St"))
			entities = append(entities, e)
			vids = append(vids, e.VID)
		}
		f.must(d.Put(f.t.Context(), entities...))
	})
	return vids
}

// indexByNumber stores the byNumber index of every part.
func (f *fixture) indexByNumber() {
	f.commit(func(d *master.Draft) {
		d.Indexers = map[string]master.Indexer{model.HCP: byNumber}
		_, err := d.Candidates(f.t.Context(), model.HCP, nil)
		f.must(err)
		d.Touch()
	})
}

func (f *fixture) storedBytes() (bytes int64) {
	stored, err := f.Data.List(f.t.Context(), master.Root)
	f.must(err)
	for _, file := range stored {
		bytes += file.Size
	}
	return bytes
}

func TestProbesAgreeWithOrWithoutIndexAndCache(t *testing.T) {
	const smallCache = 300 << 10
	f := newFixture(t, crmFirst)
	vids := f.fill(6000, 5000)
	f.update(vids[4100], lastName, "7")
	expect := func() {
		t.Helper()
		for _, f.Cache = range []*master.Cache{master.NewCache(1 << 30), nil, master.NewCache(smallCache)} {
			head := f.head()
			for range 2 {
				found, err := head.WithBlockKeys(t.Context(), model.HCP, byNumber, []uint32{5999, 7, 7, 123_456})
				f.must(err)
				hubtest.Equal(t, found, []int64{vids[7], vids[4100], vids[5999]})
				e, err := head.WithKey(t.Context(), numberedKey(4099))
				f.must(err)
				hubtest.Equal(t, e.Children[0].Value(line1), "4099 Elm St")
				hubtest.Equal(t, f.get(head, vids[4100]).Master.Value(lastName), "7")
			}
		}
		if f.Cache.Memory() > smallCache {
			t.Errorf("the cache holds %d bytes", f.Cache.Memory())
		}
	}
	before := f.storedBytes()
	expect()
	hubtest.Equal(t, f.storedBytes(), before)
	f.indexByNumber()
	expect()
	f.sweep(time.Now().Add(time.Hour), time.Time{})
	expect()
	f.expectSound()
}

// openCounter counts the files that are opened.
type openCounter struct {
	files.Store
	opened atomic.Int64
}

func (c *openCounter) Open(ctx context.Context, key string) (files.File, error) {
	c.opened.Add(1)
	return c.Store.Open(ctx, key)
}

func TestACacheTooSmallForEveryIndexKeepsMostOfThem(t *testing.T) {
	const ranges = 40
	f := newFixture(t, crmFirst)
	vids := f.fill(ranges*200, 200)
	f.indexByNumber()
	counter := &openCounter{Store: f.Data}
	f.Data = counter
	openedWhenWarm := func(cache *master.Cache) int64 {
		f.Cache = cache
		head := f.head()
		for range 2 {
			counter.opened.Store(0)
			found, err := head.WithBlockKeys(t.Context(), model.HCP, byNumber, []uint32{7})
			f.must(err)
			hubtest.Equal(t, found, []int64{vids[7]})
		}
		return counter.opened.Load()
	}
	roomy := master.NewCache(1 << 30)
	hubtest.Equal(t, openedWhenWarm(roomy), 0)
	if opened := openedWhenWarm(master.NewCache(roomy.Memory() * 9 / 10)); opened > ranges/2 {
		t.Errorf("a warm probe opened %d of %d indexes", opened, ranges)
	}
}

func TestSmallCommitsStoreLittleAndKeepEverySnapshot(t *testing.T) {
	const commits = 80
	f := newFixture(t, crmFirst)
	vids := f.fill(3000, 100)
	before := f.storedBytes()
	var pins []master.Pin
	edited := func(commit int) int64 { return vids[commit*37] }
	for commit := range commits {
		f.update(edited(commit), lastName, "Changed")
		pins = append(pins, f.head().Pin)
	}
	if each := (f.storedBytes() - before) / commits; each > 16<<10 {
		t.Errorf("a commit stored %d bytes", each)
	}
	for commit, pin := range pins[:commits-1] {
		snapshot, err := f.At(t.Context(), pin)
		f.must(err)
		hubtest.Equal(t, snapshot.Commit, pin.Commit)
		hubtest.Equal(t, f.get(snapshot, edited(commit/2)).Master.Value(lastName), "Changed")
		hubtest.Equal(t, f.get(snapshot, edited(commit)).Master.Value(lastName), "Changed")
		hubtest.Equal(t, f.get(snapshot, edited(commit+1)).Master.Value(lastName), strconv.Itoa((commit+1)*37))
	}
	f.sweep(time.Now().Add(time.Hour), time.Time{})
	f.expectSound()
}

func TestAnErasureLeavesNoIndexOfThePerson(t *testing.T) {
	f := newFixture(t, crmFirst)
	vids := f.fill(600, 20)
	f.update(vids[5], lastName, "700")
	earlier := f.head()
	d := f.begin()
	d.Indexers = map[string]master.Indexer{model.HCP: byNumber}
	f.must(d.Erase(t.Context(), model.HCP, vids[5:6]))
	f.must(d.Commit(t.Context(), master.Author{Action: master.ActionErase}))

	head, err := earlier.Latest(t.Context())
	f.must(err)
	byKey, err := head.MayHold(t.Context(), model.HCP, slices.Values([]record.Key{numberedKey(5)}))
	f.must(err)
	byBlock, err := head.WithBlockKeys(t.Context(), model.HCP, byNumber, []uint32{5, 700})
	f.must(err)
	hubtest.Equal(t, len(byKey)+len(byBlock), 0)
	if slices.Contains(head.Files(), earlier.Pin.Manifest) {
		t.Error("the snapshot still needs a manifest that indexed the person")
	}
}

func TestADryRunNeverLeavesAStaleEntity(t *testing.T) {
	f := newFixture(t, crmFirst)
	f.JobCache = master.NewCache(master.JobCacheBytes)
	vids := f.fill(100, 100)
	rename := func(d *master.Draft, dry bool, vids ...int64) {
		written, err := d.Rewrite(t.Context(), d.Ranges[model.HCP][0], vids, master.Editor{
			DryRun: dry,
			Edit: func(e *record.Entity) error {
				set(d, &e.Sources[0], lastName, e.Master.Value(lastName)+"x")
				return nil
			},
		})
		f.must(err)
		d.Apply(written)
	}
	f.commit(func(d *master.Draft) {
		rename(d, true, vids[1], vids[2], vids[5])
		if f.JobCache.Memory() == 0 {
			t.Error("the dry run kept nothing")
		}
		rename(d, false, vids[0], vids[2], vids[3])
		rename(d, true, vids[2])
		rename(d, false, vids[7])
		rename(d, false, vids[2])
	})
	head := f.head()
	for number, want := range []string{"0x", "1", "2xx", "3x", "4", "5", "6", "7x"} {
		e := f.get(head, vids[number])
		hubtest.Equal(t, e.Master.Value(lastName), want)
		hubtest.Equal(t, e.Children[0].Value(line1), fmt.Sprint(number, " Elm St"))
	}
	f.expectSound()
}

func TestABusyHubKeepsItsLatestSnapshots(t *testing.T) {
	const extra = 10
	f := newFixture(t, crmFirst)
	vid := f.add("1", lastName, "0")
	pins := []master.Pin{f.head().Pin}
	for i := 1; i < master.BusyCommits+extra; i++ {
		f.update(vid, lastName, strconv.Itoa(i))
		pins = append(pins, f.head().Pin)
	}
	oldestAfterSweep := func(busy time.Time) int {
		garbage, err := f.Garbage(t.Context(), master.Cutoffs{Busy: busy})
		f.must(err)
		for _, file := range garbage {
			f.must(f.Data.Delete(t.Context(), file.Key))
		}
		oldest := len(pins)
		for i, pin := range slices.Backward(pins) {
			snapshot, err := f.At(t.Context(), pin)
			if err != nil {
				break
			}
			if _, err := snapshot.Get(t.Context(), vid); err != nil {
				break
			}
			oldest = i
		}
		return oldest
	}
	hubtest.Equal(t, oldestAfterSweep(time.Now().Add(-time.Hour)), 0)
	hubtest.Equal(t, oldestAfterSweep(time.Now().Add(time.Hour)), extra-1)
	f.expectSound()
}
