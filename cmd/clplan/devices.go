package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/clplan/clplan/cmd/clplan/internal/worker"
	"github.com/clplan/clplan/device"
)

func newDevicesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "devices",
		Short: "List the OpenCL devices",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := worker.Start(cmd.Context(), cmd.ErrOrStderr(), discoveryTimeout(0))
			if err != nil {
				return err
			}
			w.Stop()
			preferred, err := device.Select(w.Devices, "")
			if err != nil {
				return err
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "index\tp:d\ttype\tdevice\tplatform\tdriver\tOpenCL")
			for _, d := range w.Devices {
				mark := ""
				if d.Index == preferred[0].Index {
					mark = "*"
				}
				version, _, _ := strings.Cut(strings.TrimPrefix(d.Properties.Texts["version"], "OpenCL "), " ")
				fmt.Fprintf(table, "%d%s\t%d:%d\t%s\t%s\t%s\t%s\t%s\n",
					d.Index, mark, d.PlatformIndex, d.DeviceIndex, d.Type(), d.Name(), d.Platform, d.Driver, version)
			}
			fmt.Fprintln(table, "\n* is the default. --device takes an index, p:d, a type, or part of a name.")
			return table.Flush()
		},
	}
}
