// Times a BLAS for the CPU by the host's clock, on all cores. LIBRARIES lists the names that its
// file may have. It is loaded at run time, so that building needs neither it nor its headers.

#include "job.h"

#include <chrono>
#include <dlfcn.h>

// The values are those of the CBLAS standard.
enum Option { COLUMN_MAJOR = 102, AS_IS = 111, TRANSPOSED, UPPER = 121, LOWER, NON_UNIT = 131, UNIT, LEFT = 141, RIGHT };

template <typename... Args> static void call(const std::string &routine, Args... args)
{
    static void *const library = [] {
        for (const char *name : {LIBRARIES})
            if (void *found = dlopen(name, RTLD_NOW | RTLD_GLOBAL))
                return found;
        fail(std::string(dlerror()) + ": add its folder to LD_LIBRARY_PATH");
    }();
    static std::map<std::string, void *> addresses;
    void *&address = addresses[routine];
    if (!address && !(address = dlsym(library, routine.c_str())))
        fail("the library lacks " + routine);
    reinterpret_cast<void (*)(Args...)>(address)(args...);
}

template <typename Restore, typename Work> static double host_time(Restore restore, Work work)
{
    constexpr int repeats = 15;
    return median_of(repeats, [&] {
        restore();
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    });
}

static double sgemm(const Job &job)
{
    const int m = job.size("m"), n = job.size("n"), k = job.size("k");
    const std::vector<float> a = job.load<float>("input/a"), bt = job.load<float>("input/bt");
    std::vector<float> c(static_cast<std::size_t>(m) * n);
    const double ns = host_time([] {}, [&] {
        call("cblas_sgemm", COLUMN_MAJOR, AS_IS, TRANSPOSED, m, n, k, 1.0f, a.data(), m, bt.data(), n, 0.0f, c.data(), m);
    });
    job.require_same(c, "c");
    return ns;
}

template <typename T> static double solve(const Job &job, const std::string &routine)
{
    const int n = job.size("n"), rhs = job.size("rhs");
    const T alpha = job.number("alpha");
    const bool left = job.is("side", "left");
    const int rows = left ? n : rhs, columns = left ? rhs : n;
    const Option triangle = job.is("triangle", "lower") ? LOWER : UPPER, operation = job.is("transpose", "true") ? TRANSPOSED : AS_IS;
    const Option diagonal = job.is("unit", "true") ? UNIT : NON_UNIT;
    const std::vector<T> a = job.load<T>("input/a"), b = job.load<T>("input/b");
    std::vector<T> x;
    const double ns = host_time([&] { x = b; }, [&] {
        call(routine, COLUMN_MAJOR, left ? LEFT : RIGHT, triangle, operation, diagonal, rows, columns, alpha, a.data(), n, x.data(), rows);
    });
    job.require_same(x, "x");
    return ns;
}

static double trsm(const Job &job) { return job.is("type", "double") ? solve<double>(job, "cblas_dtrsm") : solve<float>(job, "cblas_strsm"); }

int main() { serve({{"sgemm", sgemm}, {"trsm", trsm}}); }
