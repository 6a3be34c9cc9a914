package record

import "strings"

// SplitID splits a case's id into its benchmark, its variant, its dataset and each "k=v" that follows.
func SplitID(id string) (benchmark, variant, dataset string, overrides []string) {
	parts := append(strings.SplitN(id, "/", 4), "", "", "")
	return parts[0], parts[1], parts[2], strings.FieldsFunc(parts[3], func(r rune) bool { return r == ',' })
}
