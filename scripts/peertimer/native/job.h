// What the timers share: their jobs, the saved buffers, and the check that a peer's output is ours.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include <malloc.h>

[[noreturn]] inline void fail(const std::string &cause)
{
    std::fprintf(stderr, "%s\n", cause.c_str());
    std::exit(1);
}

// The libraries and OpenCL all use 0 for success.
#define CHECK(call)                                                          \
    do {                                                                     \
        if (const int code = static_cast<int>(call))                         \
            fail(#call " failed with code " + std::to_string(code));         \
    } while (0)

struct Job {
    std::string name, saved, device;
    std::map<std::string, std::string> params;

    // The fields lie between tabs: the job's name, its folder, the device, and then each parameter's name and value.
    explicit Job(const std::string &line)
    {
        std::istringstream fields(line);
        for (std::string *field : {&name, &saved, &device})
            std::getline(fields, *field, '\t');
        for (std::string key; std::getline(fields, key, '\t');)
            std::getline(fields, params[key], '\t');
    }

    int size(const std::string &key) const { return std::stoi(params.at(key)); }
    double number(const std::string &key) const { return std::stod(params.at(key)); }
    bool is(const std::string &key, const std::string &value) const { return params.at(key) == value; }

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
    // Floats may differ by a share of the largest.
    template <typename T> void require_same(const std::vector<T> &got, const std::string &buffer, double share = 1e-4) const
    {
        const std::vector<T> ours = load<T>("output/" + buffer);
        double allowed = 0;
        if (!std::is_integral_v<T> && name != "minmax")
            for (const T value : ours)
                allowed = std::max(allowed, share * std::fabs(static_cast<double>(value)));
        for (std::size_t i = 0; i < ours.size(); i++)
            if (!(std::fabs(static_cast<double>(got.at(i)) - static_cast<double>(ours[i])) <= allowed))
                fail("the peer's " + buffer + " differs from ours at " + std::to_string(i));
    }
};

template <typename Timing> double median(int count, Timing timing)
{
    std::vector<double> times(count);
    std::generate(times.begin(), times.end(), timing);
    std::sort(times.begin(), times.end());
    return times[count / 2];
}

// Returns the median of PEER_ROUNDS rounds. A round is the median of some timings, after one that warms up.
template <typename Timing> double median_of(int repeats, Timing time_once)
{
    const char *rounds = std::getenv("PEER_ROUNDS");
    return median(rounds ? std::stoi(rounds) : 1, [&] {
        time_once();
        return median(repeats, time_once);
    });
}

// Reads a job from each line of the input, and prints its time in nanoseconds.
inline void serve(const std::map<std::string, double (*)(const Job &)> &timers)
{
    // Freed memory is kept for the next job. Page faults would otherwise take most of a large job's time on the host.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    for (std::string line; std::getline(std::cin, line);) {
        const Job job(line);
        if (!timers.count(job.name))
            fail("unknown job " + job.name);
        std::printf("%.0f\n", timers.at(job.name)(job));
        std::fflush(stdout);
    }
}
