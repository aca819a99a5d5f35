package record

import (
	"math"
	"slices"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
)

// DerivationVersion changes whenever the same contributions and settings would give other records.
// A hub that was derived under another version is derived again.
const DerivationVersion = 2

// stewardRank is better than any that a system can have.
const stewardRank = math.MinInt

// Deriver works out master records from contributions. It keeps scratch space
// and caches, so each worker has its own.
type Deriver struct {
	config  *config.Config
	ranks   map[rankKey][]int
	special map[*model.Object]*specialFields
	// hasDirectories is false for most hubs, and then saves a lookup per record.
	hasDirectories bool
	voters         []voter
	previous       []Record
	grouper        grouper
	ballot         ballot
}

type rankKey struct {
	system string
	object *model.Object
}

// specialFields are those of an object that survivorship treats specially. A position is -1 if it has no such field.
type specialFields struct {
	state, candidate int
	optOuts          []*model.Field
}

// NewDeriver returns one that ranks systems as a configuration does.
func NewDeriver(cfg *config.Config) *Deriver {
	d := &Deriver{config: cfg, ranks: map[rankKey][]int{}, special: map[*model.Object]*specialFields{}}
	for _, system := range cfg.Systems {
		d.hasDirectories = d.hasDirectories || system.Directory
	}
	return d
}

// Derive sets the entity's master record and children. Their stamps are those
// of the earlier records with the same VIDs.
func (d *Deriver) Derive(e *Entity) {
	d.previous = append(d.previous[:0], e.Children...)
	e.Children = e.Children[:0]
	e.Master.Object = e.Object
	e.Master.VID = e.VID
	earlier := e.Master.Values
	e.dropEndedNotice()
	switch {
	case len(e.Sources) == 0 && e.MergedInto != 0 && e.InHub():
		e.Master.Values = e.copyValues(e.Object, e.Master.Values)
		e.Master.Values[d.specialFieldsOf(e.Object).state] = model.MergedInto
	case e.IsNotice() || d.OutsideHub(e.Sources):
		e.Master = Record{}
	default:
		e.StopWaiting()
		e.Master.Values = d.survivors(e, e.Sources, e.Master.Values)
	}
	for i := range e.Sources {
		e.Sources[i].Record = e.VID
	}
	d.deriveChildren(e)
	d.deriveProtection(e, earlier)
}

// OutsideHub reports whether all of some contributions are waiting or are directories', and so make no record.
func (d *Deriver) OutsideHub(sources []Contribution) bool {
	for i := range sources {
		if !sources[i].Waiting && !d.isDirectory(sources[i].System) {
			return false
		}
	}
	return true
}

func (d *Deriver) isDirectory(name string) bool {
	if !d.hasDirectories {
		return false
	}
	system, ok := d.config.Systems[name]
	return ok && system.Directory
}

// survivors returns a record's master values, given its earlier ones.
func (d *Deriver) survivors(e *Entity, sources []Contribution, earlier []string) []string {
	object := sources[0].Object
	if len(sources) == 1 && sources[0].System != Steward && !e.deactivated(&sources[0]) {
		return sources[0].Values
	}
	values := e.NewValues(object)
	voters, active := d.votersAmong(e, sources)
	for field := range values {
		// Where all agree, as most do, it does not matter whose value it is.
		if value, disputed := firstValue(voters, field); active && !disputed && value != Cleared {
			values[field] = value
			continue
		}
		winner := d.ballot.winner(voters, object.Fields[field])
		switch {
		case !active && earlier != nil && (winner == nil || winner.System != Steward):
			values[field] = earlier[field]
		case winner != nil && winner.Values[field] != Cleared:
			values[field] = winner.Values[field]
		}
	}
	if status := object.Status; !active && status != nil {
		if !slices.ContainsFunc(voters, func(v voter) bool { return v.corrects(status.Index) }) {
			values[status.Index] = model.Inactive
		}
	}
	candidate := d.specialFieldsOf(object).candidate
	if active && candidate >= 0 && values[candidate] == model.Yes && d.confirms(voters, object.Fields[candidate]) {
		values[candidate] = ""
	}
	d.applyOptOuts(values, sources)
	return values
}

