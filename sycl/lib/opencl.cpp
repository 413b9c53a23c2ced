//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// OpenCL devices, reached through the ICD loader if the system has one.
///
/// All memory is shared virtual memory, so the pointers in a kernel object hold
/// on the device as they are, and the object is passed as one argument.
///
//===----------------------------------------------------------------------===//

#include "images.h"
#include "scheduler.h"
#include "thread_pool.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <algorithm>
#include <map>

#include <dlfcn.h>

namespace sycl::detail {
namespace {

/// The loader's functions, under their own names.
struct opencl_loader {
  void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  bool complete = library != nullptr;

  template <class Function> Function *find(const char *name) {
    void *address = library ? dlsym(library, name) : nullptr;
    complete &= address != nullptr;
    return reinterpret_cast<Function *>(address);
  }

#define FUNCTION(name) decltype(::name) *name = find<decltype(::name)>(#name)
  FUNCTION(clBuildProgram);
  FUNCTION(clCreateCommandQueueWithProperties);
  FUNCTION(clCreateContext);
  FUNCTION(clCreateKernel);
  FUNCTION(clCreateProgramWithIL);
  FUNCTION(clEnqueueNDRangeKernel);
  FUNCTION(clEnqueueSVMMemcpy);
  FUNCTION(clGetDeviceIDs);
  FUNCTION(clGetDeviceInfo);
  FUNCTION(clGetPlatformIDs);
  FUNCTION(clGetPlatformInfo);
  FUNCTION(clGetProgramBuildInfo);
  FUNCTION(clReleaseEvent);
  FUNCTION(clReleaseProgram);
  FUNCTION(clSetKernelArg);
  FUNCTION(clSetKernelExecInfo);
  FUNCTION(clSVMAlloc);
  FUNCTION(clSVMFree);
  FUNCTION(clWaitForEvents);
#undef FUNCTION
};

const opencl_loader &cl() {
  static const opencl_loader loader;
  return loader;
}

void check(cl_int status, const char *doing) {
  if (status != CL_SUCCESS)
    throw exception(errc::runtime, "OpenCL error " + std::to_string(status) +
                                       " while " + doing);
}

/// Calls one of the functions that end in (size, value, size returned).
template <class Query, class... Args>
std::string query_text(Query query, Args... args) {
  size_t size = 0;
  query(args..., 0, nullptr, &size);
  std::vector<char> text(size + 1);
  query(args..., size, text.data(), nullptr);
  return text.data();
}

/// Returns zero for what the device does not know of.
template <class T> T device_value(cl_device_id id, cl_device_info what) {
  T value{};
  cl().clGetDeviceInfo(id, what, sizeof(value), &value, nullptr);
  return value;
}

std::string device_text(cl_device_id id, cl_device_info what) {
  return query_text(cl().clGetDeviceInfo, id, what);
}

class opencl_device final : public device_impl {
public:
  opencl_device(cl_device_id id, platform_facts *platform) : id_(id) {
    api = backend::opencl;
    owner = platform;
    facts.name = device_text(id, CL_DEVICE_NAME);
    facts.vendor = device_text(id, CL_DEVICE_VENDOR);
    facts.version = device_text(id, CL_DEVICE_VERSION);
    facts.driver_version = device_text(id, CL_DRIVER_VERSION);
    facts.max_compute_units =
        device_value<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    facts.max_work_group_size =
        device_value<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    facts.max_work_item_sizes =
        device_value<triple>(id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    std::swap(facts.max_work_item_sizes.at[0], facts.max_work_item_sizes.at[2]);
    facts.global_mem_size =
        device_value<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    facts.max_mem_alloc_size =
        device_value<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    facts.local_mem_size = device_value<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
    if (device_value<cl_uint>(id, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL)
      facts.local_mem_type = info::local_mem_type::local;
    describe_aspects();
  }

  static bool is_usable(cl_device_id id) {
    return device_text(id, CL_DEVICE_IL_VERSION).find("SPIR-V") !=
               std::string::npos &&
           device_value<cl_bitfield>(id, CL_DEVICE_SVM_CAPABILITIES) != 0 &&
           device_value<cl_uint>(id, CL_DEVICE_ADDRESS_BITS) == 64;
  }

  void *allocate(size_t bytes, size_t alignment, usm::alloc kind) override {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (kind != usm::alloc::device) {
      if (!(svm_ & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        fail(errc::feature_not_supported,
             "the device has no host or shared allocations");
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
      if (svm_ & CL_DEVICE_SVM_ATOMICS)
        flags |= CL_MEM_SVM_ATOMICS;
    }
    // OpenCL need not align to more than its largest type.
    constexpr size_t natural = sizeof(cl_long16);
    const size_t slack = alignment > natural ? alignment : 0;
    if (bytes > facts.max_mem_alloc_size)
      return nullptr;
    size_t space = bytes + slack;
    const std::lock_guard lock(mutex_);
    void *const block = cl().clSVMAlloc(open(), flags, space, natural);
    if (!block)
      return nullptr;
    void *address = block;
    std::align(alignment, bytes, address, space);
    blocks_[address] = block;
    return address;
  }

  void release(void *address) override {
    const std::lock_guard lock(mutex_);
    cl().clSVMFree(context_, blocks_.extract(address).mapped());
  }

  void copy(void *to, const void *from, size_t bytes) override {
    if (bytes == 0 || to == from)
      return;
    {
      const std::lock_guard lock(mutex_);
      open();
    }
    check(cl().clEnqueueSVMMemcpy(copies_, CL_TRUE, to, from, bytes, 0, nullptr,
                                  nullptr),
          "copying memory");
  }

  void prepare(kernel_launch &launch) override {
    const char *name = launch.code.name;
    const std::shared_ptr<const spirv_image> image = find_image(name);
    if (!image)
      throw exception(
          errc::kernel_not_supported,
          "kernel " + readable_name(name) +
              " has no image for OpenCL devices: it uses FPGA "
              "features, or was compiled for the FPGA target alone");
    const std::lock_guard lock(mutex_);
    built_image &built = programs_[image];
    if (!built.program)
      built.program = build(*image);
    cl_kernel &kernel = built.kernels[name];
    cl_int status = CL_SUCCESS;
    if (!kernel)
      kernel = cl().clCreateKernel(built.program, name, &status);
    check(status, "creating a kernel");
    launch.device_code = kernel;
  }

  void start(std::shared_ptr<command> work) override {
    launcher_.post([this, work] {
      execute_and_complete(work, [&] {
        for (const kernel_launch &launch : work->work->kernels)
          run(launch);
      });
    });
  }

private:
  struct built_image {
    cl_program program = nullptr;
    std::map<std::string, cl_kernel> kernels;
  };

  void describe_aspects() {
    const auto add = [this](aspect feature, bool present) {
      if (present)
        facts.aspects.push_back(feature);
    };
    const auto type = device_value<cl_device_type>(id_, CL_DEVICE_TYPE);
    const bool is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    facts.device_type = is_cpu   ? info::device_type::cpu
                        : is_gpu ? info::device_type::gpu
                                 : info::device_type::accelerator;
    add(aspect::cpu, is_cpu);
    add(aspect::gpu, is_gpu);
    add(aspect::accelerator, !is_cpu && !is_gpu);

    const std::string extensions = device_text(id_, CL_DEVICE_EXTENSIONS);
    const auto extends = [&](const char *name) {
      return extensions.find(name) != std::string::npos;
    };
    add(aspect::fp16, extends("cl_khr_fp16"));
    add(aspect::fp64, extends("cl_khr_fp64"));
    add(aspect::atomic64, extends("cl_khr_int64_base_atomics"));

    svm_ = device_value<cl_bitfield>(id_, CL_DEVICE_SVM_CAPABILITIES);
    const bool shares = (svm_ & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    const bool atomics = shares && (svm_ & CL_DEVICE_SVM_ATOMICS) != 0;
    add(aspect::queue_profiling, true);
    add(aspect::usm_device_allocations, true);
    add(aspect::usm_host_allocations, shares);
    add(aspect::usm_shared_allocations, shares);
    add(aspect::usm_atomic_host_allocations, atomics);
    add(aspect::usm_atomic_shared_allocations, atomics);
  }

  /// Returns the OpenCL context, made on first use. The caller holds the lock.
  cl_context open() {
    cl_int status = CL_SUCCESS;
    if (!context_)
      context_ =
          cl().clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status);
    check(status, "creating a context");
    for (cl_command_queue *commands : {&kernels_, &copies_}) {
      if (!*commands)
        *commands = cl().clCreateCommandQueueWithProperties(context_, id_,
                                                            nullptr, &status);
      check(status, "creating a command queue");
    }
    return context_;
  }

  cl_program build(const spirv_image &image) {
    cl_int status = CL_SUCCESS;
    cl_program program = cl().clCreateProgramWithIL(
        open(), image.words.data(), image.words.size() * 4, &status);
    if (status == CL_SUCCESS)
      status = cl().clBuildProgram(program, 1, &id_, "", nullptr, nullptr);
    if (status == CL_SUCCESS)
      return program;
    std::string message = facts.name +
                          " cannot build the kernels (OpenCL error " +
                          std::to_string(status) + ")\n";
    if (program) {
      message += query_text(cl().clGetProgramBuildInfo, program, id_,
                            CL_PROGRAM_BUILD_LOG);
      cl().clReleaseProgram(program);
    }
    throw exception(errc::build, message);
  }

  void run(const kernel_launch &launch) {
    const launch_shape &shape = launch.shape;
    if (shape.count.product() == 0)
      return;
    auto *const kernel = static_cast<cl_kernel>(launch.device_code);
    const auto set = [kernel](cl_uint index, size_t size, const void *value) {
      check(cl().clSetKernelArg(kernel, index, size, value),
            "passing a kernel's arguments");
    };
    set(0, launch.code.object_size, launch.object.get());
    if (shape.kind == launch_kind::nd_range) {
      set(1, launch.local_bytes, nullptr);
      set(2, sizeof(size_t), &shape.scratch_offset);
    }
    size_t global[3], local[3];
    for (int i = 0; i < 3; ++i) {
      local[i] = shape.group_size.at[2 - i];
      global[i] = shape.count.at[2 - i] * local[i];
    }

    std::unique_lock lock(mutex_);
    // The kernel may follow pointers to any allocation.
    std::vector<void *> reachable;
    reachable.reserve(blocks_.size());
    for (const auto &[address, block] : blocks_)
      reachable.push_back(block);
    if (!reachable.empty())
      check(
          cl().clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                   reachable.size() * sizeof(void *),
                                   static_cast<const void *>(reachable.data())),
          "passing a kernel's memory");
    cl_event done = nullptr;
    check(cl().clEnqueueNDRangeKernel(
              kernels_, kernel, shape.dimensions, nullptr, global,
              shape.kind == launch_kind::range ? nullptr : local, 0, nullptr,
              &done),
          "launching a kernel");
    lock.unlock();
    const cl_int status = cl().clWaitForEvents(1, &done);
    cl().clReleaseEvent(done);
    check(status, "running a kernel");
  }

  cl_device_id id_;
  cl_bitfield svm_ = 0;
  /// One thread, as a cl_kernel holds its arguments.
  thread_pool launcher_{1};

  std::mutex mutex_;
  cl_context context_ = nullptr;
  cl_command_queue kernels_ = nullptr, copies_ = nullptr;
  /// Maps each allocation to the block that it was aligned within.
  std::map<void *, void *> blocks_;
  std::map<std::shared_ptr<const spirv_image>, built_image> programs_;
};

/// Calls one of the functions that end in (count, list, count returned).
template <class Id, class Query, class... Args>
std::vector<Id> query_list(Query query, Args... args) {
  cl_uint count = 0;
  if (query(args..., 0, nullptr, &count) != CL_SUCCESS)
    return {};
  std::vector<Id> list(count);
  query(args..., count, list.data(), nullptr);
  return list;
}

std::vector<device_impl *> discover() {
  std::vector<device_impl *> found;
  if (!cl().complete)
    return found;
  for (cl_platform_id platform :
       query_list<cl_platform_id>(cl().clGetPlatformIDs)) {
    const auto text = [platform](cl_platform_info what) {
      return query_text(cl().clGetPlatformInfo, platform, what);
    };
    platform_facts *facts = nullptr;
    for (cl_device_id id : query_list<cl_device_id>(
             cl().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      if (!opencl_device::is_usable(id))
        continue;
      if (!facts)
        facts =
            new platform_facts{text(CL_PLATFORM_NAME), text(CL_PLATFORM_VENDOR),
                               text(CL_PLATFORM_VERSION)};
      found.push_back(new opencl_device(id, facts));
    }
  }
  return found;
}

} // namespace

const std::vector<device_impl *> &opencl_devices() {
  static const auto &devices = *new std::vector<device_impl *>(discover());
  return devices;
}

} // namespace sycl::detail
