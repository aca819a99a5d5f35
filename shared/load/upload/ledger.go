package upload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"
	"time"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/port/files"
	"github.com/tributary-mdm/tributary/shared/port/state"
)

// LedgerFolder is the data store's folder for the lists of consumed uploads.
const LedgerFolder = "uploads/"

const (
	ledgerFormat = 1
	// kindLedger items point at a subscription's current ledger. The list itself
	// is a file, because years of uploads would outgrow a state item.
	kindLedger = "upload-ledger"
	// ledgerLife is how long a replaced ledger stays for those still reading it.
	ledgerLife = time.Hour
)

// ledger is what a subscription has consumed.
type ledger struct {
	Format int `json:"format"`
	// Consumed is by the upload's key.
	Consumed map[string]ledgerEntry `json:"consumed"`
	// Latest has the last upload to be loaded under each alias, in lower case. It outlasts the file.
	Latest map[string]latestUpload `json:"latest,omitempty"`
	// LastJob is the latest to have consumed any.
	LastJob int64 `json:"last_job,omitempty"`

	// key is where the ledger is stored, and version is that of the state item that points at it.
	key     string
	version int64
}

// ledgerEntry records what became of one version of an upload.
type ledgerEntry struct {
	Version    string `json:"version"`
	Job        int64  `json:"job,omitempty"`
	PassedOver bool   `json:"passed_over,omitempty"`
}

func (e ledgerEntry) status() Status {
	if e.PassedOver {
		return PassedOver
	}
	return Loaded
}

type latestUpload struct {
	Key      string    `json:"key"`
	Modified time.Time `json:"modified"`
}

// Receipt is a version of an upload that a job has dealt with.
type Receipt struct {
	files.Info
	// Alias is empty for a marker.
	Alias      string
	PassedOver bool
}

func loadLedger(ctx context.Context, ports job.Ports, code string) (*ledger, error) {
	l := &ledger{Format: ledgerFormat, Consumed: map[string]ledgerEntry{}, Latest: map[string]latestUpload{}}
	var err error
	l.key, l.version, err = state.Load[string](ctx, ports.State, state.Key{Kind: kindLedger, ID: code})
	if errors.Is(err, state.ErrNotFound) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	content, err := files.ReadBytes(ctx, ports.Data, l.key)
	if err == nil {
		err = json.Unmarshal(content, l)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the list of loaded uploads, %s: %w", l.key, err)
	}
	if l.Format > ledgerFormat {
		return nil, fmt.Errorf("%s was written by a newer Tributary; upgrade this one", l.key)
	}
	return l, nil
}

// Consume returns the changes that mark a job's uploads as consumed, for the
// transaction that commits it. A job that leaves its uploads waiting has none.
// The receipts of the uploads that it read come last, in the order of reading.
func Consume(ctx context.Context, run *job.Run, receipts []Receipt) ([]state.Change, error) {
	source := run.Source()
	if len(receipts) == 0 || (!run.Job.Saves() && len(source.Map) > 0) {
		return nil, nil
	}
	l, err := loadLedger(ctx, run.Ports, source.Code)
	if err != nil {
		return nil, err
	}
	if err := l.forgetDeleted(ctx, run.Ports, source); err != nil {
		return nil, err
	}
	for _, r := range receipts {
		l.Consumed[r.Key] = ledgerEntry{Version: r.Version, Job: run.Job.ID, PassedOver: r.PassedOver}
		if r.Alias != "" && !r.PassedOver {
			l.Latest[strings.ToLower(r.Alias)] = latestUpload{Key: r.Key, Modified: r.Modified}
		}
	}
	l.LastJob = run.Job.ID
	key, err := l.save(ctx, run)
	if err != nil {
		return nil, err
	}
	change, err := state.Saving(state.Key{Kind: kindLedger, ID: source.Code}, key, l.version)
	return []state.Change{change}, err
}

// forgetDeleted keeps the ledger no longer than the folder's listing.
func (l *ledger) forgetDeleted(ctx context.Context, ports job.Ports, source *config.Source) error {
	listed, err := ports.Exchange.List(ctx, source.Folder+"/")
	present := map[string]bool{}
	for _, f := range listed {
		present[f.Key] = true
	}
	maps.DeleteFunc(l.Consumed, func(key string, _ ledgerEntry) bool {
		return path.Dir(key) == source.Folder && !present[key]
	})
	return err
}

// save writes the ledger under the job's own key, and deletes stale ones.
func (l *ledger) save(ctx context.Context, run *job.Run) (string, error) {
	folder := LedgerFolder + run.Source().Code + "/"
	key := folder + state.NumberID(run.Job.ID) + ".json"
	earlier, err := run.Data.List(ctx, folder)
	if err != nil {
		return "", err
	}
	for i, f := range earlier {
		// Only those before the current one, so a job that outlived its time
		// cannot delete the ledger of a later job.
		if f.Key < l.key && i+1 < len(earlier) && run.Job.Started.Sub(earlier[i+1].Modified) > ledgerLife {
			if err := run.Data.Delete(ctx, f.Key); err != nil {
				return "", err
			}
		}
	}
	content, err := json.Marshal(l)
	if err != nil {
		return "", err
	}
	return key, files.WriteBytes(ctx, run.Data, key, content)
}
