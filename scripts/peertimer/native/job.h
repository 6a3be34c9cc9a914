// What the timers share: their arguments, the saved buffers, and the check that a peer's output is ours.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <type_traits>
#include <vector>

[[noreturn]] inline void fail(const std::string &cause)
{
    std::fprintf(stderr, "%s\n", cause.c_str());
    std::exit(1);
}

// The three libraries and OpenCL all use 0 for success.
#define CHECK(call)                                                          \
    do {                                                                     \
        if (const int code = static_cast<int>(call))                         \
            fail(#call " failed with code " + std::to_string(code));         \
    } while (0)

struct Job {
    std::string name, saved, device;
    std::vector<double> params;

    Job(int argc, const char *const *argv)
    {
        if (argc < 4)
            fail("usage: JOB SAVED DEVICE [PARAMETER...]");
        name = argv[1], saved = argv[2], device = argv[3];
        for (int i = 4; i < argc; i++)
            params.push_back(std::stod(argv[i]));
    }

    int size(int index) const { return static_cast<int>(params.at(index)); }

    template <typename T> std::vector<T> load(const std::string &buffer) const
    {
        constexpr int magic_bytes = 8;
        std::ifstream file(saved + "/" + buffer + ".npy", std::ios::binary | std::ios::ate);
        const std::streamoff end = file.tellg();
        std::uint16_t header_bytes = 0;
        file.seekg(magic_bytes).read(reinterpret_cast<char *>(&header_bytes), sizeof header_bytes).ignore(header_bytes);
        std::vector<T> values(file ? (end - file.tellg()) / sizeof(T) : 0);
        if (!file.read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T)))
            fail("cannot read " + buffer);
        return values;
    }

    // Our output has been checked. This shows only that the peer did the same job.
    template <typename T> void require_same(const std::vector<T> &got, const std::string &buffer) const
    {
        const std::vector<T> ours = load<T>("output/" + buffer);
        double allowed = 0;
        if (std::is_same_v<T, float>)
            for (const T value : ours)
                allowed = std::max(allowed, 1e-4 * std::fabs(value));
        for (std::size_t i = 0; i < ours.size(); i++)
            if (!(std::fabs(static_cast<double>(got.at(i)) - ours[i]) <= allowed))
                fail("the peer's " + buffer + " differs from ours at " + std::to_string(i));
    }
};

// Prints the median of some timings, in nanoseconds, after one that warms up.
template <typename Timing> void report(int repeats, Timing time_once)
{
    time_once();
    std::vector<double> times(repeats);
    std::generate(times.begin(), times.end(), time_once);
    std::sort(times.begin(), times.end());
    std::printf("%.0f\n", times[repeats / 2]);
}
