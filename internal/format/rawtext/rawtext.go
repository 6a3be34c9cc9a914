// Package rawtext carries bytes that are not UTF-8 through JSON, which would replace them. Paths and OpenCL drivers'
// names can have any bytes.
package rawtext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Show writes each byte that is not UTF-8 as \xNN, for text that is only read and compared.
func Show(text string) string {
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		} else {
			shown.WriteString(text[:size])
		}
		text = text[size:]
	}
	return shown.String()
}

// A Path is a file's path, or a text that may hold one. In JSON it is a plain string if it is UTF-8, and else a
// string that holds a Go literal, such as "caf\xe9" with its quotes. Every Path reads back as it was written.
type Path string

// MarshalText returns the stored form.
func (p Path) MarshalText() ([]byte, error) {
	if text := string(p); needsQuotes(text) {
		return []byte(strconv.Quote(text)), nil
	}
	return []byte(p), nil
}

// UnmarshalText reads the stored form.
func (p *Path) UnmarshalText(stored []byte) error {
	text, _ := unquote(string(stored))
	*p = Path(text)
	return nil
}

// needsQuotes is also true of UTF-8 that is itself the quoted form of a path, so no two paths are stored alike.
func needsQuotes(text string) bool {
	_, quoted := unquote(text)
	return quoted || !utf8.ValidString(text)
}

// unquote removes only the quotes that MarshalText would have added.
func unquote(stored string) (text string, quoted bool) {
	if strings.HasPrefix(stored, `"`) {
		if inner, err := strconv.Unquote(stored); err == nil && needsQuotes(inner) {
			return inner, true
		}
	}
	return stored, false
}
