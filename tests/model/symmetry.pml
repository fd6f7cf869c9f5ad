/*
 * Voters differ only in their state, so states that differ by a renaming need one visit between them. Each step ends by
 * sorting the voters. Any order is sound, and the closer to a total one, the more it saves. -DNAMED turns this off,
 * which makes a counterexample easier to read.
 */
#ifdef NAMED
#define sortVoters() skip
#else

hidden int own[N], rank[N], held;
hidden byte a, b, c, s;

#define EXCHANGE(x, y) held = x; x = y; y = held

inline swapWithNext(p) {
    EXCHANGE(rank[p], rank[p + 1]);
    EXCHANGE(v[p].epoch, v[p + 1].epoch);
    EXCHANGE(v[p].role, v[p + 1].role);
    EXCHANGE(v[p].disk, v[p + 1].disk);
    EXCHANGE(v[p].knowsLeader, v[p + 1].knowsLeader);
    EXCHANGE(v[p].caughtUp, v[p + 1].caughtUp);
    EXCHANGE(v[p].mayBeFirstStart, v[p + 1].mayBeFirstStart);
    EXCHANGE(v[p].formerEpoch, v[p + 1].formerEpoch);
    EXCHANGE(v[p].log, v[p + 1].log);
    EXCHANGE(v[p].ceiling, v[p + 1].ceiling);
    for (s : 0 .. SETS - 1) {
        EXCHANGE(v[p].set[s], v[p + 1].set[s]);
        for (c : 0 .. N - 1) {
            v[c].set[s] = v[c].set[s] ^ ((HAS(v[c].set[s], p) ^ HAS(v[c].set[s], p + 1)) * (3 << p))
        }
    }
}

inline sortVoters() {
    for (a : 0 .. N - 1) {
        own[a] = v[a].epoch + 8 * v[a].role + 32 * v[a].disk + 128 * v[a].knowsLeader + 256 * v[a].caughtUp +
            512 * v[a].mayBeFirstStart + 1031 * v[a].formerEpoch + 8209 * v[a].log + 77 * v[a].ceiling;
        for (s : 0 .. SETS - 1) {
            own[a] = (own[a] * 31 + COUNT(v[a].set[s])) % 65521
        }
        rank[a] = own[a]
    }
    for (a : 0 .. N - 1) {
        for (s : 0 .. SETS - 1) {
            if
            :: v[a].set[s] != 0 ->
                for (b : 0 .. N - 1) {
                    rank[b] = rank[b] + HAS(v[a].set[s], b) * (((own[a] + 1) * (2 * s + 3) * 127) % 65521)
                }
            :: else
            fi
        }
    }
    for (a : 1 .. N - 1) {
        b = a;
        do
        :: b > 0 && rank[b - 1] > rank[b] -> b--; swapWithNext(b)
        :: else -> break
        od
    }
    skip
}
#endif
