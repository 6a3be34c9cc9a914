package npy

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

func contents(header string, data any) []byte {
	file := binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(header)))
	file, _ = binary.Append(append(file, header...), binary.LittleEndian, data)
	return file
}

func header(dtype, shape string) string {
	return "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (" + shape + "), }\n"
}

func records(descr string) string {
	return "{'descr': " + descr + ", 'fortran_order': False, 'shape': (1,), }"
}

func read(t *testing.T, file []byte, as scalar.Type) ([]byte, error) {
	return readElements(t, file, element.Of(as))
}

func readElements(t *testing.T, file []byte, as *element.Type) ([]byte, error) {
	path := filepath.Join(t.TempDir(), "x.npy")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	array, err := Open(path)
	if err != nil {
		return nil, err
	}
	return array.Read(as)
}

// NumPy wrote the files in testdata. Each holds arange(24).reshape(2, 3, 4).
func samples(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/*.npy")
	files := map[string][]byte{}
	for _, path := range paths {
		files[path], _ = os.ReadFile(path)
	}
	if len(files) == 0 {
		t.Fatal("there are no samples")
	}
	return files
}

func TestEveryLayoutConvertsToEveryType(t *testing.T) {
	for path, file := range samples(t) {
		for _, as := range scalar.Types {
			got, err := read(t, file, as)
			if err != nil || len(got) != 24*as.Size {
				t.Fatalf("%s as %s: %d bytes, %v", path, as.Name, len(got), err)
			}
			for i := range 24 {
				if value := as.Load(got, i); value.Float() != float64(i) {
					t.Errorf("%s as %s: element %d is %v", path, as.Name, i, value)
				}
			}
		}
	}
}

func TestOtherWritersHeaders(t *testing.T) {
	for _, text := range []string{
		header("|b1", ""),
		header("|u1", "1L,"),
		`{"shape":(1,1),"fortran_order":True,"descr":"=i1"}`,
	} {
		if got, err := read(t, contents(text, uint8(1)), scalar.Double); err != nil || scalar.Double.Load(got, 0).Float() != 1 {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestVectorsAndRecords(t *testing.T) {
	float2, _ := element.Named("float2")
	float3, _ := element.Named("float3")
	body, _ := element.StructOf("Body", []element.Member{{Name: "id", Type: element.Of(scalar.Types[0])}, {Name: "at", Type: float2}})
	laidOut := []uint32{1, 0, math.Float32bits(2), math.Float32bits(3)}
	dtype, _ := DType(body)
	for name, test := range map[string]struct {
		file []byte
		as   *element.Type
	}{
		"complex":           {contents(header("<c16", "1,"), []float64{1, 2}), float2},
		"rows":              {contents(header("<i2", "1, 3"), []int16{1, 2, 3}), float3},
		"PyOpenCL's float3": {contents(records("[(('x', 's0'), '<f4'), (('y', 's1'), '<f4'), (('z', 's2'), '<f4'), ('padding0', '<f4')]"), []float32{1, 2, 3, 9}), float3},
		"packed":            {contents(records("[('a', '>i2'), ('b', '|u1', (2,))]"), []byte{0, 1, 2, 3}), body},
		"in another order":  {contents(records("[('at', [('x', '|u1'), ('y', '|u1')]), ('id', '|u1')]"), []byte{2, 3, 1}), body},
		"as it is written":  {contents(records(dtype), laidOut), body},
		"raw bytes":         {contents(header("|u1", "16,"), laidOut), body},
	} {
		got, err := readElements(t, test.file, test.as)
		if err != nil || len(got) != test.as.Size {
			t.Fatalf("%s: %d bytes, %v", name, len(got), err)
		}
		for k := range test.as.Components {
			if value := test.as.Load(got, 0, k); value.Float() != float64(k+1) {
				t.Errorf("%s: component %d is %v", name, k, value)
			}
		}
	}
	if _, err := readElements(t, contents(records("[('a', '<f4')]"), float32(0)), body); err == nil || !strings.Contains(err.Error(), "a Body has 3") {
		t.Errorf("a record of another length gives %v", err)
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		file     []byte
		as, want string
	}{
		{contents(header("<f8", "2,"), []float64{1, 0.1}), "float", "element 1 is the double 0.1"},
		{contents(header("<f4", "1,"), float32(math.NaN())), "int", "the float NaN"},
		{contents(header("<i4", "1,"), int32(-1)), "uint", "the int -1"},
		{contents(header("<i8", "1,"), int64(1<<53+1)), "double", "9007199254740993"},
		{contents(header("<f4", "1000000000000,"), float32(0)), "float", "holds only 1 elements"},
		{contents(header("<f4", "4294967296, 4294967296"), float32(0)), "float", "holds only 1 elements"},
		{contents(header("<f4", "1,"), [2]float32{}), "float", "claims 4 bytes of data, and the file holds 8"},
		{contents(header("<f4", "0,"), []byte{}), "float", "empty"},
		{contents(header("<c32", "1,"), [4]float64{}), "float", `"<c32" is none of`},
		{contents(header("|O", "1,"), uint64(0)), "float", `"|O" is none of`},
		{contents("{'descr': '<f4', 'shape': (1,)}", float32(0)), "float", "array of numbers"},
		{contents(records("[('a', '<U1')]"), float32(0)), "float", `"<U1" is none of`},
		{contents(records("[('a', '<f4', (99999, 99999))]"), float32(0)), "float", "past the limit"},
		{contents(records("[('', '|V4')]"), float32(0)), "float", "no numbers"},
		{[]byte(magic + "\x02\x00\xff\xff\xff\xff"), "float", "cut short"},
		{[]byte(magic + "\x04\x00\x00\x00\x00\x00"), "float", "version 4"},
		{[]byte("PK\x03\x04"), "float", "numpy.savez"},
		{[]byte("1 2 3\n"), "float", "not a .npy file"},
		{nil, "float", "not a .npy file"},
	} {
		as, _ := scalar.Named(test.as)
		_, err := read(t, test.file, as)
		if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "x.npy") {
			t.Errorf("%q: got %v, want the file's name and %q", test.file, err, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Add(contents(records("[('a', '>i2'), ('', '|V2'), ('b', [('c', '<c8')], (1,))]"), [12]byte{}))
	f.Fuzz(func(t *testing.T, file []byte) {
		if got, err := read(t, file, scalar.Double); err == nil && (len(got) == 0 || len(got) > scalar.Double.Size*len(file)) {
			t.Errorf("a file of %d bytes gives %d", len(file), len(got))
		}
	})
}
