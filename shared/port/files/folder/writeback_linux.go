package folder

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the disk start on some bytes of a file, and does not wait for it. Sync reports any failure.
func startWriteback(f *os.File, from, length int64) {
	_ = unix.SyncFileRange(int(f.Fd()), from, length, unix.SYNC_FILE_RANGE_WRITE)
}
