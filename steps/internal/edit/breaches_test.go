package edit_test

import (
	"strings"
	"testing"

	"github.com/clplan/clplan/steps/internal/edit"
	"github.com/clplan/clplan/steps/internal/syntax"
)

const breachObjects = `steps:
  - create-buffer: {name: a, size: 1024, data: pattern}
  - create-buffer: {name: private, size: 1024, flags: [READ_ONLY, HOST_NO_ACCESS], data: pattern}
  - create-buffer: {name: part, of: a, size: 512}
  - create-image: {name: image, size: [8, 8], format: RGBA/UNSIGNED_INT8, data: pattern}
  - create-image: {name: padded, size: [8, 8], format: RGx/UNORM_INT8, data: pattern}
  - create-svm: {name: svm, size: 64, data: pattern}
`

func TestBreachesHaveEveryErrorThatApplies(t *testing.T) {
	for step, want := range map[string]string{
		"read: {from: a, offset: 1020, size: 8}":                               "INVALID_VALUE",
		"read: {from: private, offset: 1020, size: 8}":                         "INVALID_OPERATION INVALID_VALUE",
		"read: {from: private, region: [8, 2], from-pitch: 1000}":              "INVALID_OPERATION INVALID_VALUE",
		"read: {from: a, region: [8, 2], from-pitch: 4}":                       "INVALID_VALUE",
		"read: {from: image, region: [8, 0]}":                                  "INVALID_VALUE",
		"copy: {from: a, to: a, to-offset: 4, size: 8}":                        "MEM_COPY_OVERLAP",
		"copy: {from: a, to: a, to-offset: 4, size: 1024}":                     "INVALID_VALUE MEM_COPY_OVERLAP",
		"copy: {from: a, to: a, region: [0, 2]}":                               "INVALID_VALUE MEM_COPY_OVERLAP",
		"fill: {to: svm, size: 6, data: {hex: '010203'}}":                      "INVALID_VALUE",
		"map-read: {from: a, size: 0}":                                         "INVALID_VALUE",
		"create-buffer: {name: x, size: 0, flags: [READ_ONLY, WRITE_ONLY]}":    "INVALID_BUFFER_SIZE INVALID_VALUE",
		"create-buffer: {name: x, of: private, flags: READ_WRITE}":             "INVALID_VALUE",
		"create-buffer: {name: x, of: part, offset: 128}":                      "INVALID_MEM_OBJECT MISALIGNED_SUB_BUFFER_OFFSET",
		"create-image: {name: x, size: [8], format: R/FLOAT, of: a, flags: 8}": "IMAGE_FORMAT_NOT_SUPPORTED INVALID_HOST_PTR INVALID_VALUE",
		"copy: {from: a, to: private, region: [2, 1], to-pitch: [2, 3]}":       "INVALID_VALUE",
		"read: {from: a, region: [2, 1], from-pitch: [2, 3]}":                  "",
		"write: {to: a, region: [2, 2], to-pitch: [2, 2]}":                     "",
		"read: {from: a}":                                                                   "",
		"read: {from: a, size: 0}":                                                          "",
		"read: {from: image, pitch: 4}":                                                     "",
		"read: {from: image, origin: [0, 0, 1], region: [1, 1, 1]}":                         "",
		"copy: {from: part, to: a, to-offset: 4, size: 8}":                                  "",
		"copy: {from: padded, to: a, to-offset: 850}":                                       "",
		"create-buffer: {name: x, of: a, offset: 1, size: 4096}":                            "",
		"create-image: {name: x, type: 1d-buffer, size: [8], format: RGBA/FLOAT, flags: 6}": "",
		"create-image: {name: x, size: [0, 8], format: RGBA/FLOAT, pitch: 64}":              "",
		"create-buffer: {name: x, size: 64, flags: [SVM_ATOMICS, ALLOC_HOST_PTR]}":          "",
		"create-buffer: {name: x, of: a, size: 64, flags: [READ_ONLY, WRITE_ONLY]}":         "",
		"create-svm: {name: x, size: 64, flags: [READ_ONLY, WRITE_ONLY, READ_WRITE]}":       "",
	} {
		p := flatten(t, breachObjects+"  - {"+step+", expect: {error: INVALID_VALUE}}\n")
		if got := strings.Join(p.Breaches()[p.Steps[len(p.Steps)-1].ID].Errors, " "); got != want {
			t.Errorf("%s: got %q, want %q", step, got, want)
		}
	}
}

func TestAnInvalidCallMayChangeWhileItsErrorStaysDue(t *testing.T) {
	p := flatten(t, breachObjects+"  - write: {to: a}\n  - {read: {from: a, offset: 1020, size: 8}, expect: {error: INVALID_VALUE}}\n")
	write := p.Steps[len(p.Steps)-2]
	read := p.Steps[len(p.Steps)-1]
	for _, c := range []struct {
		change string
		plan   edit.Plan
		stays  bool
	}{
		{"without the write", p.Drop(write.ID), true},
		{"still out of bounds", p.Replace(read.ID, read.With(syntax.Size, edit.Int(5))), true},
		{"in bounds", p.Replace(read.ID, read.With(syntax.Size, edit.Int(4))), false},
		{"also barred", p.Replace(read.ID, read.With(syntax.Reads, edit.Text("private"))), false},
		{"wrong in another way", p.Replace(read.ID, read.Without(syntax.Offset, syntax.Size).With(syntax.Region, edit.Ints(0, 1))), false},
	} {
		mended, _ := c.plan.Mend(p)
		if _, stays := mended.Find(read.ID); stays != c.stays {
			t.Errorf("%s: the call stays: %t", c.change, stays)
		}
	}
}
