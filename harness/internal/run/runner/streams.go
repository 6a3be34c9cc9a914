package runner

import (
	"bytes"
	"encoding/json"
	"strings"

	"clsuite/harness/internal/protocol"
)

// head keeps the start of a stream.
type head struct{ strings.Builder }

func (h *head) Write(data []byte) (int, error) {
	h.Builder.Write(data[:min(len(data), keptStderr-h.Len())])
	return len(data), nil
}

// afterMarker keeps what follows a marker, and drops what kernels print before it.
type afterMarker struct {
	marker []byte
	found  bool
	kept   []byte
	// reply gets what was kept, as soon as that is a whole reply.
	reply chan protocol.Reply
}

func (a *afterMarker) Write(data []byte) (int, error) {
	if len(a.kept) < longestReply {
		a.kept = append(a.kept, data...)
	}
	if !a.found {
		_, rest, found := bytes.Cut(a.kept, a.marker)
		if a.found = found; !found {
			// The marker may be split between two writes.
			rest = a.kept[max(0, len(a.kept)-len(a.marker)):]
		}
		a.kept = append(a.kept[:0], rest...)
	}
	var reply protocol.Reply
	if a.found && bytes.HasSuffix(data, []byte("\n")) && json.Unmarshal(a.kept, &reply) == nil {
		select {
		case a.reply <- reply:
		default:
		}
	}
	return len(data), nil
}
