package report

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clplan/clplan/internal/lazy"
)

var (
	baselineStatuses = []Status{Pass, Skip, Fail, Slow, Crash, Timeout, Error, anyOutcome, omitted}
	lineBreak        = lazy.NewRegexp(`\r\n|\r|\n`)
	// noEntry is a line that a spreadsheet may have made of a comment or an empty row, or put above its rows.
	noEntry = lazy.NewRegexp(`(?i)^[\s\pZ",;]*(#|$)|^sep=.$|^[\s"]*(id|case|test|name)[\s"]*[,;\t][\s"]*(status|result)\b`)
	// idPart is a wildcard, a character behind a backslash, or a character.
	idPart = lazy.NewRegexp(`\\[^\pL\d]|.`)
)

// ReadBaseline reads lines of ID,STATUS,HOW in UTF-8 or, after a byte order mark, UTF-16.
// The error has a line for each mistake, which starts with the file's name.
func ReadBaseline(file string, r io.Reader) (*Baseline, error) {
	const maxMistakes = 20
	content, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	b := &Baseline{file: file, byID: map[string]*baselineEntry{}}
	earlier := map[string]*baselineEntry{}
	var mistakes []error
	for index, line := range lineBreak.Split(string(content), -1) {
		if noEntry.MatchString(line) {
			continue
		}
		entry, column, err := parseBaselineLine(line)
		if err == nil {
			entry.line = index + 1
			err = entry.contradiction(earlier[entry.id])
		}
		if err == nil {
			earlier[entry.id] = entry
			b.add(entry)
			continue
		}
		mistakes = append(mistakes, fmt.Errorf("%s:%d:%d: %w", file, index+1, column, err))
		if len(mistakes) == maxMistakes {
			break
		}
	}
	if mistakes != nil {
		return nil, errors.Join(mistakes...)
	}
	literalLength := func(e *baselineEntry) int { return len(strings.Join(e.literals, "")) }
	slices.SortFunc(b.wildcards, func(x, y *baselineEntry) int { return cmp.Or(literalLength(y)-literalLength(x), y.line-x.line) })
	return b, nil
}

func (b *Baseline) add(entry *baselineEntry) {
	b.entries = append(b.entries, entry)
	if entry.pattern == nil {
		b.byID[entry.literals[0]] = entry
	} else {
		b.wildcards = append(b.wildcards, entry)
	}
}

func (e *baselineEntry) contradiction(earlier *baselineEntry) error {
	if earlier == nil || showOutcome(earlier.status, earlier.modes) == showOutcome(e.status, e.modes) {
		return nil
	}
	return fmt.Errorf("line %d has this id too, as %s; keep one, or make it flaky", earlier.line, showOutcome(earlier.status, earlier.modes))
}

// parseBaselineLine also returns the column of its mistake. In many languages, a spreadsheet separates fields by semicolons.
func parseBaselineLine(line string) (entry *baselineEntry, column int, err error) {
	columnOf := func(field string) int {
		return len([]rune(line[:max(strings.LastIndex(line, strings.TrimSpace(field)), 0)])) + 1
	}
	for _, separator := range ",;\t" {
		fields := splitFields(line, separator)
		// An id may have commas, and people will not quote it.
		for at := 1; at < len(fields); at++ {
			word, _, _ := strings.Cut(fields[at], "#")
			status := Status(strings.ToLower(strings.TrimSpace(word)))
			if !slices.Contains(baselineStatuses, status) {
				continue
			}
			entry = newBaselineEntry(strings.Join(fields[:at], string(separator)), status)
			if entry.id == "" {
				return nil, 1, errors.New("the id is missing")
			}
			rest, comment, _ := strings.Cut(strings.Join(fields[at:], "\n"), "#")
			entry.comment = baselineID(comment)
			// Any columns after the third are the user's own.
			_, how, _ := strings.Cut(rest, "\n")
			how, _, _ = strings.Cut(how, "\n")
			entry.modes, err = parseModes(how, status)
			if err != nil {
				return nil, columnOf(how), err
			}
			return entry, 1, nil
		}
	}
	for _, separator := range ",;\t" {
		if fields := splitFields(line, separator); len(fields) > 1 {
			return nil, columnOf(fields[1]), fmt.Errorf("unknown status %q; choose from %s", truncate(strings.TrimSpace(fields[1]), 40), joinWords(baselineStatuses))
		}
	}
	return nil, 1, fmt.Errorf("expected ID,STATUS, not %q; a comment starts with #", truncate(line, 40))
}

func joinWords[Word ~string](words []Word) string {
	return strings.Join(mapSlice(words, func(word Word) string { return string(word) }), ", ")
}

func splitFields(line string, separator rune) []string {
	reader := csv.NewReader(strings.NewReader(strings.TrimSpace(line)))
	reader.Comma = separator
	reader.LazyQuotes = true
	fields, _ := reader.Read() // with lazy quotes, any line is a record
	return fields
}

func newBaselineEntry(id string, status Status) *baselineEntry {
	entry := &baselineEntry{id: baselineID(id), status: status, literals: []string{""}}
	for _, part := range idPart.FindAllString(entry.id, -1) {
		if part == "*" {
			entry.literals = append(entry.literals, "")
			continue
		}
		entry.literals[len(entry.literals)-1] += cmp.Or(strings.TrimPrefix(part, `\`), part)
	}
	if len(entry.literals) > 1 {
		entry.pattern = regexp.MustCompile("^" + strings.Join(mapSlice(entry.literals, regexp.QuoteMeta), ".*") + "$")
	}
	return entry
}

// parseModes reads the third field.
func parseModes(how string, status Status) ([]failureMode, error) {
	if strings.TrimSpace(how) == "" {
		return nil, nil
	}
	if slices.Contains([]Status{Pass, Skip, anyOutcome, omitted}, status) {
		return nil, fmt.Errorf("the third field says how a case fails, so %s takes none; a comment starts with #", status)
	}
	var modes []failureMode
	for text := range strings.SplitSeq(how, modeSeparator) {
		mode := failureMode(strings.Fields(text))
		first := ""
		if len(mode) > 0 {
			first = strings.ToLower(mode[0])
		}
		if Kind(first).Status() == "" && !strings.HasPrefix(first, "cl") {
			return nil, fmt.Errorf("%q is no way of failing; give an OpenCL call or code, or one of %s; a comment starts with #",
				truncate(strings.TrimSpace(text), 40), joinWords(slices.Sorted(maps.Keys(statusOfKind))))
		}
		modes = append(modes, mode)
	}
	return modes, nil
}
