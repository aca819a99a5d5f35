package linkage

import (
	"encoding"
	"io"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/match"
	"github.com/tributary-mdm/tributary/shared/match/wire"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// exchange names a way for an object's steps to pass values.
func exchange[T any](m *matching, name string, codec staging.Codec[T]) job.Exchange[T] {
	return job.Exchange[T]{Name: "match/" + m.Object.Name + "/" + name, Codec: codec}
}

// Wire stages a value that passes itself. An in-process job never spills it.
func Wire[T any, P wire.Passer[T]]() staging.Codec[P] {
	return staging.Codec[P]{
		Encode: wire.Write[T, P],
		Decode: func(f files.File) (P, error) { return wire.Read[T, P](f) },
	}
}

var (
	pairsCodec = staging.Codec[*match.Pairs]{
		Encode: marshal[*match.Pairs],
		Decode: func(f files.File) (*match.Pairs, error) { return match.DecodePairs(f) },
	}
	modelCodec = staging.Codec[*match.Model]{
		Encode: marshal[*match.Model],
		Decode: func(f files.File) (*match.Model, error) {
			data, err := files.ReadAll(f)
			if err != nil {
				return nil, err
			}
			return match.DecodeModel(data)
		},
	}
)

func (l *Linker) preparedCodec() staging.Codec[*match.Prepared] {
	return staging.Codec[*match.Prepared]{
		Encode: func(w io.Writer, prepared *match.Prepared) error { return prepared.Encode(w) },
		Decode: func(f files.File) (*match.Prepared, error) { return l.Matcher.DecodePrepared(f) },
	}
}

func marshal[T encoding.BinaryMarshaler](w io.Writer, value T) error {
	data, err := value.MarshalBinary()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
