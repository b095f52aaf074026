package driver

import (
	"errors"
	"slices"

	"github.com/clplan/clplan/device"
	"github.com/clplan/clplan/steps/internal/command"
	"github.com/clplan/clplan/steps/internal/data"
)

// maxPrograms bounds the cache, so that a sweep over generated kernels does not grow without end.
const maxPrograms = 64

// programCache holds built programs, the most recently used last.
type programCache []*program

type program struct {
	source, options string
	built           device.Program
	kernels         map[string]*kernel
}

type kernel struct {
	device.Kernel
	parameters []device.Parameter
	// types are those of the parameters that are numbers or vectors, with typedefs followed. The others are zero.
	types []data.Type
	// ownLocal is the local memory that the kernel needs without its arguments, once it is measured.
	ownLocal int64
	measured bool
}

func (p *programCache) kernel(context *device.Context, wanted command.Kernel) (*kernel, error) {
	found, err := p.program(context, wanted)
	if err != nil {
		return nil, err
	}
	if k := found.kernels[wanted.Name]; k != nil {
		return k, nil
	}
	created, err := found.built.Kernel(wanted.Name)
	if err != nil {
		return nil, err
	}
	found.kernels[wanted.Name] = &kernel{Kernel: created}
	return found.kernels[wanted.Name], nil
}

func (p *programCache) program(context *device.Context, wanted command.Kernel) (*program, error) {
	at := slices.IndexFunc(*p, func(c *program) bool { return c.source == wanted.Source && c.options == wanted.Options })
	if at >= 0 {
		found := (*p)[at]
		*p = append(slices.Delete(*p, at, at+1), found)
		return found, nil
	}
	built, err := context.Build(wanted.Source, wanted.Options)
	if err != nil {
		return nil, explainBuild(err, wanted, context.Devices())
	}
	fresh := &program{wanted.Source, wanted.Options, built, map[string]*kernel{}}
	if *p = append(*p, fresh); len(*p) > maxPrograms {
		err = (*p)[:1].release()
		*p = slices.Delete(*p, 0, 1)
	}
	return fresh, err
}

// releaseKernels ends a case. A kernel remembers its arguments, through which one case could upset the next.
func (p programCache) releaseKernels() (err error) {
	for _, cached := range p {
		for _, k := range cached.kernels {
			err = errors.Join(err, k.Release())
		}
		clear(cached.kernels)
	}
	return err
}

func (p programCache) release() error {
	err := p.releaseKernels()
	for _, cached := range p {
		err = errors.Join(err, cached.built.Release())
	}
	return err
}
