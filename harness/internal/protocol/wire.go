package protocol

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"io"
	"reflect"
)

// The encoding is gob, which keeps the bytes of a path that is not UTF-8. It turns an empty slice into nil.
func init() {
	for _, value := range wireTypes() {
		gob.Register(value)
	}
}

// Version identifies the types of the protocol. A worker that gets no request prints it. Two programs
// must agree on it, because gob silently drops a field that the reader lacks.
func Version() string {
	hash := sha256.New()
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		fmt.Fprintln(hash, t, t.Kind())
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			describe(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				if field.IsExported() {
					fmt.Fprintln(hash, field.Name)
					describe(field.Type)
				}
			}
		}
	}
	for _, value := range wireTypes() {
		describe(reflect.TypeOf(value))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// NewSender returns the function that writes messages to a worker's stdin.
func NewSender(stdin io.Writer) func(Message) error {
	encoder := gob.NewEncoder(stdin)
	return func(message Message) error { return encoder.Encode(&message) }
}

// NewReceiver returns the function that reads those messages. That gives io.EOF after the last.
func NewReceiver(stdin io.Reader) func() (Message, error) {
	decoder := gob.NewDecoder(stdin)
	return func() (message Message, err error) {
		err = decoder.Decode(&message)
		return message, err
	}
}

// WriteMessage writes one line that starts with the marker, because kernels may print on stdout too.
func WriteMessage(stdout io.Writer, marker string, message Message) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(&message); err != nil {
		return err
	}
	_, err := fmt.Fprintf(stdout, "%s%s\n", marker, base64.StdEncoding.EncodeToString(encoded.Bytes()))
	return err
}

const longestLine = 16 << 20

// A Listener is a worker's stdout. It picks the messages out of what kernels and OpenCL drivers print.
type Listener struct {
	Marker string
	Heard  func(Message)
	// Printed gets what is printed while Printing is on.
	Printed io.Writer

	// inMessage is set between a marker and the end of its line.
	inMessage bool
	printing  bool
	kept      []byte
}

func (l *Listener) Write(data []byte) (int, error) {
	l.kept = append(l.kept, data...)
	for {
		if !l.inMessage {
			printed, rest, found := bytes.Cut(l.kept, []byte(l.Marker))
			if !found {
				// The marker may be split between two writes. It holds no line end.
				end := max(len(printed)-len(l.Marker), bytes.LastIndexByte(printed, '\n')+1)
				printed, rest = printed[:end], printed[end:]
			}
			if l.printing {
				_, _ = l.Printed.Write(printed)
			}
			if l.inMessage = found; !found {
				l.kept = append(l.kept[:0], rest...)
				return len(data), nil
			}
			l.kept = rest
		}
		line, rest, whole := bytes.Cut(l.kept, []byte("\n"))
		if !whole && len(line) < longestLine {
			return len(data), nil
		}
		var message Message
		err := gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(line))).Decode(&message)
		if printing, isPrinting := message.(Printing); isPrinting {
			l.printing = printing.On
		} else if err == nil {
			l.Heard(message)
		}
		l.kept, l.inMessage = rest, false
	}
}
