#include "converter/cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <climits>
#include <cstddef>
#include <cstdlib>

namespace graphlift::cli {

void UseHugePagesForHeap() {
#ifdef __GLIBC__
  constexpr size_t kHugePage = 2 << 20;
  constexpr size_t kReserved = 256 << 20;
  // Each large allocation would stop to merge the small blocks set aside.
  mallopt(M_MXFAST, 0);
  // Where addresses are rationed, none are reserved, nor a heap for a worker.
  if (rlimit limit;
      getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);
    return;
  }
  // The advice stays with the addresses, which later allocations reuse as long
  // as the heap is neither bypassed nor given back. Until then they cost
  // nothing.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  void* reserved = std::aligned_alloc(kHugePage, kReserved);
  if (reserved != nullptr) madvise(reserved, kReserved, MADV_HUGEPAGE);
  std::free(reserved);
  // A worker's heap would grow a page at a time, with a system call for each.
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

}  // namespace graphlift::cli
