// Package home keeps the user's home folder, whose path usually holds their name, out of what they publish.
package home

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// pathStart matches what comes before a path in plain text or in JSON. Any other character would make the
// path the end of a longer one.
const pathStart = `(^|[^\w./~-]|-I|\\[nt]|\\u00[0-9a-f]{2}|file://)`

// Hide writes ~/ for the home folder, wherever a path in the text begins with it.
func Hide(text string) string { return hide(text, func(path string) string { return path }) }

// HideInJSON is Hide for the strings of a JSON text.
func HideInJSON(data []byte) []byte { return []byte(hide(string(data), inJSON)) }

// HideInMarkup is Hide for a text with tags. It keeps a closing tag from being taken for a home folder like /code.
func HideInMarkup(data []byte) []byte {
	const closing, standIn = "</", "</\x00"
	text := hide(Hide(strings.ReplaceAll(string(data), closing, standIn)), asReferences.Replace)
	return []byte(strings.ReplaceAll(text, standIn, closing))
}

// asReferences writes the punctuation of users' names as a Markdown report does.
var asReferences = strings.NewReplacer(
	"_", "&#95;", ".", "&#46;", "@", "&#64;", "$", "&#36;", `\`, "&#92;", ":", "&#58;",
)

// RestoreInJSON undoes HideInJSON, with this user's home folder.
func RestoreInJSON(data []byte) []byte {
	known := folders()
	if len(known) == 0 {
		return data
	}
	tilde := regexp.MustCompile(pathStart + "~" + regexp.QuoteMeta(inJSON(separator)))
	return tilde.ReplaceAll(data, []byte("${1}"+strings.ReplaceAll(inJSON(known[0]+separator), "$", "$$")))
}

const separator = string(filepath.Separator)

// Tilde is what Hide writes for the home folder.
const Tilde = "~" + separator

func hide(text string, escape func(string) string) string {
	for _, folder := range folders() {
		if folder, slash := escape(folder), escape(separator); strings.Contains(text, folder) {
			whole := regexp.MustCompile(pathStart + regexp.QuoteMeta(folder) + `(?:` + regexp.QuoteMeta(slash) + `|([^\w.-]|$))`)
			text = whole.ReplaceAllString(text, "${1}~"+slash+"${2}")
		}
	}
	return text
}

// folders returns the home folder as it is named, and then with its links resolved, as a library's path has it.
func folders() (paths []string) {
	named, _ := os.UserHomeDir()
	resolved, _ := filepath.EvalSymlinks(named)
	for _, path := range []string{named, resolved} {
		if path = filepath.Clean(path); filepath.IsAbs(path) && path != filepath.Dir(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func inJSON(text string) string {
	// A string can always be encoded.
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}
