package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the Makefile. Without it the module's is shown, which Go knows only for some builds.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			result := struct {
				Version string `json:"version"`
				Go      string `json:"go"`
			}{Version: version, Go: runtime.Version()}
			if build, ok := debug.ReadBuildInfo(); ok && version == "" {
				result.Version = build.Main.Version
			}
			return a.print(result, func(r *report) { r.line("tributary %s, built with %s", result.Version, result.Go) })
		},
	}
}
