package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"

	"github.com/clplan/clplan/plan"
)

func newDevicesCommand() *cobra.Command {
	var selector string
	cmd := &cobra.Command{
		Use:     "devices [SEL]",
		Short:   "List the OpenCL devices, or show one's limits, formats and device.* names",
		Example: "  clplan devices\n  clplan devices gpu",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := worker.Start(cmd.Context(), cmd.ErrOrStderr(), discoveryTimeout(0))
			if err != nil {
				return err
			}
			defer w.Stop()
			selector = cmp.Or(strings.Join(args, ""), selector)
			chosen, err := device.Select(w.Devices, selector)
			if err != nil {
				return err
			}
			if selector == "" {
				return listDevices(cmd.OutOrStdout(), w.Devices, chosen[0])
			}
			for _, d := range chosen {
				formats, err := w.Formats(cmd.Context(), d, discoveryTimeout(0))
				if err := cmp.Or(showDevice(cmd.OutOrStdout(), d, formats), err); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&selector, "device", "", "show the device that `SEL` picks, as for run")
	return cmd
}

func listDevices(out io.Writer, devices []device.Info, preferred device.Info) error {
	table := newTable(out)
	fmt.Fprintln(table, "index\tp:d\ttype\tdevice\tplatform\tdriver\tOpenCL")
	for _, d := range devices {
		mark := ""
		if d.Index == preferred.Index {
			mark = "*"
		}
		version, _, _ := strings.Cut(strings.TrimPrefix(d.Properties.Texts["version"], "OpenCL "), " ")
		fmt.Fprintf(table, "%d%s\t%d:%d\t%s\t%s\t%s\t%s\t%s\n",
			d.Index, mark, d.PlatformIndex, d.DeviceIndex, d.Type(), plan.Printable(d.Name()), plan.Printable(d.Platform), plan.Printable(d.Driver), plan.Printable(version))
	}
	fmt.Fprintln(table, "\n* is the default. --device takes an index, p:d, a type, or part of a name; clplan devices 0 shows more.")
	return table.Flush()
}

func showDevice(out io.Writer, d device.Info, formats []worker.FormatList) error {
	table := newTable(out)
	numbers := d.Properties.Numbers
	fmt.Fprintf(table, "%s\n\nLimits\n", plan.Printable(fmt.Sprintf("Device %d: %s (%s, %s, driver %s)", d.Index, d.Name(), d.Type(), d.Platform, d.Driver)))
	svm := "coarse-grained"
	if d.SharesMemory(device.SVMFineGrainBuffer) {
		svm += " and fine-grained"
	}
	images := d.Properties.Bools["image_support"]
	for _, line := range [][2]string{
		{"memory", fmt.Sprintf("%d MiB, and %d MiB in one object", numbers["global_mem_size"]>>20, numbers["max_mem_alloc_size"]>>20)},
		{"2d images", textOrNone(images, fmt.Sprintf("%d x %d, in arrays of %d", numbers["image2d_max_width"], numbers["image2d_max_height"], numbers["image_max_array_size"]))},
		{"3d images", textOrNone(images, fmt.Sprintf("%d x %d x %d", numbers["image3d_max_width"], numbers["image3d_max_height"], numbers["image3d_max_depth"]))},
		{"1d-buffer images", textOrNone(images, fmt.Sprint(numbers["image_max_buffer_size"]))},
		{"2d images over buffers", textOrNone(numbers["image_pitch_alignment"] > 0, fmt.Sprintf("rows of a multiple of %d pixels", numbers["image_pitch_alignment"]))},
		{"sub-buffers", fmt.Sprintf("at multiples of %d bytes", numbers["mem_base_addr_align"]/8)},
		{"SVM", textOrNone(d.SharesMemory(0), svm)},
		{"out-of-order queues", textOrNone(d.RunsOutOfOrder(), "yes")},
		{"work-groups", fmt.Sprintf("%d items, with %d KiB of local memory", numbers["max_work_group_size"], numbers["local_mem_size"]>>10)},
	} {
		fmt.Fprintf(table, "  %s\t%s\n", line[0], line[1])
	}
	showFormats(table, formats)
	showProperties(table, d.Properties)
	return table.Flush()
}

func textOrNone(supported bool, text string) string {
	if supported {
		return text
	}
	return "none"
}

// showFormats groups the formats by the types of image, and the access by kernels, that they come with.
func showFormats(table io.Writer, lists []worker.FormatList) {
	var formats []device.Format
	kinds := map[device.Format][]string{}
	for _, list := range lists {
		for _, format := range slices.Concat(list.Reads, list.Writes) {
			kind := list.Type.String()
			if !slices.Contains(list.Writes, format) {
				kind += " (READ_ONLY)"
			} else if !slices.Contains(list.Reads, format) {
				kind += " (WRITE_ONLY)"
			}
			if kinds[format] == nil {
				formats = append(formats, format)
			}
			kinds[format] = slices.Compact(append(kinds[format], kind))
		}
	}
	for len(formats) > 0 {
		alike := kinds[formats[0]]
		title := strings.Join(alike, ", ")
		for _, access := range []string{" (READ_ONLY)", " (WRITE_ONLY)"} {
			if strings.Count(title, access) == len(alike) {
				title = strings.ReplaceAll(title, access, "") + access
			}
		}
		fmt.Fprintf(table, "\nFormats for %s\n", title)
		byOrder := map[string][]string{}
		formats = slices.DeleteFunc(formats, func(f device.Format) bool {
			same := slices.Equal(kinds[f], alike)
			if same {
				byOrder[f.Order] = append(byOrder[f.Order], f.Type)
			}
			return same
		})
		for _, order := range slices.Sorted(maps.Keys(byOrder)) {
			writeWrapped(table, "  "+order+"/", slices.Sorted(slices.Values(byOrder[order])), 84)
		}
	}
}

func showProperties(table io.Writer, p device.Properties) {
	values := maps.Clone(p.Texts)
	for name, value := range p.Numbers {
		values[name] = fmt.Sprint(value)
	}
	for name, value := range p.Bools {
		values[name] = fmt.Sprint(value)
	}
	for name, value := range p.Lists {
		values[name] = strings.ReplaceAll(fmt.Sprint(value), " ", ", ")
	}
	fmt.Fprintln(table, "\nIn expressions")
	for _, name := range slices.Sorted(maps.Keys(values)) {
		writeWrapped(table, "  device."+name, strings.Fields(strings.ReplaceAll(plan.Printable(values[name]), ";", "; ")), 48)
	}
	fmt.Fprintln(table)
}
