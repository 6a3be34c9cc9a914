package compare

// A Verdict is what a comparison says of one case.
type Verdict string

// The verdicts.
const (
	Failed       Verdict = "failed"
	Missing      Verdict = "missing"
	Slower       Verdict = "slower"
	LessAccurate Verdict = "less-accurate"
	Unsure       Verdict = "unsure"
	Incomparable Verdict = "incomparable"
	Faster       Verdict = "faster"
	MoreAccurate Verdict = "more-accurate"
	Fixed        Verdict = "fixed"
	Added        Verdict = "added"
	KnownFailure Verdict = "known-failure"
	Same         Verdict = "same"
	Unchanged    Verdict = "unchanged"
	Skipped      Verdict = "skipped"
)

// Verdicts lists the verdicts, with those that need attention first.
var Verdicts = []Verdict{
	Failed, Missing, Slower, LessAccurate, Unsure, Incomparable, Faster, MoreAccurate, Fixed, Added, KnownFailure,
	Same, Unchanged, Skipped,
}

// News says whether a verdict is good, bad or neutral.
type News string

// The kinds of news. Bad news gives an exit code other than 0.
const (
	Bad      News = "bad"
	Doubtful News = "doubtful"
	Good     News = "good"
	Neutral  News = "neutral"
)

// News says whether the verdict is good, bad or neutral.
func (v Verdict) News() News {
	switch v {
	case Failed, Missing, Slower, LessAccurate:
		return Bad
	case Unsure, Incomparable, KnownFailure:
		return Doubtful
	case Faster, MoreAccurate, Fixed:
		return Good
	}
	return Neutral
}
