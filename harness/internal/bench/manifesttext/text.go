// Package manifesttext has what "suite capture" and "suite new" share to write a manifest.
package manifesttext

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"
)

// A Text is a manifest that is being written. A library's encoder would leave no room for comments.
type Text struct{ strings.Builder }

// Line writes a line as it is.
func (t *Text) Line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// Set writes a key, unless its value is an empty string or list.
func (t *Text) Set(key string, value any) {
	if words, isString := value.(string); isString {
		value = strings.ToValidUTF8(words, "?")
	}
	line, _ := toml.Marshal(map[string]any{key: value})
	if !strings.HasSuffix(string(line), "= \"\"\n") && !strings.HasSuffix(string(line), "= []\n") {
		t.Write(line)
	}
}
