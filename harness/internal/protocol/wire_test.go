package protocol

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"clsuite/harness/internal/record"
)

// However a flood is cut into writes, the messages within it are heard, and only its bracketed part is kept.
func FuzzListener(f *testing.F) {
	const marker = "MARKER"
	f.Add(bytes.Repeat([]byte("MARKE"), 100), uint8(3))
	f.Add([]byte("chatter\n"), uint8(0))
	f.Fuzz(func(t *testing.T, flood []byte, piece uint8) {
		if bytes.Contains(flood, []byte(marker)) {
			t.Skip()
		}
		sent := []Message{Stopped{"caf\xe9\n"}, Reply{Refused: true, Body: Nothing{}}}
		stream := bytes.NewBuffer(slices.Clone(flood))
		for _, message := range []Message{Printing{true}, sent[0], Printing{false}, sent[1]} {
			if err := WriteMessage(stream, marker, message); err != nil {
				t.Fatal(err)
			}
			stream.Write(flood)
		}
		var heard []Message
		var printed bytes.Buffer
		stdout := &Listener{Marker: marker, Printed: &printed, Heard: func(message Message) { heard = append(heard, message) }}
		for data := range slices.Chunk(stream.Bytes(), int(piece)+1) {
			if _, _ = stdout.Write(data); !stdout.inMessage && len(stdout.kept) > len(marker) {
				t.Fatalf("%d bytes of the flood are kept", len(stdout.kept))
			}
		}
		if !reflect.DeepEqual(heard, sent) || !bytes.Equal(printed.Bytes(), bytes.Repeat(flood, 2)) {
			t.Errorf("heard %v, and kept %q", heard, &printed)
		}
	})
}

func TestAKernelWithoutSpillsIsToldFromOneWhoseSpillsAreUnknown(t *testing.T) {
	program := &record.Program{Kernels: []record.Kernel{{Name: "none", SpillBytes: new(0)}, {Name: "unknown"}}}
	sent := Reply{Body: Report{Case: record.Case{Program: program}}}
	var pipe bytes.Buffer
	if err := NewSender(&pipe)(sent); err != nil {
		t.Fatal(err)
	}
	if got, err := NewReceiver(&pipe)(); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestARequestArrivesAsItWasSent(t *testing.T) {
	const latin1 = "/caf\xe9"
	params := record.Values{"n": int64(math.MaxInt64), "x": 2.0, "off": false, "path": latin1, "quoted": `"\xe9"`}
	var stdin bytes.Buffer
	send, receive := NewSender(&stdin), NewReceiver(&stdin)
	for _, operation := range wireTypes() {
		sent := Request{
			Settings:  record.Settings{BuildOpts: "-I" + latin1, Env: []string{"A=" + latin1}},
			Case:      Case{Folder: latin1, Params: params, Defines: record.Values{}},
			Operation: operation,
		}
		if err := send(sent); err != nil {
			t.Fatal(err)
		}
		if got, err := receive(); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("%T: got %+v (%v)", operation, got, err)
		}
	}
}
