package datasets

import (
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clsuite/internal/format/charset"

	"golang.org/x/text/encoding/unicode"
)

func textOf(t *testing.T, contents string) *Text {
	text, err := OpenText(fileOf(t, contents))
	must(t, err)
	t.Cleanup(text.Close)
	return text
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "a title\n2 -1.5e3\n7\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for name, contents := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           wide,
		"no final newline": strings.TrimSpace(clean),
		"blanks":           "\n\n  a title\t\n\n\t+2\t-1.5E3 \n7\n \n",
	} {
		t.Run(name, func(t *testing.T) {
			text := textOf(t, contents)
			if !text.Scan() || text.Line() != "a title" {
				t.Errorf("the first line is %q", text.Line())
			}
			count, err := text.NextInt("the count")
			must(t, err)
			value, err := text.NextFloat("the value")
			must(t, err)
			if count != 2 || value != -1500 || !text.Scan() || text.Line() != "7" {
				t.Errorf("read %d, %g and %q", count, value, text.Line())
			}
			must(t, text.End())
		})
	}
}

func TestTextErrorsNameTheLineAndTheCause(t *testing.T) {
	for contents, cause := range map[string]string{
		"":                     "data:1: the file ends before the count",
		"\r\n\r\n1.5":          `data:3: the count is "1.5", not a whole number`,
		"99999999999999999999": "not a whole number",
		"1\n":                  "the file ends before the value",
		"1\n2,5":               `data:2: the value is "2,5": a comma is ambiguous`,
		"1 NaN":                "not a finite number",
		"1 1e999":              "not a finite number",
		"1 2\n\n3":             `data:3: "3" follows the end`,

		strings.Repeat("1", maxTokenSize+1): "past the limit",
	} {
		text := textOf(t, contents)
		_, err := text.NextInt("the count")
		if err == nil {
			_, err = text.NextFloat("the value")
		}
		if err == nil {
			err = text.End()
		}
		refused(t, err, cause)
	}
}

func TestWordsAreReadFromALineOfAnyLength(t *testing.T) {
	const count = maxTokenSize / 4
	var line []byte
	for i := range count {
		line = append(strconv.AppendInt(line, int64(i), 10), ' ')
	}
	text := textOf(t, string(line)+"\nx")
	for i := range count {
		if got, err := text.NextInt("a value"); got != i || err != nil {
			t.Fatalf("word %d is %d, %v", i, got, err)
		}
	}
	refused(t, text.End(), "data:2:")
}

func TestClaim(t *testing.T) {
	text := textOf(t, "1 2 3 4")
	must(t, text.Claim(2, 2, "pairs"))
	for _, count := range []int{3, -1, 1 << 62} {
		refused(t, text.Claim(count, 2, "pairs"), "a file of 7 bytes cannot hold")
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"1 2\r\n3", "\n\n x \v", "\ufeffa\tb", "\xff\xfea\x00 \x00b", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, contents string) {
		decoded, err := io.ReadAll(charset.Decode(strings.NewReader(contents)))
		if err != nil || len(decoded) >= maxTokenSize {
			t.Skip()
		}
		isBlank := func(r rune) bool { return strings.ContainsRune(" \t\r\n\v\f", r) }
		want := strings.FieldsFunc(string(decoded), isBlank)

		var byLine, byWord []string
		for text := textOf(t, contents); text.Scan(); {
			byLine = append(byLine, strings.FieldsFunc(text.Line(), isBlank)...)
		}
		text := textOf(t, contents)
		for word, err := text.nextWord("a word"); err == nil; word, err = text.nextWord("a word") {
			byWord = append(byWord, word)
		}
		if !slices.Equal(byLine, want) || !slices.Equal(byWord, want) {
			t.Errorf("by line %q, by word %q, want %q", byLine, byWord, want)
		}
	})
}
