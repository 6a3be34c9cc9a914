package reduce

import (
	"context"
	"crypto/sha256"
	"sync"

	"clsuite/internal/format/clsource"
)

// A search judges the candidates of one run of C-Vise.
//
// A build on the reference is about half the cost of a candidate that passes. So where Oclgrind has given the
// reference's outputs so far, it stands in, and the reference sees only every candidate that is a tenth smaller than
// the best, and the last one. No candidate becomes the best without the reference.
type search struct {
	*Reduction
	base *evidence
	idle chan *lane
	// verdicts spares the many passes that propose the same source, or only lay it out anew.
	verdicts sync.Map
	// smallest has passed on Oclgrind and on the runtime under test.
	smallest *evidence
	// misled is set if the reference has objected to a candidate whose forerunners it has not seen.
	misled bool
}

func (e *evidence) size() int { return len(essence(e.Source)) }

// shrinkSource runs one stage of C-Vise, at most until searching ends.
func (r *Reduction) shrinkSource(ctx, searching context.Context, stage stage) {
	s := &search{Reduction: r, base: r.best, smallest: r.best, idle: make(chan *lane, len(r.lanes))}
	for _, l := range r.lanes {
		s.idle <- l
	}
	s.verdicts.Store(sha256.Sum256([]byte(essence(s.base.Source))), true)
	r.status.set("shrinking the " + stage.name)
	running, stop := context.WithCancel(searching)
	defer stop()
	err := stage.run(running, r.CVise, s.base.Source, len(r.lanes), func(source string, wanted func() bool) bool {
		interesting := s.verdict(running, source, wanted)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if s.misled || r.fault != nil {
			stop()
		}
		return interesting
	})
	if r.fault == nil {
		r.fault = err
	}
	if !s.misled && s.smallest.size() < r.best.size() {
		s.askReference(ctx, r.lanes[0], s.smallest)
	}
	if s.misled {
		r.eager = true
		r.shrinkSource(ctx, searching, stage)
	}
}

func (s *search) trustsOclgrind() bool { return s.base.standard.oclgrindAgrees && !s.eager }

func (s *search) verdict(ctx context.Context, source string, wanted func() bool) bool {
	key := sha256.Sum256([]byte(essence(source)))
	if known, found := s.verdicts.Load(key); found {
		return known.(bool)
	}
	if s.base.Kernel != "" && !clsource.IdentifiersOf(source)[s.base.Kernel] {
		return false
	}
	l := <-s.idle
	defer func() { s.idle <- l }()
	passed := wanted() && s.passes(ctx, l, source, wanted)
	if passed || wanted() {
		s.verdicts.Store(key, passed)
	}
	return passed
}

func (s *search) passes(ctx context.Context, l *lane, source string, wanted func() bool) bool {
	candidate := s.base.Specimen
	candidate.Source = source
	e, err := s.base.standard.screen(ctx, l, candidate, wanted)
	s.mutex.Lock()
	s.count(ctx, s.smallest.Source, err)
	bestSize := s.best.size()
	s.mutex.Unlock()
	if e == nil || (!s.trustsOclgrind() || l.reference == nil || 10*e.size() <= 9*bestSize) && !s.askReference(ctx, l, e) {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if e.size() < s.smallest.size() {
		s.smallest = e
	}
	return true
}

// askReference reports whether the reference bears screened evidence out. If so, that may become the best.
func (s *search) askReference(ctx context.Context, l *lane, screened *evidence) bool {
	e, err := screened.corroborate(ctx, l)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case ctx.Err() != nil && e == nil:
	case err != nil:
		s.fault = err
	case e == nil:
		s.misled = s.trustsOclgrind()
	case e.size() < s.best.size():
		s.best = e
	}
	return e != nil
}
