// Times CLBlast's axpy on the device that ran our case, by the event of its one kernel.

#define CL_TARGET_OPENCL_VERSION 120

#include "job.h"

#include <clblast_c.h>

static cl_context context;
static cl_command_queue queue;

static cl_device_id find_device(const std::string &name)
{
    constexpr cl_uint most = 16;
    cl_platform_id platforms[most];
    cl_uint platform_count = 0;
    CHECK(clGetPlatformIDs(most, platforms, &platform_count));
    for (cl_uint p = 0; p < std::min(platform_count, most); p++) {
        cl_device_id devices[most];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, most, devices, &count);
        for (cl_uint d = 0; d < std::min(count, most); d++) {
            char found[1024] = "";
            CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof found, found, nullptr));
            if (std::string(found).find(name) != std::string::npos)
                return devices[d];
        }
    }
    fail("no device is named " + name);
}

struct Floats {
    std::size_t size;
    cl_mem memory;

    explicit Floats(std::vector<float> values) : size(values.size())
    {
        cl_int status = 0;
        memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size * sizeof(float), values.data(), &status);
        CHECK(status);
    }

    void copy_from(const Floats &other) const
    {
        CHECK(clEnqueueCopyBuffer(queue, other.memory, memory, 0, 0, size * sizeof(float), 0, nullptr, nullptr));
    }

    std::vector<float> download() const
    {
        std::vector<float> values(size);
        CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size * sizeof(float), values.data(), 0, nullptr, nullptr));
        return values;
    }
};

static void open_device(const std::string &name)
{
    const cl_device_id device = find_device(name);
    cl_int status = 0;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    CHECK(status);
}

static double axpy(const Job &job)
{
    open_device(job.device);
    const Floats x(job.load<float>("input/x")), original(job.load<float>("input/y")), y{std::vector<float>(x.size)};
    const double ns = median_of(31, [&] {
        y.copy_from(original);
        cl_event event = nullptr;
        CHECK(CLBlastSaxpy(x.size, job.number("alpha"), x.memory, 0, 1, y.memory, 0, 1, &queue, &event));
        CHECK(clFinish(queue));
        cl_ulong start = 0, end = 0;
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
        return static_cast<double>(end - start);
    });
    job.require_same(y.download(), "y");
    return ns;
}

int main() { serve({{"axpy", axpy}}); }
