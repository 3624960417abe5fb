package source

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which row names are compared: without case, spaces,
// hyphens and underscores. A leading minus is a sign and one between two numbers a range, so they stay.
func Fold(name string) string {
	name = strings.TrimSpace(norm.NFKC.String(name))
	var folded strings.Builder
	folded.Grow(len(name))
	for i, r := range name {
		switch {
		case r == '-' || r == '−' || r > unicode.MaxASCII && unicode.Is(unicode.Pd, r):
			if i == 0 || len(name) < 40 && isNumeral(name[:i]) && isNumeral(name[i+utf8.RuneLen(r):]) {
				folded.WriteByte('-')
			}
		case r == '’' || r == '‘':
			folded.WriteByte('\'')
		case r != '_' && !unicode.IsSpace(r):
			folded.WriteRune(unicode.ToLower(r))
		}
	}
	return folded.String()
}

// isNumeral reports whether s is digits alone.
func isNumeral(s string) bool { return s != "" && strings.Trim(s, "0123456789. ") == "" }

// Nearest returns the candidate that word is most likely a slip for, or "".
func Nearest(word string, candidates []string) string {
	folded := Fold(word)
	size := utf8.RuneCountInString(folded)
	if size > 80 || len(candidates) > 10_000 { // a hint is not worth a wait
		return ""
	}
	// Scores are in half edits, so that a word's start or end ranks between one edit and two.
	best, bestScore := "", (size+1)/3*2+1
	for _, candidate := range candidates {
		other := Fold(candidate)
		score := bestScore + 1
		if len(other) <= 2*len(folded)+2 {
			score = 2 * levenshtein.ComputeDistance(folded, other)
		}
		if score == 4 && swapped(folded, other) {
			score = 2
		}
		if size >= 4 && (strings.HasPrefix(other, folded) || strings.HasSuffix(other, folded)) {
			score = min(score, 3)
		}
		if candidate != word && (score < bestScore || score == bestScore && (best == "" || candidate < best)) {
			best, bestScore = candidate, score
		}
	}
	return best
}

// swapped reports whether a and b differ only in the order of two neighbouring letters.
func swapped(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// A puts the indefinite article before a noun.
func A(noun string) string {
	if noun != "" && strings.ContainsRune("aeio", rune(noun[0])) {
		return "an " + noun
	}
	return "a " + noun
}

// FirstOf lists a few names for a hint.
func FirstOf(names []string) string {
	const shown = 8
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
