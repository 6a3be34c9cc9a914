// Times cuSPARSE's product on compressed rows. The faster of its two algorithms counts, and its
// preprocessing is left out, as our blocks are.

#include "cuda_timing.h"

#include <cusparse.h>

static cusparseHandle_t sparse;

static double spmv_by(const Job &job, cusparseSpMVAlg_t algorithm)
{
    const float one = 1, zero = 0;
    DeviceArray<int> starts(job.load<int>("input/starts")), columns(job.load<int>("input/columns"));
    DeviceArray<float> values(job.load<float>("input/values")), x(job.load<float>("input/x")), y(starts.size - 1);
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t from, to;
    CHECK(cusparseCreateCsr(&matrix, y.size, x.size, starts.download().back(), starts.data, columns.data, values.data,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CHECK(cusparseCreateDnVec(&from, x.size, x.data, CUDA_R_32F));
    CHECK(cusparseCreateDnVec(&to, y.size, y.data, CUDA_R_32F));
    const auto call = [&](auto routine, auto last) {
        CHECK(routine(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F, algorithm, last));
    };

    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    DeviceArray<char> scratch(bytes + 1);
    call(cusparseSpMV_preprocess, scratch.data);
    const double ns = device_time([] {}, [&] { call(cusparseSpMV, scratch.data); });
    job.require_same(y.download(), "y");

    CHECK(cusparseDestroySpMat(matrix));
    CHECK(cusparseDestroyDnVec(from));
    CHECK(cusparseDestroyDnVec(to));
    return ns;
}

static double spmv(const Job &job) { return std::min(spmv_by(job, CUSPARSE_SPMV_CSR_ALG1), spmv_by(job, CUSPARSE_SPMV_CSR_ALG2)); }

int main()
{
    CHECK(cusparseCreate(&sparse));
    serve({{"spmv", spmv}});
}
