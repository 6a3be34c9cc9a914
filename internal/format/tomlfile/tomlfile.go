// Package tomlfile decodes the TOML files that people write, strictly and within limits, and
// locates their mistakes.
package tomlfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"clsuite/internal/format/charset"

	"github.com/BurntSushi/toml"
)

const (
	maxBytes = 256 << 10
	maxDepth = 8
)

// A File is a TOML document, and the name that messages give it.
type File struct{ Name, Text string }

// Read opens the file at path.
func Read(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(charset.Decode(file), maxBytes+1))
	return File{path, string(text)}, err
}

// A Key is the way to a value: a string for each table's key, and an int for each array's index.
type Key []any

// At returns the key of something inside k's value.
func (k Key) At(parts ...any) Key { return append(k[:len(k):len(k)], parts...) }

func (k Key) String() string {
	var text strings.Builder
	for _, part := range k {
		if name, ok := part.(string); ok {
			text.WriteString("." + toml.Key{name}.String())
		} else {
			fmt.Fprintf(&text, "[%v]", part)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Place names the file, the key and, where it is known, the line.
func (f File) Place(key Key) string {
	place := f.Name
	if line := f.line(key); line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	if len(key) > 0 {
		place += ": " + key.String()
	}
	return place
}

// Errorf returns an error that starts with a key's place.
func (f File) Errorf(key Key, format string, args ...any) error {
	return fmt.Errorf("%s: %w", f.Place(key), fmt.Errorf(format, args...))
}

// Decode fills what into points to. A key that a struct lacks is an error.
func (f File) Decode(into any) error {
	if err := f.checkLimits(); err != nil {
		return err
	}
	var document map[string]any
	_, err := toml.Decode(f.Text, &document)
	if err == nil {
		if err := f.checkShape(nil, document, reflect.TypeOf(into)); err != nil {
			return err
		}
		_, err = toml.Decode(f.Text, into)
	}
	if located, ok := errors.AsType[toml.ParseError](err); ok {
		return fmt.Errorf("%s:%d: %s", f.Name, located.Position.Line, strings.TrimPrefix(located.LastKey+": "+located.Message, ": "))
	}
	if err != nil {
		return f.Errorf(nil, "%w", err)
	}
	return nil
}

var (
	stringOrComment = regexp.MustCompile(`(?s)"""(?:[^\\]|\\.)*?"{3,5}|'''.*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*`)
	deepKey         = regexp.MustCompile(`(?:\.[ \t]*[\w-]+[ \t]*){` + strconv.Itoa(maxDepth) + `}`)
)

// checkLimits comes before the library's parser, whose memory grows with the square of the depth.
func (f File) checkLimits() error {
	if len(f.Text) > maxBytes {
		return fmt.Errorf("%s: past the limit of %d KiB", f.Name, maxBytes>>10)
	}
	bare := stringOrComment.ReplaceAllLiteralString(f.Text, "s")
	depth, deepest := 0, 0
	for _, r := range bare {
		switch r {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		deepest = max(deepest, depth)
	}
	if deepest > maxDepth || deepKey.MatchString(bare) {
		return fmt.Errorf("%s: nested past the limit of %d levels", f.Name, maxDepth)
	}
	return nil
}
