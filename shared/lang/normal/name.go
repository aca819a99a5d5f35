package normal

import (
	"bytes"
	"strings"
)

// nameWords are what a country knows of people's names.
type nameWords struct {
	titles wordSet
	// doubtfulTitles are also initials, as the M of Monsieur is.
	doubtfulTitles wordSet
	degrees        wordSet
	patronymics    wordSet
	// doubtfulDegrees are also names, as DO and MA are.
	doubtfulDegrees wordSet
	// honorifics end a name with no space, as 様 does.
	honorifics     wordSet
	generations    spellings
	particles      wordSet
	surnameEndings wordSet
	surnames       wordSet
	givenNames     wordSet
	nameSpellings  spellings
	// nicknames has lists of the forms of one name, the formal one first. They are not folded yet.
	nicknames  [][]string
	lookalikes []string
}

// name drops titles before a name and degrees after it. One word always stays.
func (n *Normaliser) name() []byte {
	c := n.country
	name := n.folded
	if bytes.IndexByte(name, ' ') >= 0 {
		name = c.withoutDegrees(c.withoutTitles(name))
	}
	if unspaced(name) {
		name = squeeze(name)
		return name[:len(name)-c.honorific(name)]
	}
	n.spare = c.nameSpellings.appendWords(n.spare[:0], name)
	return n.spare
}

func (c *Country) withoutTitles(name []byte) []byte {
	for {
		_, rest, title := c.titles.cut(name)
		if title == nil || len(rest) == 0 {
			return name
		}
		name = rest
	}
}

func (c *Country) withoutDegrees(name []byte) []byte {
	// The longest degree is tried first, so that "ph d" is not left as "ph".
	const longestDegree = 32
	for space := max(0, len(name)-longestDegree); space < len(name); space++ {
		if name[space] == ' ' && c.degrees.has(name[space+1:]) {
			name = name[:space]
			space = max(0, len(name)-longestDegree) - 1
		}
	}
	return name
}

func (c *Country) honorific(name []byte) (length int) {
	_, length = c.honorifics.suffix(name, 1)
	return length
}

// Particle reports whether a word of a normal name only links others, as van, de and y do.
func (c *Country) Particle(word string) bool { return c.particles.has([]byte(word)) }

// Generation returns the usual form of a word such as Junior or III, and nothing for any other.
func (c *Country) Generation(word string) string {
	usual, _ := c.generations.find([]byte(word))
	return usual
}

// Surnames returns the first and the last word of a normal surname that are neither particles nor generations.
// The second is empty for a single surname.
func (c *Country) Surnames(name string) (first, second string) {
	for word := range strings.SplitSeq(name, " ") {
		switch {
		case c.Particle(word), first != "" && c.Generation(word) != "":
		case first == "":
			first = word
		default:
			second = word
		}
	}
	if first == "" {
		return name, ""
	}
	return first, second
}
