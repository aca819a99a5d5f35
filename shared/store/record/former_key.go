package record

import (
	"slices"

	"github.com/tributary-mdm/tributary/shared/model"
)

// formerKey is the item of the key that stands in for one which has passed to someone else.
const formerKey = "(former key)"

// GiveUpKey frees a contribution's key for someone else. The contribution stays, deactivated and under a key that no
// row has, so that its record keeps its person until they arrive under another key.
func (c *Contribution) GiveUpKey() {
	c.Key = Key{Source: c.Key.Source, Item: formerKey, Value: VIDText(c.ID)}
	c.KeyStatus = model.SourceDeactivated
	c.Digest = 0
	// The key that comes to take its place must find it here.
	c.Provisional = false
}

// ReplaceFormerKey gives a key to one of a system's contributions that has given up its own. It returns that
// contribution's position, or -1 if the entity has none.
func (e *Entity) ReplaceFormerKey(system string, key Key) int {
	at := slices.IndexFunc(e.Sources, func(c Contribution) bool { return c.Key.Item == formerKey && c.System == system })
	if at >= 0 {
		e.Sources[at].Key = key
	}
	return at
}

// restoreKeyNames gives contributions back the keys that the step took from them. One whose earlier key is still in
// use keeps the key that it has, which may in turn hold back another.
func (r *reversal) restoreKeyNames() {
	// claims has the edits to reverse, each under the key that it would restore.
	claims := map[systemKey]edit{}
	yields := map[*placed]bool{}
	for _, e := range r.edits {
		if !e.changesKey() {
			continue
		}
		if now := r.find(e.after.handle()); now != nil && now.Key == e.after.Key && r.frozen[now.key()] == 0 {
			claims[systemKey{now.Object.Name, now.System, e.before.Key}] = e
			yields[now] = true
		}
	}
	for key, holder := range r.byKey {
		if holder.exists() && !yields[holder] {
			r.refuseClaims(claims, key, max(r.frozen[holder.key()], r.later.loaded[holder.key()]))
		}
	}
	for _, e := range claims {
		delete(r.byKey, r.find(e.after.handle()).systemKey())
	}
	for key, e := range claims {
		now := r.find(e.after.handle())
		now.Key = key.key
		r.byKey[key] = now
		r.changed[now.in] = true
	}
}

// refuseClaims drops the claim to a key that a commit keeps in use, and the claims that waited for that one.
func (r *reversal) refuseClaims(claims map[systemKey]edit, key systemKey, commit int64) {
	for e, claimed := claims[key]; claimed; e, claimed = claims[key] {
		delete(claims, key)
		now := r.find(e.after.handle())
		revert(&now.KeyStatus, e.after.KeyStatus, e.before.KeyStatus)
		r.keep(now.key(), KeptStatus, commit)
		key = now.systemKey()
	}
}
