// gpu.cl's products in plain OpenCL C. A team is part of a sub-group, and takes KEYS keys at a time. Its lanes share a
// head's columns, eight at a time, and add up the scores in local memory.

#define LOADS ((EIGHTS + TEAM - 1) / TEAM)
#define SCORES (HEADS * KEYS)
#define STAGED 0

// The odd length of a row avoids bank conflicts.
typedef struct {
    float totals[TEAMS][SCORES], parts[TEAMS][SCORES][TEAM + 1];
} Scratch;

// Repeats the last row in place of those past it.
void load_rows(uint4 to[KEYS][LOADS], global const ushort *rows, uint first, uint count, uint lane)
{
#pragma unroll
    for (uint i = 0; i < KEYS * LOADS; i++)
        to[i / LOADS][i % LOADS] = load_eight(rows, min(first + i / LOADS * TEAMS, count - 1), i % LOADS * TEAM + lane);
}

float add_products(float sum, float8 a, float8 b)
{
    return sum + a.s0 * b.s0 + a.s1 * b.s1 + a.s2 * b.s2 + a.s3 * b.s3 + a.s4 * b.s4 + a.s5 * b.s5 + a.s6 * b.s6 +
           a.s7 * b.s7;
}

// Replaces each lane's part of the scores by the team's totals.
static void add_across_team(float scores[HEADS][KEYS], uint team, uint lane, local Scratch *scratch)
{
#pragma unroll
    for (uint i = 0; i < SCORES; i++)
        scratch->parts[team][i][lane] = scores[i / KEYS][i % KEYS];
    subgroup_barrier();
    for (uint i = lane; i < SCORES; i += TEAM) {
        float total = 0;
#pragma unroll
        for (uint other = 0; other < TEAM; other++)
            total += scratch->parts[team][i][other];
        scratch->totals[team][i] = total;
    }
    subgroup_barrier();
#pragma unroll
    for (uint i = 0; i < SCORES; i++)
        scores[i / KEYS][i % KEYS] = scratch->totals[team][i];
}

static void attend_in_teams(Job job, local float4 *of_teams, local Scratch *scratch)
{
    const uint team = subgroup_item() / TEAM, lane = subgroup_item() % TEAM;
    uint4 keys[KEYS][LOADS], values[KEYS][LOADS];
    load_rows(keys, job.k, team, job.keys, lane);
    load_rows(values, job.v, team, job.keys, lane);

    float8 queries[HEADS][LOADS], sums[HEADS][LOADS] = {0};
    float largest[HEADS], total[HEADS] = {0};
#pragma unroll
    for (uint h = 0; h < HEADS; h++) {
        largest[h] = NO_LARGEST;
#pragma unroll
        for (uint i = 0; i < LOADS; i++)
            queries[h][i] = job.scale * unpack_halves8(load_eight(job.q, min(h, job.heads - 1), i * TEAM + lane));
    }

    for (uint done = 0; done < job.keys; done += KEYS * TEAMS) {
        const uint first = done + team, next = first + KEYS * TEAMS;
        float scores[HEADS][KEYS] = {0};
#pragma unroll
        for (uint i = 0; i < KEYS * LOADS; i++) {
            const float8 key = unpack_halves8(keys[i / LOADS][i % LOADS]);
#pragma unroll
            for (uint h = 0; h < HEADS; h++)
                scores[h][i / LOADS] = add_products(scores[h][i / LOADS], queries[h][i % LOADS], key);
        }
        load_rows(keys, job.k, next, job.keys, lane);
        add_across_team(scores, team, lane, scratch);

        float weights[HEADS][KEYS];
#pragma unroll
        for (uint h = 0; h < HEADS; h++) {
            float most = largest[h];
#pragma unroll
            for (uint key = 0; key < KEYS; key++) {
                scores[h][key] = first + key * TEAMS < job.keys ? scores[h][key] : NO_SCORE;
                most = fmax(most, scores[h][key]);
            }
            if (most > largest[h]) {
                const float shrink = exp2(largest[h] - most);
                largest[h] = most, total[h] *= shrink;
#pragma unroll
                for (uint i = 0; i < LOADS; i++)
                    sums[h][i] *= shrink;
            }
#pragma unroll
            for (uint key = 0; key < KEYS; key++) {
                weights[h][key] = exp2(scores[h][key] - most);
                total[h] += weights[h][key];
            }
        }
#pragma unroll
        for (uint i = 0; i < KEYS * LOADS; i++) {
            const float8 value = unpack_halves8(values[i / LOADS][i % LOADS]);
#pragma unroll
            for (uint h = 0; h < HEADS; h++)
                sums[h][i % LOADS] += weights[h][i / LOADS] * value;
        }
        load_rows(values, job.v, next, job.keys, lane);
    }

#pragma unroll
    for (uint h = 0; h < HEADS; h++) {
        local float4 *part = of_teams + (team * HEADS + h) * PART;
        if (lane == 0)
            part[FOURS] = (float4)(largest[h], total[h], 0, 0);
#pragma unroll
        for (uint i = 0; i < LOADS; i++) {
            const uint eight = i * TEAM + lane;
            if (eight < EIGHTS)
                part[2 * eight] = sums[h][i].lo, part[2 * eight + 1] = sums[h][i].hi;
        }
    }
}
