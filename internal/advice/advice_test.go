package advice

import (
	"fmt"
	"regexp"
	"testing"
)

func TestOnlyLinuxGetsLinuxsAdvice(t *testing.T) {
	ofLinux := regexp.MustCompile(`/etc/|Debian|package`)
	for _, system := range []string{"linux", "darwin", "windows"} {
		if words := fmt.Sprint(forSystem(system)); ofLinux.MatchString(words) != (system == "linux") {
			t.Errorf("%s gets %s", system, words)
		}
	}
}
