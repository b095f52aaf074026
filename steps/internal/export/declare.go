package export

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/clplan/clplan/steps/internal/call"
)

// This file names and declares things, once all their uses are known.

// functions is the text of the program's own functions.
type functions struct{ threads, main string }

// replace changes what matches a pattern outside comments and strings. with is given the pattern's groups.
func (f *functions) replace(pattern string, with func(groups []string) string) {
	inCode := regexp.MustCompile(notCode + "|" + pattern)
	change := func(match string) string {
		if match[0] == '/' || match[0] == '"' {
			return match
		}
		return with(inCode.FindStringSubmatch(match))
	}
	f.threads = inCode.ReplaceAllStringFunc(f.threads, change)
	f.main = inCode.ReplaceAllStringFunc(f.main, change)
}

// These marks go before a size_t[3] to say what it is. No comment or string can hold them.
const originMark, regionMark = "\x01", "\x02"

// markSizes marks the arguments of a call on an image or a rectangle, whose last size_t[3] is the region.
func markSizes(c call.Call, args []code) {
	if c.Function == "clEnqueueNDRangeKernel" {
		return
	}
	mark := regionMark
	for i, arg := range slices.Backward(c.Args) {
		if _, isSizes := arg.(call.Sizes); isSizes {
			args[i].text = mark + args[i].text
			mark = originMark
		}
	}
}

// nameSizes gives names to the constant origins and regions, and returns their declaration.
func (f *functions) nameSizes() string {
	const constant = "([" + originMark + regionMark + `])\(size_t\[\]\)\{(\d+, \d+, \d+)\}`
	regions := map[string]bool{}
	f.replace(constant, func(groups []string) string {
		if groups[1] == regionMark {
			regions[groups[2]] = true
		}
		return groups[0]
	})
	definitions := map[string]bool{}
	f.replace(constant, func(groups []string) string {
		values := groups[2]
		name := "origin"
		switch {
		case groups[1] == regionMark && len(regions) == 1:
			name = "region"
		case groups[1] == regionMark:
			name = "region_" + sizeName(values, ", 1", "x")
		case values != "0, 0, 0":
			name = "origin_" + sizeName(values, ", 0", "_")
		}
		definitions[fmt.Sprintf("%s[] = {%s}", name, values)] = true
		return name
	})
	f.replace("["+originMark+regionMark+"]", func([]string) string { return "" })
	if len(definitions) == 0 {
		return ""
	}
	return "static const size_t " + strings.Join(slices.Sorted(maps.Keys(definitions)), ", ") + ";\n"
}

// sizeName spells three numbers, less a last one that goes without saying.
func sizeName(values, usualEnd, between string) string {
	return strings.ReplaceAll(strings.TrimSuffix(values, usualEnd), ", ", between)
}

// splitArrays makes single variables of each short array whose subscripts are constant. It returns the other arrays.
func (p *Program) splitArrays(f *functions) map[string]string {
	const longestSplit = 4
	arrays := map[string]string{}
	for t, array := range scratchNames {
		isConstant := p.lengths[t] <= longestSplit
		f.replace(`\b`+array+`\[\D`, func(groups []string) string {
			isConstant = false
			return groups[0]
		})
		if !isConstant {
			arrays[fmt.Sprintf("%s[%d]", array, p.lengths[t])] = cTypes[t].declaration
			continue
		}
		f.replace(`\b`+array+`\[(\d)\]`, func(groups []string) string {
			name := array + strings.TrimPrefix(groups[1], "0")
			p.types[name] = cTypes[t].declaration
			return name
		})
	}
	return arrays
}

func countNames(code string) map[string]int {
	counts := map[string]int{}
	for _, name := range identifier.FindAllString(code, -1) {
		counts[name]++
	}
	return counts
}

// declareInMain declares each variable of main alone where it is first set, if that is outside any block.
func (p *Program) declareInMain(f *functions, isShared func(name string) bool) {
	counts := countNames(f.main)
	settings := map[string]int{}
	f.replace(`\w+ = `, func(groups []string) string {
		settings[strings.TrimSuffix(groups[0], " = ")]++
		return groups[0]
	})
	met := map[string]bool{}
	var out strings.Builder
	for line := range strings.Lines(f.main) {
		name, _, _ := strings.Cut(strings.TrimPrefix(line, "    "), " = ")
		// Compilers warn of a local variable that is only ever set.
		if cType := p.types[name]; cType != "" && !met[name] && !isShared(name) && counts[name] > settings[name] {
			line = "    " + declaration(cType, strings.TrimPrefix(line, "    "))
			delete(p.types, name)
		}
		for name := range countNames(line) {
			met[name] = true
		}
		out.WriteString(line)
	}
	f.main = out.String()
}

func declaration(cType string, names ...string) string {
	if cType == bytePointer {
		return cType + strings.Join(names, ", *")
	}
	return cType + " " + strings.Join(names, ", ")
}

// declareVariables declares what it can in main, and returns the declarations of the rest.
func (p *Program) declareVariables(f *functions, helpers string) string {
	const ofEachThread = "PER_THREAD cl_int"
	known := map[string]string{"device": "cl_device_id", "context": "cl_context", "status": ofEachThread}
	maps.Copy(p.types, known)
	p.types["state"] = ofEachThread
	statics := p.splitArrays(f)
	p.declareGenerations(f, statics)
	statics["ids[1024]"] = "cl_device_id"
	inHelpers := countNames(helpers)
	inThreads := countNames(f.threads)
	helpersUse := func(name string) bool { return known[name] != "" && inHelpers[name] > 0 }
	p.declareInMain(f, func(name string) bool {
		return helpersUse(name) || inThreads[name] > 0 || p.types[name] == ofEachThread
	})
	inMain := countNames(f.main)
	for name, cType := range p.types {
		if helpersUse(name) || inThreads[name]+inMain[name] > 0 {
			statics[name] = cType
		}
	}
	if inThreads["launched"]+inMain["launched"] > 0 {
		statics[fmt.Sprintf("launched[%d][%d]", p.lengths[call.Event], p.mostRepeats)] = "cl_event"
	}
	byType := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(statics)) {
		byType[statics[name]] = append(byType[statics[name]], name)
	}
	var out strings.Builder
	for _, cType := range slices.Sorted(maps.Keys(byType)) {
		out.WriteString("static " + declaration(perThread(cType, p.features), byType[cType]...) + ";\n")
	}
	return out.String()
}
