package normal

import "strings"

// StreetLine holds the parts of a normal street line, which has them in one order in every country:
//
//	NUMBER STREET # UNIT @ REST box BOX
//
// Any may be missing.
type StreetLine struct {
	// Number is the house number with its letter or range: 14a, 35-37, or 2-4-7 for a block address.
	Number string
	// Street is the street's whole name. A line that has neither a number nor a kind of street is all Street.
	Street string
	// Name is Street without the kinds, directions and particles at its ends.
	Name string
	// Unit is the suite, floor or building.
	Unit string
	// Rest has the other words, such as the name of a building or a district.
	Rest string
	// Box is the number of a post box.
	Box string
}

// The words that start the parts of a normal street line.
const (
	unitMark = "#"
	restMark = "@"
	boxMark  = "box"
)

// Street splits a normal street line into its parts.
func (c *Country) Street(line string) StreetLine {
	var parts StreetLine
	if before, box, found := cutAtMark(line, boxMark); found && isDigit(box[0]) && !strings.Contains(box, " ") {
		line = before
		parts.Box = box
	}
	line, parts.Rest, _ = cutAtMark(line, restMark)
	line, parts.Unit, _ = cutAtMark(line, unitMark)
	if line != "" && isDigit(line[0]) {
		parts.Number, line, _ = strings.Cut(line, " ")
	}
	parts.Street = line
	parts.Name = c.ownName(line)
	return parts
}

// cutAtMark cuts a line around the last place where a mark is a word with others after it.
func cutAtMark(line, mark string) (before, after string, found bool) {
	// Most lines have no mark, which this search shows the soonest.
	if strings.IndexByte(line, mark[len(mark)-1]) < 0 {
		return line, "", false
	}
	at := strings.LastIndex(line, mark)
	end := at + len(mark)
	if at < 0 || at > 0 && line[at-1] != ' ' || end+1 >= len(line) || line[end] != ' ' {
		return line, "", false
	}
	return line[:max(0, at-1)], line[end+1:], true
}

// ownName trims the minor words from both ends of a street. In North Street, the direction is the name.
func (c *Country) ownName(street string) string {
	for _, minor := range [...]StreetRole{AnyKind | Direction | StreetParticle, AnyKind | StreetParticle} {
		if name := c.trimRoles(street, minor); name != "" {
			return name
		}
	}
	return street
}

func (c *Country) trimRoles(street string, roles StreetRole) string {
	start := -1
	end := 0
	for rest := []byte(street); len(rest) > 0; {
		at := len(street) - len(rest)
		var word []byte
		word, rest = cutWord(rest)
		if meaning := c.streetMeanings.meaningOf(word); meaning == nil || meaning.roles&roles == 0 {
			if start < 0 {
				start = at
			}
			end = at + len(word)
		}
	}
	return street[max(0, start):end]
}

func (n *Normaliser) streetLine(raw string) []byte {
	c := n.country
	n.fold(withSeparators, raw)
	if c.Numbering == Blocks && unspaced(n.folded) {
		n.advance(c.joinBlocks(n.spare[:0], n.folded))
	}
	p := &n.street
	p.read(c, n.folded)
	if c.placeholder(p.words) {
		return nil
	}
	p.parse()
	n.spare = p.write(n.spare[:0])
	return n.spare
}
