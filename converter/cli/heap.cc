#include "converter/cli/heap.h"

#include <malloc.h>
#include <sys/resource.h>

#include <climits>

namespace graphlift::cli {

void KeepFreedMemory() {
#ifdef __GLIBC__
  // Each large allocation would stop to merge the small blocks set aside.
  mallopt(M_MXFAST, 0);
  // Where addresses are rationed, none are kept, nor a heap for each worker.
  if (rlimit limit;
      getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);
    return;
  }
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  // A worker's heap would grow a page at a time, with a system call for each.
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

}  // namespace graphlift::cli
