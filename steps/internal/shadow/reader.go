package shadow

import "sort"

// cursor is where a run is in a list of pages.
type cursor struct{ page, run int }

// find returns the run that holds offset, or the last run for an offset past the end.
func find(pages []Content, offset int64) cursor {
	page := sort.Search(len(pages)-1, func(i int) bool { return pages[i].Size() > offset })
	return cursor{page, min(pages[page].find(offset), len(pages[page])-1)}
}

// reader copies parts out of pages of runs. It remembers where it is, because a tall image has many rows,
// and each mostly starts in the run where the last one ended or just after it.
type reader struct {
	pages []Content
	at    cursor
}

// seek returns the run that holds offset, which must be inside the pages.
func (r *reader) seek(offset int64) *Run {
	const nearby = 4
	page := r.pages[r.at.page]
	for i := r.at.run; i < min(r.at.run+nearby, len(page)); i++ {
		if page[i].Offset <= offset && offset < page[i].end() {
			r.at.run = i
			return &page[i]
		}
	}
	r.at = find(r.pages, offset)
	return &r.pages[r.at.page][r.at.run]
}

// appendTo appends length bytes, from offset on, to content. It joins runs that continue each other.
func (r *reader) appendTo(content Content, offset, length int64) Content {
	end := min(offset+length, r.pages[len(r.pages)-1].Size())
	for offset < end {
		run := r.seek(offset)
		taken := min(run.end(), end) - offset
		position := run.Position + offset - run.Offset
		if last := len(content) - 1; last >= 0 && content[last].isContinuedBy(run, position) {
			content[last].Length += taken
		} else {
			content = append(content, Run{content.Size(), taken, run.Source, position, run.Maker})
		}
		offset += taken
	}
	return content
}
