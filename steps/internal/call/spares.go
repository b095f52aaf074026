package call

import (
	"slices"

	"github.com/clplan/clplan/steps/internal/command"
)

// spares keeps released scratch objects, so that a loop meets the same memory, already touched.
// It keeps a few, the oldest first, and only one that is larger than a band.
type spares []*Handle

const maxSpares = 6

// take finds a spare for an object. If there is none, evicted are to be freed to make room.
func (s *spares) take(object *command.Object) (spare *Handle, evicted []*Handle) {
	if at := slices.IndexFunc(*s, func(h *Handle) bool { return *h.Object == *object }); at >= 0 {
		return s.remove(at), nil
	}
	if !object.IsScratch() || object.Size() <= command.BandSize {
		return nil, nil
	}
	for at := len(*s) - 1; at >= 0; at-- {
		if (*s)[at].Object.Size() > command.BandSize {
			evicted = append(evicted, s.remove(at))
		}
	}
	return nil, evicted
}

// keep adds a spare, and returns what is to be freed for it.
func (s *spares) keep(h *Handle) (evicted []*Handle) {
	*s = append(*s, h)
	if len(*s) > maxSpares {
		return []*Handle{s.remove(0)}
	}
	return nil
}

// drain returns all the spares, to be freed.
func (s *spares) drain() []*Handle {
	all := *s
	*s = nil
	return all
}

func (s *spares) remove(at int) *Handle {
	spare := (*s)[at]
	*s = slices.Delete(*s, at, at+1)
	return spare
}
