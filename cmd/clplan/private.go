package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/user"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/report"
)

// machineNames are the home folder, the host's names and the user's, as far as they can be had.
func machineNames() []string {
	home, _ := os.UserHomeDir()
	host, _ := os.Hostname()
	shortHost, _, _ := strings.Cut(host, ".")
	names := []string{home, host, shortHost, os.Getenv("USER")}
	if current, err := user.Current(); err == nil {
		names = append(names, current.Username[strings.LastIndex(current.Username, `\`)+1:]) // after a Windows domain
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// listPrivateNames lists this machine's names, so that a ticket made anywhere can leave them out.
func listPrivateNames(results *report.Results) { listNamesFound(results, machineNames()) }

// listNamesFound lists as private those of the names that the results hold anyway.
func listNamesFound(results *report.Results, names []string) {
	var searches []nameSearch
	for _, name := range names {
		searches = append(searches, newNameSearch(name))
	}
	// Results can be large, so they are searched a case at a time.
	searchIn := func(part []byte) {
		part = bytes.ToLower(part)
		for _, search := range searches {
			if !slices.Contains(results.Private, search.name) && search.foundIn(part) {
				results.Private = append(results.Private, search.name)
			}
		}
	}
	withoutCases := *results
	withoutCases.Cases = nil
	part, _ := json.Marshal(withoutCases) // plain data
	searchIn(part)
	for i := range results.Cases {
		part, _ = json.Marshal(&results.Cases[i])
		searchIn(part)
	}
	slices.Sort(results.Private)
}

// nameSearch finds a name in lower-case JSON, as a word or as the start of a path.
type nameSearch struct {
	name    string
	encoded []byte
	pattern *regexp.Regexp
}

func newNameSearch(name string) nameSearch {
	quoted, _ := json.Marshal(name)
	encoded := bytes.ToLower(quoted[1 : len(quoted)-1])
	before := `(?:[^\pL\d]|\\[nrt]|\\u00..)`
	if strings.HasPrefix(name, "/") {
		before = ""
	}
	return nameSearch{name, encoded, regexp.MustCompile(before + regexp.QuoteMeta(string(encoded)) + `[^\pL\d]`)}
}

func (s nameSearch) foundIn(text []byte) bool {
	return bytes.Contains(text, s.encoded) && s.pattern.Match(text) // the pattern alone is slow
}
