// Times cuBLAS in its default mode, which is full fp32, and the runtime's own copy.

#include "cuda_timing.h"

#include <cublas_v2.h>

using Floats = DeviceArray<float>;

static void axpy(const Job &job, cublasHandle_t blas)
{
    const float alpha = job.params.at(0);
    Floats x(job.load<float>("input/x")), original(job.load<float>("input/y")), y(original.size);
    report_device_time([&] { y.copy_from(original); },
                       [&] { CHECK(cublasSaxpy(blas, static_cast<int>(x.size), &alpha, x.data, 1, y.data, 1)); });
    job.require_same(y.download(), "y");
}

static void sgemm(const Job &job, cublasHandle_t blas)
{
    const int m = job.size(0), n = job.size(1), k = job.size(2);
    const float one = 1, zero = 0;
    Floats a(job.load<float>("input/a")), bt(job.load<float>("input/bt")), c(static_cast<std::size_t>(m) * n);
    report_device_time([] {}, [&] {
        CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, a.data, m, bt.data, n, &zero, c.data, m));
    });
    job.require_same(c.download(), "c");
}

static void trsm(const Job &job, cublasHandle_t blas)
{
    const int n = job.size(0), rhs = job.size(1);
    const float alpha = job.params.at(2);
    Floats a(job.load<float>("input/a")), b(job.load<float>("input/b")), x(b.size);
    report_device_time([&] { x.copy_from(b); }, [&] {
        CHECK(cublasStrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                          n, rhs, &alpha, a.data, n, x.data, n));
    });
    job.require_same(x.download(), "x");
}

// Solves each diagonal block against the identity. Writing the identity is left out of the time.
static void trinv(const Job &job, cublasHandle_t blas)
{
    const int n = job.size(0), block = job.size(1), count = n / block;
    const float one = 1;
    std::vector<float> ones(static_cast<std::size_t>(n) * block);
    for (std::size_t column = 0; column < static_cast<std::size_t>(n); column++)
        ones[column * block + column % block] = 1;
    Floats a(job.load<float>("input/a")), identities(ones), inverses(ones.size());
    std::vector<float *> blocks, results;
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); i++) {
        blocks.push_back(a.data + i * block * (n + 1));
        results.push_back(inverses.data + i * block * block);
    }
    DeviceArray<float *> from(blocks), to(results);
    report_device_time([&] { inverses.copy_from(identities); }, [&] {
        CHECK(cublasStrsmBatched(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                                 block, block, &one, from.data, n, to.data, block, count));
    });
    job.require_same(inverses.download(), "inverses");
}

static void copy_one_gibibyte()
{
    std::vector<unsigned> noise(1 << 28);
    std::generate(noise.begin(), noise.end(), [state = 1u]() mutable { return state = state * 1664525 + 1013904223; });
    DeviceArray<unsigned> from(noise), to(noise.size());
    report_device_time([] {}, [&] { to.copy_from(from); });
}

int main(int argc, char **argv)
{
    const Job job(argc, argv);
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));
    if (job.name == "axpy")
        axpy(job, blas);
    else if (job.name == "sgemm")
        sgemm(job, blas);
    else if (job.name == "trsm")
        trsm(job, blas);
    else if (job.name == "trinv")
        trinv(job, blas);
    else if (job.name == "memcpy")
        copy_one_gibibyte();
    else
        fail("unknown job " + job.name);
}
