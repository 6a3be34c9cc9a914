// Times CLBlast on the device that ran our case.
//
// A routine's event covers only its last kernel. That times axpy, which has one. The others take
// milliseconds, and are timed by the host's clock.

#define CL_TARGET_OPENCL_VERSION 120

#include "job.h"

#include <chrono>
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

template <typename Work> static double wall_time(Work work)
{
    CHECK(clFinish(queue));
    const auto start = std::chrono::steady_clock::now();
    CHECK(work());
    CHECK(clFinish(queue));
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

static void axpy(const Job &job)
{
    const Floats x(job.load<float>("input/x")), original(job.load<float>("input/y")), y{std::vector<float>(x.size)};
    report(31, [&] {
        y.copy_from(original);
        cl_event event = nullptr;
        CHECK(CLBlastSaxpy(x.size, job.params.at(0), x.memory, 0, 1, y.memory, 0, 1, &queue, &event));
        CHECK(clFinish(queue));
        cl_ulong start = 0, end = 0;
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
        return static_cast<double>(end - start);
    });
    job.require_same(y.download(), "y");
}

static void sgemm(const Job &job)
{
    const std::size_t m = job.size(0), n = job.size(1), k = job.size(2);
    const Floats a(job.load<float>("input/a")), bt(job.load<float>("input/bt")), c{std::vector<float>(m * n)};
    // With scratch memory of its own, the routine does not allocate while it is timed.
    std::size_t bytes = 0;
    CHECK(CLBlastSGemmTempBufferSize(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n, k, 0, m, 0, n, 0, m, &queue, &bytes));
    const Floats scratch(std::vector<float>(bytes / sizeof(float) + 1));
    report(7, [&] {
        return wall_time([&] {
            return CLBlastSgemmWithTempBuffer(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n, k, 1, a.memory, 0, m,
                                              bt.memory, 0, n, 0, c.memory, 0, m, &queue, nullptr, scratch.memory);
        });
    });
    job.require_same(c.download(), "c");
}

static void trsm(const Job &job)
{
    const std::size_t n = job.size(0), rhs = job.size(1);
    std::vector<float> triangle = job.load<float>("input/a");
    // Our input has NaN in the other triangle, which the peer need not be tested on.
    std::replace_if(triangle.begin(), triangle.end(), [](float value) { return std::isnan(value); }, 0.0f);
    const Floats a(triangle), b(job.load<float>("input/b")), x{std::vector<float>(b.size)};
    report(7, [&] {
        x.copy_from(b);
        return wall_time([&] {
            return CLBlastStrsm(CLBlastLayoutColMajor, CLBlastSideLeft, CLBlastTriangleLower, CLBlastTransposeNo, CLBlastDiagonalNonUnit,
                                n, rhs, job.params.at(2), a.memory, 0, n, x.memory, 0, n, &queue, nullptr);
        });
    });
    job.require_same(x.download(), "x");
}

int main(int argc, char **argv)
{
    const Job job(argc, argv);
    const cl_device_id device = find_device(job.device);
    cl_int status = 0;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    CHECK(status);
    if (job.name == "axpy")
        axpy(job);
    else if (job.name == "sgemm")
        sgemm(job);
    else if (job.name == "trsm")
        trsm(job);
    else
        fail("unknown job " + job.name);
}
