package lower

import (
	"os"
	"path/filepath"

	"github.com/clplan/clplan/plan"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// maxFilesInMemory is how many bytes of data files a case keeps. It reads any further ones each time they are needed.
const maxFilesInMemory = 64 << 20

// dataFiles decides which data files stay on the disk.
type dataFiles struct {
	inMemory int64
	disk     data.Disk
}

// sourceOnDisk returns nil for a file that is to be read into memory, where a mistake in it is found too.
func (s *Step) sourceOnDisk(name plan.Value, at command.Place) data.Source {
	path := name.String()
	if _, cached := s.files[path]; cached {
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Plan().File()), path)
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() < at.Size() || at.Size() == 0 {
		return nil
	}
	if s.dataFiles.inMemory+info.Size() <= maxFilesInMemory {
		s.dataFiles.inMemory += info.Size()
		return nil
	}
	file, err := os.Open(path)
	if err != nil || file.Close() != nil {
		return nil
	}
	return s.dataFiles.disk.Repeat(path, at.Size())
}