// applyOptOuts lets an opt-out stand, and end, whatever its source's rank or its key's status.
func (d *Deriver) applyOptOuts(values []string, sources []Contribution) {
	for _, field := range d.specialFieldsOf(sources[0].Object).optOuts {
		if slices.ContainsFunc(sources, func(c Contribution) bool { return c.Values[field.Index] == model.Yes }) {
			values[field.Index] = model.Yes
		} else if values[field.Index] == model.Yes {
			values[field.Index] = model.No
		}
	}
}

// confirms reports whether a source that sends a record as an ordinary one ranks
// as well as any that calls it a candidate. Otherwise a record would stay out of
// exports only because a lesser source had sent it first. A merge with an
// ordinary record confirms it whatever the ranks.
func (d *Deriver) confirms(voters []voter, field *model.Field) bool {
	best := d.ballot.winner(voters, field)
	candidate := field.Index
	return slices.ContainsFunc(voters, func(v voter) bool {
		merged := v.Former != best.Former && best.System != Steward
		return v.System != Steward && v.Values[candidate] == "" && (merged || v.ranks[candidate] <= best.ranks[candidate])
	})
}

// activity says how far a source still stands by its contribution. Lower is more.
type activity int

const (
	live activity = iota
	deletedAtSource
	deactivated
)

// votersAmong returns the contributions that take part in survivorship: the
// steward's, and the most active of the sources', so that one source's deletion
// does not delete what others still send. It also reports whether any source's key is active.
func (d *Deriver) votersAmong(e *Entity, sources []Contribution) (voters []voter, active bool) {
	state := d.specialFieldsOf(sources[0].Object).state
	activityOf := func(c *Contribution) activity {
		switch {
		case e.deactivated(c):
			return deactivated
		case c.Values[state] == model.Deleted:
			return deletedAtSource
		}
		return live
	}
	best := deactivated
	onlySteward := true
	for i := range sources {
		if c := &sources[i]; c.System != Steward {
			best = min(best, activityOf(c))
			onlySteward = false
		}
	}
	d.voters = d.voters[:0]
	for i := range sources {
		if c := &sources[i]; c.System == Steward || activityOf(c) == best {
			d.voters = append(d.voters, voter{Contribution: c, ranks: d.ranksOf(c)})
		}
	}
	d.ballot.setCountry(d.voters, e)
	return d.voters, best != deactivated || onlySteward
}

// deactivated reports whether a contribution's key is not active. A child also
// lapses with the key that it came with, if that is its own system's.
func (e *Entity) deactivated(c *Contribution) bool {
	if c.Deactivated() {
		return true
	}
	for i := range e.Sources {
		if e.Sources[i].ID == c.Via {
			return e.Sources[i].Deactivated() && e.Sources[i].System == c.System
		}
	}
	return false
}

func (d *Deriver) ranksOf(c *Contribution) []int {
	key := rankKey{c.System, c.Object}
	if ranks, ok := d.ranks[key]; ok {
		return ranks
	}
	ranks := make([]int, len(c.Object.Fields))
	for i, field := range c.Object.Fields {
		ranks[i] = stewardRank
		if c.System != Steward {
			ranks[i] = d.config.Rank(c.System, c.Object.Name, field.Name)
		}
	}
	d.ranks[key] = ranks
	return ranks
}

func (d *Deriver) specialFieldsOf(object *model.Object) *specialFields {
	if s, ok := d.special[object]; ok {
		return s
	}
	s := &specialFields{state: fieldIndex(object, model.RecordState), candidate: fieldIndex(object, model.Candidate)}
	s.optOuts = OptOutFields(object)
	d.special[object] = s
	return s
}

func fieldIndex(object *model.Object, name string) int {
	if field, ok := object.Field(name); ok {
		return field.Index
	}
	return -1
}
