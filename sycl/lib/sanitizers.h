//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The sanitizers' hooks, each null unless the program was built with its
/// sanitizer. One build of the runtime then serves all programs.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_LIB_SANITIZERS_H
#define SYCL_LIB_SANITIZERS_H

// ThreadSanitizer cannot see the reference counts that this library changes,
// and would take the last owner's free for a race. libstdc++ has hooks for
// that, which must be set before any of its headers: the build includes this
// file first.
#define _GLIBCXX_SYNCHRONIZATION_HAPPENS_BEFORE(count)                         \
  (__tsan_release ? __tsan_release(count) : void())
#define _GLIBCXX_SYNCHRONIZATION_HAPPENS_AFTER(count)                          \
  (__tsan_acquire ? __tsan_acquire(count) : void())

#include <sanitizer/common_interface_defs.h>
#include <sanitizer/tsan_interface.h>

#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __tsan_acquire
#pragma weak __tsan_release
#pragma weak __tsan_create_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber
#pragma weak __tsan_mutex_pre_lock
#pragma weak __tsan_mutex_post_lock
#pragma weak __tsan_mutex_pre_unlock
#pragma weak __tsan_mutex_post_unlock

#endif // SYCL_LIB_SANITIZERS_H
