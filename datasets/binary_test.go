package datasets

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
)

func binaryOf(t *testing.T, contents string) *Binary {
	file, err := OpenBinary(fileOf(t, contents))
	must(t, err)
	t.Cleanup(file.Close)
	return file
}

func TestReadAndWriteAreLittleEndian(t *testing.T) {
	const contents = "\x01\x02\xff\xff" + "\x00\x00\xc0\x3f"
	file := binaryOf(t, contents)
	words, err := Read[uint16](file, 2, "the header")
	must(t, err)
	refused(t, file.End(), "data: 4 bytes follow the end")
	floats, err := Read[float32](file, 1, "the values")
	must(t, err)
	if !slices.Equal(words, []uint16{0x0201, 0xffff}) || floats[0] != 1.5 {
		t.Errorf("read %v and %v", words, floats)
	}
	must(t, file.End())

	var written strings.Builder
	must(t, Write(&written, words, floats[0]))
	if written.String() != contents {
		t.Errorf("wrote %q", written.String())
	}
}

func TestReadRefusesWhatTheFileCannotHold(t *testing.T) {
	file := binaryOf(t, "1234567")
	for _, count := range []int{2, -1, 1 << 62} {
		_, err := Read[uint32](file, count, "the pixels")
		refused(t, err, "data: too short for the pixels")
	}
}

func TestOnlyRegularFilesWithinTheLimitAreOpened(t *testing.T) {
	_, err := OpenBinary(t.TempDir())
	refused(t, err, "not a regular file")
	_, err = OpenText(fileOf(t, "") + "x")
	refused(t, err, "datax: no such file")

	sparse := fileOf(t, "")
	must(t, os.Truncate(sparse, maxTextBytes+1))
	_, err = OpenText(sparse)
	refused(t, err, "past the limit of 4.0 GiB")
}

func FuzzRead(f *testing.F) {
	f.Add("12345678", 2)
	f.Add("123", 0)
	f.Add("1234", -1<<62)
	f.Fuzz(func(t *testing.T, contents string, count int) {
		file := binaryOf(t, contents)
		values, err := Read[uint32](file, count, "the values")
		if count < 0 || count > len(contents)/4 {
			refused(t, err, "too short")
			return
		}
		must(t, err)
		encoded, err := binary.Append(nil, binary.LittleEndian, values)
		must(t, err)
		if string(encoded) != contents[:4*count] || (file.End() == nil) != (len(encoded) == len(contents)) {
			t.Errorf("read %x, and End gives %v", values, file.End())
		}
	})
}
