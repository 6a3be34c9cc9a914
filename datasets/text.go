package datasets

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"clsuite/internal/format/charset"
)

const (
	maxTextBytes = 4 << 30
	maxTokenSize = 1 << 20
)

// Text reads a text file by lines (Scan and Line) or by words (NextInt and NextFloat), with
// errors that name the file and the line. The argument what is how an error refers to the value,
// such as "the number of rows".
type Text struct {
	file    *os.File
	size    int64
	scanner *bufio.Scanner
	byWord  bool
	line    int
}

// OpenText opens a regular file of up to 4 GiB, in UTF-8, or in UTF-16 with a byte-order mark.
// A line, or a word where it is read by words, may have up to 1 MiB. The caller defers Close.
func OpenText(path string) (*Text, error) {
	file, size, err := openRegular(path, maxTextBytes)
	if err != nil {
		return nil, err
	}
	t := &Text{file: file, size: size, scanner: bufio.NewScanner(charset.Decode(file)), line: 1}
	t.scanner.Buffer(make([]byte, 64<<10), maxTokenSize)
	t.scanner.Split(t.split)
	return t, nil
}

// split skips white space, counting lines, and then cuts off a word or the rest of the line.
func (t *Text) split(data []byte, atEOF bool) (int, []byte, error) {
	const blanks = " \t\r\n\v\f"
	rest := bytes.TrimLeft(data, blanks)
	skipped := len(data) - len(rest)
	t.line += bytes.Count(data[:skipped], []byte{'\n'})
	ends := "\r\n"
	if t.byWord {
		ends = blanks
	}
	length := bytes.IndexAny(rest, ends)
	if length < 0 {
		if !atEOF || len(rest) == 0 {
			return skipped, nil, nil
		}
		length = len(rest)
	}
	return skipped + length, bytes.TrimRight(rest[:length], blanks), nil
}

// Scan moves to the next line that is not blank. When it returns false, Err tells why.
func (t *Text) Scan() bool {
	t.byWord = false
	return t.scanner.Scan()
}

// Line returns the current line, without the blanks around it.
func (t *Text) Line() string { return t.scanner.Text() }

// Err returns the error that stopped Scan, or nil at the end of the file.
func (t *Text) Err() error {
	err := t.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return t.Errorf("the line is past the limit of %d bytes", maxTokenSize)
	}
	if err != nil {
		return t.Errorf("%w", err)
	}
	return nil
}

// nextWord returns the next word, on whichever line it stands. what is its name in errors.
func (t *Text) nextWord(what string) (string, error) {
	t.byWord = true
	if t.scanner.Scan() {
		return t.scanner.Text(), nil
	}
	if err := t.Err(); err != nil {
		return "", err
	}
	return "", t.Errorf("the file ends before %s", what)
}

// NextInt reads the next word as an integer.
func (t *Text) NextInt(what string) (int, error) {
	word, err := t.nextWord(what)
	if err != nil {
		return 0, err
	}
	return t.Int(word, what)
}

// NextFloat reads the next word as a finite number.
func (t *Text) NextFloat(what string) (float64, error) {
	word, err := t.nextWord(what)
	if err != nil {
		return 0, err
	}
	return t.Float(word, what)
}

// Int parses a word of the current line as an integer.
func (t *Text) Int(word, what string) (int, error) {
	value, err := strconv.Atoi(word)
	if err != nil {
		return 0, t.Errorf("%s is %.40q, not a whole number", what, word)
	}
	return value, nil
}

// Float parses a word of the current line as a finite number.
func (t *Text) Float(word, what string) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	switch {
	case err == nil && !math.IsInf(value, 0) && !math.IsNaN(value):
		return value, nil
	case strings.Contains(word, ","):
		return 0, t.Errorf("%s is %.40q: a comma is ambiguous, so write a decimal point and put blanks between numbers", what, word)
	}
	return 0, t.Errorf("%s is %.40q, not a finite number", what, word)
}

// Claim returns an error if a header claims more items, each of so many words, than the file can hold. Call it before
// allocating memory for them.
func (t *Text) Claim(count, wordsEach int, what string) error {
	const shortestWord = 2 // a digit and a blank
	if count < 0 || int64(count) > (t.size+1)/int64(shortestWord*wordsEach) {
		return t.Errorf("the header claims %d %s, which a file of %d bytes cannot hold", count, what, t.size)
	}
	return nil
}

// End returns an error if anything but white space is left.
func (t *Text) End() error {
	t.byWord = true
	if t.scanner.Scan() {
		return t.Errorf("%.40q follows the end of the data", t.scanner.Text())
	}
	return t.Err()
}

// Errorf returns an error that names the file and the current line.
func (t *Text) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.file.Name(), t.line, fmt.Errorf(format, args...))
}

// Close closes the file.
func (t *Text) Close() { _ = t.file.Close() }
