package feed

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
)

// The limits on an archive, and on a workbook, which is one. It may expand to
// FreeExpansion bytes, plus MaxExpansion times its own size.
const (
	FreeExpansion = 32 << 20
	MaxExpansion  = 200
	MaxMembers    = 1_000
	// MaxPacked bounds a workbook or a Parquet file inside an archive, which must be unpacked into memory.
	MaxPacked = 256 << 20
)

// readSize keeps the reads of a remote file few.
const readSize = 4 << 20

var errTooLargePacked = fmt.Errorf("inside an archive it may have %d MiB; upload it by itself", MaxPacked>>20)

func openZip(file io.ReaderAt, size int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(r, int(min(size, readSize))))
	})
	return archive, nil
}

func (r *reading) readZip(s source) error {
	archive, err := openZip(s.file, s.size)
	if err != nil {
		return fmt.Errorf("%s cannot be read as a zip file: %w", s.name, err)
	}
	members, err := chooseMembers(archive.File, r.Member)
	if err == nil {
		err = checkMembers(members, s.size)
	}
	if err != nil {
		return inFile(s.name, err)
	}
	return r.each(len(members), &r.at.Members, func(i int) error {
		name := s.name + "/" + members[i].Name
		packed, err := packedBytes(s.file, members[i])
		if err != nil {
			return inFile(name, err)
		}
		return r.readFile(packed.unpacked(name, &members[i].FileHeader))
	})
}

// packedBytes returns a member as its zip file has it.
func packedBytes(file io.ReaderAt, member *zip.File) (source, error) {
	const encrypted = 1
	switch {
	case member.Flags&encrypted != 0:
		return source{}, errors.New("it has a password; upload it without one")
	case member.Method != zip.Store && member.Method != zip.Deflate:
		return source{}, errors.New("it is compressed by a method that cannot be read, such as Deflate64; " +
			"unzip it, and upload it as it is or with gzip")
	}
	start, err := member.DataOffset()
	size := int64(member.CompressedSize64)
	return newSource(member.Name, nil, io.NewSectionReader(file, start, size), size), err
}

func chooseMembers(all []*zip.File, choose func(string) bool) ([]*zip.File, error) {
	var members, chosen []*zip.File
	for _, f := range all {
		base := path.Base(f.Name)
		if f.FileInfo().IsDir() || !mayHoldRows(base) {
			continue
		}
		members = append(members, f)
		if choose != nil && choose(base) {
			chosen = append(chosen, f)
		}
	}
	if chosen != nil {
		members = chosen
	}
	if len(members) == 0 || len(members) > MaxMembers {
		return nil, fmt.Errorf("an archive must hold 1 to %d files of rows, not %d", MaxMembers, len(members))
	}
	slices.SortFunc(members, func(a, b *zip.File) int { return CompareNames(a.Name, b.Name) })
	for i := 1; i < len(members); i++ {
		if members[i].Name == members[i-1].Name {
			return nil, fmt.Errorf("the archive holds two files named %s", Excerpt(members[i].Name))
		}
	}
	return members, nil
}

// mayHoldRows is false for the documents, checksums and hidden files that travel with data.
func mayHoldRows(name string) bool {
	name = strings.ToLower(name)
	others := strings.Fields(".pdf .doc .docx .odt .rtf .ppt .pptx .htm .html .md .png .jpg .jpeg .gif .md5 .sha256 " +
		".crc")
	hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")
	leftBySystem := name == "thumbs.db" || name == "desktop.ini" || name == "_success"
	stem := strings.TrimSuffix(name, path.Ext(name))
	words := " " + strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(stem) + " "
	isReadMe := strings.Contains(words, "readme ") || strings.Contains(words, " read me ")
	return !hidden && !leftBySystem && !isReadMe && !slices.Contains(others, path.Ext(name))
}

// checkMembers can trust the sizes that members declare, since one that outgrows its own fails when it is read.
func checkMembers(members []*zip.File, packed int64) error {
	var expanded float64
	for _, f := range members {
		expanded += float64(f.UncompressedSize64)
	}
	return checkExpansion(expanded, packed)
}

func checkExpansion(expanded float64, packed int64) error {
	if expanded > float64(FreeExpansion+MaxExpansion*packed) {
		return fmt.Errorf("it expands to more than %d times its size; upload its rows as plain CSV", MaxExpansion)
	}
	return nil
}
