package suggest

import "testing"

func TestOnlySlipsGetAGuess(t *testing.T) {
	valid := []string{"n", "WGS", "abs", "type", "width"}
	const listed = " (valid: WGS, abs, n, type, width)"
	for typed, want := range map[string]string{
		"N": "n", "nn": "n", "WSG": "WGS", "tpye": "type", "absolute": "abs", "widt": "width", "wdith": "width",
		"seed": "", "m": "", "size": "", "height": "", "": "",
	} {
		if want != "" {
			want = `: did you mean "` + want + `"?`
		}
		if got, want := Unknown("name", typed, valid).Error(), `unknown name "`+typed+`"`+want+listed; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
