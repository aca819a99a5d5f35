//go:build !linux

package folder

import "os"

// startWriteback cannot be asked for here, so the system chooses when to write.
func startWriteback(*os.File, int64, int64) {}
