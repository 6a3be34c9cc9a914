package flags

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// DurationVar adds a flag whose default is what value holds. Unlike pflag's own, it takes days, and says what to write
// in place of a bad value.
func DurationVar(set *pflag.FlagSet, value *time.Duration, name, usage string) {
	set.Var((*duration)(value), name, usage)
}

type duration time.Duration

func (*duration) Type() string { return "duration" }

func (d *duration) String() string { return time.Duration(*d).String() }

var leadingDays = regexp.MustCompile(`^([\d.]+)d(\d.*)?$`)

func (d *duration) Set(text string) error {
	if parts := leadingDays.FindStringSubmatch(text); parts != nil {
		if days, err := strconv.ParseFloat(parts[1], 64); err == nil {
			text = strconv.FormatFloat(24*days, 'f', -1, 64) + "h" + parts[2]
		}
	}
	parsed, err := time.ParseDuration(text)
	if err != nil {
		return errors.New("write a time with its unit, such as 500ms, 90s, 1h30m or 2d")
	}
	*d = duration(parsed)
	return nil
}

// IntVar adds a flag whose default is what value holds. Unlike pflag's own, it says what to write in place of a bad
// value.
func IntVar(set *pflag.FlagSet, value *int, name, usage string) {
	set.Var((*wholeNumber)(value), name, usage)
}

type wholeNumber int

func (*wholeNumber) Type() string { return "int" }

func (n *wholeNumber) String() string { return strconv.Itoa(int(*n)) }

func (n *wholeNumber) Set(text string) error {
	parsed, err := strconv.ParseInt(strings.TrimSpace(text), 0, strconv.IntSize)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return errors.New("it has too many digits")
	case err != nil:
		return errors.New("write a whole number")
	}
	*n = wholeNumber(parsed)
	return nil
}
