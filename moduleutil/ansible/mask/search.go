package mask

import (
	"slices"
	"strings"
)

// A searcher replaces many strings in one pass, the longest first. It needs no memory
// but a sorted list, where strings.Replacer builds a tree of many times their size.
type searcher struct {
	sorted []string
	// parent is, for each string, the index of the longest other one that starts it, or -1.
	parent []int
	starts [256]bool
}

func newSearcher(wanted []string) *searcher {
	slices.Sort(wanted)
	s := &searcher{sorted: slices.DeleteFunc(slices.Compact(wanted), func(text string) bool { return text == "" })}
	for i, text := range s.sorted {
		s.starts[text[0]] = true
		s.parent = append(s.parent, s.longestStart(text, i-1))
	}
	return s
}

// longestStart returns the index of the longest string that text starts with, or -1.
// candidate is that of the last string that does not sort after text.
func (s *searcher) longestStart(text string, candidate int) int {
	for candidate >= 0 && !strings.HasPrefix(text, s.sorted[candidate]) {
		candidate = s.parent[candidate]
	}
	return candidate
}

func (s *searcher) replace(text string, with func(found string) string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if !s.starts[text[at]] {
			continue
		}
		i, exact := slices.BinarySearch(s.sorted, text[at:])
		if !exact {
			i = s.longestStart(text[at:], i-1)
		}
		if i >= 0 {
			out.WriteString(text[copied:at])
			out.WriteString(with(s.sorted[i]))
			copied = at + len(s.sorted[i])
			at = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
