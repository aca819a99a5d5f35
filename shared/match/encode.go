package match

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/block"
	"github.com/tributary-mdm/tributary/shared/match/score"
	"github.com/tributary-mdm/tributary/shared/match/table"
	"github.com/tributary-mdm/tributary/shared/match/wire"
)

// format starts all encoded data. It must rise whenever an encoded type changes its meaning.
const format = 4

// ErrOutdated reports data in the format of an earlier version. A model in one is simply trained again.
var ErrOutdated = errors.New("it was written by an earlier version of Tributary")

func readFormat(r io.Reader) error {
	var first [1]byte
	switch _, err := io.ReadFull(r, first[:]); {
	case err != nil:
		return err
	case first[0] < format:
		return ErrOutdated
	case first[0] > format:
		return errors.New("it is not in a format that this version of Tributary reads")
	default:
		return nil
	}
}

func encode[T any](value *T) ([]byte, error) {
	buffer := bytes.NewBuffer([]byte{format})
	err := gob.NewEncoder(buffer).Encode(value)
	return buffer.Bytes(), err
}

func decode[T any](what string, r io.Reader, into *T) error {
	err := readFormat(r)
	if err == nil {
		err = gob.NewDecoder(r).Decode(into)
	}
	if err != nil {
		return fmt.Errorf("reading the %s: %w", what, err)
	}
	return nil
}

// MarshalBinary encodes the model. Its tables of frequencies come last, each after its length.
func (m *Model) MarshalBinary() ([]byte, error) {
	bare := storedModel{Fingerprint: m.stored.Fingerprint}
	for _, country := range m.stored.Countries {
		copied := *country
		if country.Scorer != nil {
			copied.Scorer = country.Scorer.Clone()
		}
		bare.Countries = append(bare.Countries, &copied)
	}
	var tables [][]byte
	for _, table := range bare.tables() {
		tables = append(tables, binary.AppendUvarint(nil, uint64(len(table.Slots))), table.Slots)
		table.Slots = nil
	}
	data, err := encode(&bare)
	return bytes.Join(append([][]byte{data}, tables...), nil), err
}

func (m *storedModel) tables() []*score.Frequencies {
	var tables []*score.Frequencies
	for _, country := range m.Countries {
		if country.Scorer != nil {
			tables = append(tables, country.Scorer.Tables()...)
		}
	}
	return tables
}

// UnmarshalBinary reads an encoded model.
func (m *Model) UnmarshalBinary(data []byte) error {
	decoded, err := DecodeModel(bytes.Clone(data))
	if err == nil {
		*m = *decoded
	}
	return err
}

// DecodeModel reads an encoded model, which goes on using the bytes.
func DecodeModel(data []byte) (*Model, error) {
	m := &Model{}
	rest := bytes.NewBuffer(data)
	if err := decode("match model", rest, &m.stored); err != nil {
		return nil, err
	}
	for _, table := range m.stored.tables() {
		length, err := binary.ReadUvarint(rest)
		if err != nil || length > uint64(rest.Len()) {
			return nil, fmt.Errorf("reading the match model: %w", io.ErrUnexpectedEOF)
		}
		if length > 0 {
			table.Slots = slices.Clip(rest.Next(int(length)))
		}
	}
	return m, nil
}

// Memory returns about how many bytes the model occupies.
func (m *Model) Memory() int64 {
	var size int64
	for _, table := range m.stored.tables() {
		size += int64(len(table.Slots))
	}
	return size
}

// pass writes or reads the rows, and the fingerprint of the settings that they were prepared under.
func (p *Prepared) pass(s *wire.Stream, fingerprint *uint64) {
	wire.Value(s, fingerprint)
	wire.Value(s, &p.options)
	wire.Value(s, &p.rows)
	wire.Each(s, &p.countries, func(s *wire.Stream, c **country) {
		if *c == nil {
			*c = &country{table: &table.Table{}, plan: &block.Plan{}}
		}
		(*c).pass(s)
	})
}

// Encode writes the rows, model and blocks.
func (p *Prepared) Encode(w io.Writer) error {
	if _, err := w.Write([]byte{format}); err != nil {
		return err
	}
	s := wire.Writing(w)
	p.pass(s, &p.matcher.fingerprint)
	return s.Err()
}

// DecodePrepared reads what a Matcher of the same configuration prepared.
func (m *Matcher) DecodePrepared(source io.Reader) (*Prepared, error) {
	p, r := &Prepared{matcher: m}, bufio.NewReader(source)
	var fingerprint uint64
	err := readFormat(r)
	if err == nil {
		s := wire.Reading(r)
		p.pass(s, &fingerprint)
		err = s.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("reading the prepared match input: %w", err)
	}
	if fingerprint != m.fingerprint {
		return nil, errors.New("the match input was prepared under other settings")
	}
	for _, c := range p.countries {
		c.policy = m.policy(c.code)
		c.plan.Index(c.table.Rows)
		p.bind(c)
	}
	return p, nil
}

// MarshalBinary encodes the pairs.
func (p *Pairs) MarshalBinary() ([]byte, error) { return encode(&p.byCountry) }

// DecodePairs reads encoded pairs.
func DecodePairs(r io.Reader) (*Pairs, error) {
	p := &Pairs{}
	if err := decode("list of scored pairs", r, &p.byCountry); err != nil {
		return nil, err
	}
	return p, nil
}
