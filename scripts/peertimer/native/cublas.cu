// Times cuBLAS in its default mode, which is full fp32, and the runtime's own copy.

#include "cuda_timing.h"

#include <cublas_v2.h>

using Floats = DeviceArray<float>;

static cublasHandle_t blas;

static double axpy(const Job &job)
{
    const float alpha = job.number("alpha");
    Floats x(job.load<float>("input/x")), original(job.load<float>("input/y")), y(original.size);
    const double ns = device_time([&] { y.copy_from(original); },
                                  [&] { CHECK(cublasSaxpy(blas, static_cast<int>(x.size), &alpha, x.data, 1, y.data, 1)); });
    job.require_same(y.download(), "y");
    return ns;
}

// Where one factor is a vector, the faster of gemm and gemv counts.
static double sgemm(const Job &job)
{
    const int m = job.size("m"), n = job.size("n"), k = job.size("k");
    const float one = 1, zero = 0;
    Floats a(job.load<float>("input/a")), bt(job.load<float>("input/bt")), c(static_cast<std::size_t>(m) * n);
    const double ns = device_time([] {}, [&] {
        CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, a.data, m, bt.data, n, &zero, c.data, m));
    });
    job.require_same(c.download(), "c");
    if (m > 1 && n > 1)
        return ns;
    const Floats &matrix = n == 1 ? a : bt, &vector = n == 1 ? bt : a;
    const double by_gemv = device_time([] {}, [&] {
        CHECK(cublasSgemv(blas, CUBLAS_OP_N, m * n, k, &one, matrix.data, m * n, vector.data, 1, &zero, c.data, 1));
    });
    job.require_same(c.download(), "c");
    return std::min(ns, by_gemv);
}

// With one right-hand side, the faster of trsm and trsv counts.
template <typename T, typename Trsm, typename Trsv> static double solve(const Job &job, Trsm trsm, Trsv trsv)
{
    const int n = job.size("n"), rhs = job.size("rhs");
    const T alpha = job.number("alpha");
    const bool left = job.is("side", "left");
    const cublasFillMode_t triangle = job.is("triangle", "lower") ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    const cublasOperation_t operation = job.is("transpose", "true") ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasDiagType_t diagonal = job.is("unit", "true") ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    const int rows = left ? n : rhs, columns = left ? rhs : n;
    std::vector<T> sides = job.load<T>("input/b");
    DeviceArray<T> a(job.load<T>("input/a")), b(sides), x(b.size);
    const double ns = device_time([&] { x.copy_from(b); }, [&] {
        CHECK(trsm(blas, left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT, triangle, operation, diagonal, rows, columns, &alpha, a.data, n, x.data, rows));
    });
    job.require_same(x.download(), "x");
    if (rhs > 1 || !left)
        return ns;
    // trsv has no alpha, and scaling is left out of its time.
    std::transform(sides.begin(), sides.end(), sides.begin(), [&](T value) { return alpha * value; });
    DeviceArray<T> scaled(sides);
    const double by_trsv = device_time([&] { x.copy_from(scaled); }, [&] { CHECK(trsv(blas, triangle, operation, diagonal, n, a.data, n, x.data, 1)); });
    job.require_same(x.download(), "x");
    return std::min(ns, by_trsv);
}

static double trsm(const Job &job)
{
    return job.is("type", "double") ? solve<double>(job, cublasDtrsm, cublasDtrsv) : solve<float>(job, cublasStrsm, cublasStrsv);
}

// Solves each diagonal block against the identity. Writing the identity is left out of the time.
static double trinv(const Job &job)
{
    const int n = job.size("n"), block = job.size("block"), count = n / block;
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
    const double ns = device_time([&] { inverses.copy_from(identities); }, [&] {
        CHECK(cublasStrsmBatched(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT,
                                 block, block, &one, from.data, n, to.data, block, count));
    });
    job.require_same(inverses.download(), "inverses");
    return ns;
}

static double copy_one_gibibyte(const Job &)
{
    std::vector<unsigned> noise(1 << 28);
    std::generate(noise.begin(), noise.end(), [state = 1u]() mutable { return state = state * 1664525 + 1013904223; });
    DeviceArray<unsigned> from(noise), to(noise.size());
    return device_time([] {}, [&] { to.copy_from(from); });
}

int main()
{
    CHECK(cublasCreate(&blas));
    serve({{"axpy", axpy}, {"sgemm", sgemm}, {"trsm", trsm}, {"trinv", trinv}, {"memcpy", copy_one_gibibyte}});
}
