package normal

import (
	"maps"
	"slices"
	"sync"
)

// Nicknames knows which given names are forms of one another.
type Nicknames struct {
	known map[string]KnownName
	maybe bitmap
	// lines[n] lists the table's lines that hold name n, and heads[line] is a line's first name.
	lines [][]int
	heads []string
}

// KnownName is a name's number in the table, or zero if it is not there.
type KnownName uint32

func (c *Country) readNicknames(e entry) error {
	if c.Fold(e.head) == "" {
		return errNoHead
	}
	c.nicknames = append(c.nicknames, append([]string{e.head}, e.forms...))
	return c.members(&c.givenNames)(e)
}

// readLookalikes takes in given names that are known only so as to be told from names that look like them.
func (c *Country) readLookalikes(e entry) error {
	c.lookalikes = append(c.lookalikes, e.forms...)
	return nil
}

// builtInNicknames has, by *Country, a function that returns its table with no additions.
var builtInNicknames sync.Map

// Nicknames returns the country's table with a hub's additions. It never changes.
func (c *Country) Nicknames(added map[string][]string) *Nicknames {
	if len(added) > 0 {
		return c.newNicknames(added)
	}
	kept, _ := builtInNicknames.LoadOrStore(c, sync.OnceValue(func() *Nicknames { return c.newNicknames(nil) }))
	table, _ := kept.(func() *Nicknames)
	return table()
}

func (c *Country) newNicknames(added map[string][]string) *Nicknames {
	n := &Nicknames{known: map[string]KnownName{}, lines: [][]int{nil}}
	normaliser := Normaliser{country: c}
	lists := slices.Clone(c.nicknames)
	for _, name := range slices.Sorted(maps.Keys(added)) {
		lists = append(lists, append([]string{name}, added[name]...))
	}
	for _, list := range lists {
		var forms []string
		for _, raw := range list {
			if form := normaliser.Normal(Name, raw); len(form) > 0 {
				forms = append(forms, string(form))
			}
		}
		if len(forms) > 1 {
			n.add(forms)
		}
	}
	for _, raw := range c.lookalikes {
		if name := string(normaliser.Normal(Name, raw)); name != "" && n.known[name] == 0 {
			n.add([]string{name})
		}
	}
	return n
}

func (n *Nicknames) add(forms []string) {
	for _, form := range forms {
		if n.known[form] == 0 {
			n.maybe.add([]byte(form))
			n.known[form] = KnownName(len(n.lines))
			n.lines = append(n.lines, nil)
		}
		n.lines[n.known[form]] = append(n.lines[n.known[form]], len(n.heads))
	}
	n.heads = append(n.heads, forms[0])
}

// Find looks up a name in normal form.
func (n *Nicknames) Find(name string) KnownName {
	if !n.maybe.has([]byte(name)) {
		return 0
	}
	return n.known[name]
}

// Related reports whether two names are forms of one name.
func (n *Nicknames) Related(a, b KnownName) bool {
	return slices.ContainsFunc(n.lines[a], func(line int) bool { return slices.Contains(n.lines[b], line) })
}

// Forms returns, sorted, the names that are Related to one.
func (n *Nicknames) Forms(name KnownName) []string {
	var forms []string
	for form, other := range n.known {
		if n.Related(name, other) {
			forms = append(forms, form)
		}
	}
	slices.Sort(forms)
	return forms
}

// Formal returns the name that a nickname most often stands for, or else the name itself.
func (n *Nicknames) Formal(name string) string {
	if known := n.Find(name); known != 0 {
		return n.heads[n.lines[known][0]]
	}
	return name
}

// Initials returns a bit for the first letter of each formal name that a name may stand for.
func (n *Nicknames) Initials(name KnownName) uint32 {
	var letters uint32
	for _, line := range n.lines[name] {
		if initial := n.heads[line][0]; isLetter(initial) {
			letters |= 1 << (initial - 'a')
		}
	}
	return letters
}
