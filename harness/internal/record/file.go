package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"clsuite/harness/internal/fileio/target"
	"clsuite/internal/format/charset"
	"clsuite/internal/format/rawtext"
	"clsuite/internal/home"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxFileBytes = 1 << 30

// Encode returns the result as JSON. Ids, options, labels and variables can all hold paths, so every string is
// stored as a rawtext.Path, and without the user's home folder.
func (r *Result) Encode() ([]byte, error) {
	asPath := json.MarshalToFunc(func(encoder *jsontext.Encoder, text string) error {
		return json.MarshalEncode(encoder, rawtext.Path(text))
	})
	data, err := json.Marshal(r, lenient(), json.WithMarshalers(asPath), jsontext.WithIndent(" "))
	return append(home.HideInJSON(data), '\n'), err
}

// AtHome returns a copy whose paths under ~ lead into this user's home folder, for a run that repeats it.
func (r *Result) AtHome() (*Result, error) {
	data, err := r.Encode()
	if err != nil {
		return nil, err
	}
	return Decode(bytes.NewReader(home.RestoreInJSON(data)))
}

// Write replaces the file at path atomically, so a reader sees the old result or the new one.
func (r *Result) Write(path string) error {
	data, err := r.Encode()
	if err == nil {
		err = target.Write(path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write the result to %s: %w", path, err)
	}
	return nil
}

// Read opens a result file.
func Read(path string) (*Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		const advice = `name a result in it, or give it to "suite history" or "suite fleet report"`
		return nil, fmt.Errorf("%s is a folder: %s", path, advice)
	} else if err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: past the limit of 1 GiB for a result", path)
	}
	result, err := Decode(charset.Decode(io.LimitReader(file, maxFileBytes)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// ReadRemains is Read for a file that is about to be replaced. For a damaged result, it returns what comes before the
// cases, as far as that can be read.
func ReadRemains(path string) (*Result, error) {
	const what = "a result"
	// The file may be anything, and of any size.
	if err := target.ByStart(what, `\s*\{`)(path); err != nil {
		return nil, err
	}
	result, err := Read(path)
	if err == nil {
		return result, nil
	}
	switch head := readHead(path); {
	case head.Format > Format:
		return nil, errors.New("it is a result of a newer release")
	case head.Format > 0 && head.SuiteVersion != "":
		return head, nil
	}
	return nil, errors.New("it is not " + what)
}

// readHead returns the keys at the start of a file that may be damaged, or no result at all.
func readHead(path string) *Result {
	const headBytes = 1 << 20
	var head struct {
		Format       int
		SuiteVersion string `json:"suite_version"`
		Host         Host
		Settings     Settings
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		// This fails where the file is damaged, and keeps what came before.
		_ = json.UnmarshalRead(charset.Decode(io.LimitReader(file, headBytes)), &head, lenient())
	}
	return &Result{Format: head.Format, SuiteVersion: head.SuiteVersion, Host: head.Host, Settings: head.Settings}
}
