package mapping

import "slices"

// A large feed is mapped in parts, which any process can take. Parts come in waves: those of one wave are mapped
// side by side, and rules may read what the waves before have made.

// part is some chunks, by their positions in the feed, in rounds. A round's chunks are mapped side by side.
type part struct{ rounds [][]int }

func (p part) chunks() []int { return slices.Concat(p.rounds...) }

// divide returns the parts of each wave. Most feeds are one wave of one part.
func (mp *mapper) divide(m *Mapped) (waves [][]part) {
	var whole part
	wholeRows := 0
	endWhole := func() {
		if len(whole.rounds) > 0 {
			waves = append(waves, []part{whole})
		}
		whole = part{}
		wholeRows = 0
	}
	for _, round := range m.rounds(mp.plans) {
		rows := 0
		for _, i := range round {
			rows += m.Chunks[i].Rows
		}
		if mp.run.PartsFor(wholeRows+rows) > 1 {
			endWhole()
		}
		if parts := min(mp.run.PartsFor(rows), len(round)); parts > 1 {
			waves = append(waves, divideRound(round, parts))
			continue
		}
		whole.rounds = append(whole.rounds, round)
		wholeRows += rows
	}
	endWhole()
	return waves
}

func divideRound(round []int, parts int) []part {
	wave := make([]part, parts)
	for i := range wave {
		wave[i].rounds = [][]int{round[len(round)*i/parts : len(round)*(i+1)/parts]}
	}
	return wave
}

// rounds groups the chunks that can be mapped side by side. A file whose rules
// need earlier values comes after its alias's earlier files, and after the aliases
// that need none or that the map lists first.
func (m *Mapped) rounds(plans []*plan) [][]int {
	turns := map[string]int{}
	for _, p := range plans {
		if p.needsEarlierValues() {
			turns[p.input.Alias] = 1 + p.entries[0].index
		}
	}
	var order []int
	for i, chunk := range m.Chunks {
		if plans[chunk.Input] != nil {
			order = append(order, i)
		}
	}
	turn := func(chunk int) int { return turns[m.Inputs[m.Chunks[chunk].Input].Alias] }
	slices.SortStableFunc(order, func(a, b int) int { return turn(a) - turn(b) })
	var rounds [][]int
	for n, i := range order {
		input := m.Chunks[i].Input
		if n == 0 || (plans[input].needsEarlierValues() && input != m.Chunks[order[n-1]].Input) {
			rounds = append(rounds, nil)
		}
		rounds[len(rounds)-1] = append(rounds[len(rounds)-1], i)
	}
	return rounds
}
