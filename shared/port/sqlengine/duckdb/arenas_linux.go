package duckdb

// Linking DuckDB makes Go start its threads through the C library, and glibc then reserves 64 MiB of addresses for
// each. Under `ulimit -v` that leaves the heap no room, so there the threads share one arena. The choice must come
// before the first thread, and so before any Go code runs.

/*
#include <malloc.h>
#include <sys/resource.h>

#ifdef M_ARENA_MAX
__attribute__((constructor)) static void share_arena(void) {
	struct rlimit addresses;
	if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
}
#endif
*/
import "C"
