package plan

import (
	"clsuite/harness/internal/bench/manifest"
	"clsuite/harness/internal/record"
)

// Pieces returns a case for each of c's pieces, from the smallest on. A case that is one piece has none.
func (c Case) Pieces() (pieces []Case) {
	if c.Of == nil || c.Of.Pieces == nil || c.Params[c.Of.Pieces.Select] != int64(0) {
		return nil
	}
	count, _ := c.Params[c.Of.Pieces.Count].(int64)
	for number := range min(count, manifest.MaxCases) {
		piece, selection := c, record.Values{c.Of.Pieces.Select: number + 1}
		piece.Params, piece.Overrides = c.Params.With(selection), c.Overrides.With(selection)
		if params, err := c.Of.WithDerived(piece.Params); err == nil {
			piece.Params = params
		}
		piece.ID = c.Benchmark + "/" + c.Variant + "/" + c.Dataset + "/" + piece.Overrides.String()
		pieces = append(pieces, piece)
	}
	return pieces
}
