// The OpenCL functions that only succeed. The caller removes the arguments, so they need not be declared.

#define YOKE_SUCCEED(name) \
  extern "C" __attribute__((visibility("default"))) int name() { return 0; }

YOKE_SUCCEED(clRetainDevice)
YOKE_SUCCEED(clRetainContext)
YOKE_SUCCEED(clRetainCommandQueue)
YOKE_SUCCEED(clRetainMemObject)
YOKE_SUCCEED(clRetainProgram)
YOKE_SUCCEED(clRetainKernel)
YOKE_SUCCEED(clRetainEvent)
YOKE_SUCCEED(clReleaseDevice)
YOKE_SUCCEED(clReleaseContext)
YOKE_SUCCEED(clReleaseCommandQueue)
YOKE_SUCCEED(clReleaseMemObject)
YOKE_SUCCEED(clReleaseProgram)
YOKE_SUCCEED(clReleaseKernel)
YOKE_SUCCEED(clReleaseEvent)
YOKE_SUCCEED(clBuildProgram)
YOKE_SUCCEED(clCompileProgram)
YOKE_SUCCEED(clSetKernelArg)
YOKE_SUCCEED(clEnqueueMigrateMemObjects)
YOKE_SUCCEED(clFlush)
YOKE_SUCCEED(clFinish)
YOKE_SUCCEED(clWaitForEvents)
