package chart

var cellClasses = map[byte]string{'#': "wrong", '+': "partly"}

// Region draws a map in which # is wrong, + partly wrong and anything else right.
func Region(rows []string) Figure {
	columns := 1
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	cellWidth := 512 / Pixels(columns)
	cellHeight := min(320/Pixels(len(rows)), 32)
	f := Figure{Width: 512, Height: cellHeight * Pixels(len(rows)), Legend: []Key{{"wrong", "wrong"}, {"partly", "partly wrong"}, {"right", "right"}}}
	f.Boxes = append(f.Boxes, Box{Width: f.Width, Height: f.Height, Class: "right"})
	for y, row := range rows {
		for start, x := 0, 1; x <= len(row); x++ {
			if x < len(row) && row[x] == row[start] {
				continue
			}
			if class := cellClasses[row[start]]; class != "" {
				f.Boxes = append(f.Boxes, Box{cellWidth * Pixels(start), cellHeight * Pixels(y), cellWidth * Pixels(x-start), cellHeight, class + " cell", ""})
			}
			start = x
		}
	}
	return f
}
