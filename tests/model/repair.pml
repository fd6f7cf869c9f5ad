/* What a disk can lose, and how a voter makes it good: RepairStateMachine, RepairAttempt and EpochQuery. */

#ifdef BUG_REPAIRS_TO_HIGH_WATERMARK
#define REPAIR_TARGET(l) (committed[v[l].epoch] | committed[0])
#else
#define REPAIR_TARGET(l) v[l].log
#endif

inline becomeIntact(who) {
    v[who].disk = INTACT;
    v[who].mayBeFirstStart = 0;
    v[who].ceiling = 0;
    dropEpochQuery(who)
#ifdef FOUNDING
    ; v[who].set[VOUCHERS] = 0;
    v[who].set[CONFIRMED] = 0
#endif
}

inline noteProgress(i, l) {
    if
    :: IN_REPAIR(i) && (v[i].log & ~v[l].log) == 0 && (REPAIR_TARGET(l) & ~v[i].log) == 0 -> v[i].caughtUp = 1
    :: else
    fi
}

#ifdef BUG_WITNESS_AFTER_LOST_VOTE
#define IS_WITNESS(j) true
#else
#define IS_WITNESS(j) (v[j].disk != LOST_VOTE && !SAYS_EMPTY(j))
#endif

/*
 * A later epoch in the answer has already started the repair afresh. Once all have answered, witnesses count only if
 * they speak after that, or if all are witnesses.
 */
inline countInEpochQuery(i, j) {
    if
    :: v[i].disk == LOST_VOTE && v[i].caughtUp ->
        m = v[i].set[ANSWERED];
        ADD(i, ANSWERED, j);
        v[i].set[WITNESSES] = v[i].set[WITNESSES] | IS_WITNESS(j) << j;
#ifndef BUG_WITNESSES_BEFORE_LAST_ANSWER
        if
        :: m != OTHERS(i) && v[i].set[ANSWERED] == OTHERS(i) && v[i].set[WITNESSES] != OTHERS(i) -> v[i].set[WITNESSES] = 0
        :: else
        fi;
#endif
        skip
    :: else
    fi
}

#ifdef BUG_TOO_FEW_WITNESSES
#define ENOUGH_WITNESSES(i) MAJORITY(v[i].set[WITNESSES] | ONLY(i))
#else
#define ENOUGH_WITNESSES(i) MEETS_EVERY_MAJORITY(v[i].set[WITNESSES])
#endif

#ifdef BUG_NO_EPOCH_SKIPPED
#define SKIPS(i) false
#else
#define SKIPS(i) (v[i].disk == LOST_VOTE && v[i].set[ANSWERED] != OTHERS(i))
#endif

#define MAY_END_REPAIR(i) \
    (v[i].caughtUp && (v[i].disk == LOST_RECORDS || ENOUGH_WITNESSES(i)) && (!SKIPS(i) || v[i].epoch + 2 <= EPOCHS))

inline endRepair(i) {
    if
    :: SKIPS(i) -> m = v[i].epoch + 2; enterEpoch(i, m)
    :: else
    fi;
    becomeIntact(i);
    printf("%d ends its repair in epoch %d\n", i, v[i].epoch)
}

/* Every fault is found by a new process. */
inline restart(i) {
    faults++;
    dropRole(i);
    dropEpochQuery(i);
#ifdef FOUNDING
    v[i].mayBeFirstStart = 0;
    v[i].set[VOUCHED] = 0;
    v[i].set[VOUCHERS] = 0;
    v[i].set[CONFIRMED] = 0;
    for (k : 0 .. N - 1) {
#ifndef BUG_VOUCHES_FOR_EVERY_PROCESS
        REMOVE(k, VOUCHED, i);
#endif
        if
        :: v[k].disk == BLANK -> REMOVE(k, WITNESSES, i)
        :: else
        fi
    }
#endif
    skip
}

/* The epoch falls back to that of the last record. In LOST_VOTE, a mere restart has the same effect. */
inline loseElection(i) {
    if
    :: REMEMBERS_VOTE(i) && v[i].epoch > v[i].formerEpoch -> v[i].formerEpoch = v[i].epoch
    :: else
    fi;
    v[i].disk = LOST_VOTE;
    v[i].ceiling = 0;
    m = 0;
    do
    :: v[i].log >> m > 1 -> m++
    :: else -> break
    od;
    enterEpoch(i, m);
    printf("%d loses its epoch and vote, and has log %d\n", i, v[i].log)
}

/* Once every log is gone, nothing can tell the cluster from a new one. */
#define OTHER_WITH_LOG(j, i) (j != i && v[j].log != 0)
#define MAY_LOSE_DISK(i) \
    (faults < FAULTS && (HOW_MANY(OTHER_WITH_LOG, i) > 0 || everCommitted == 0) && !STILL_TAKEN_FOR_NEW(i) && IN_SCOPE(i))

/* The loss of any other disk is that of the runs without a latecomer. */
#ifdef LATECOMER
#define IN_SCOPE(i) (HOW_MANY(NEVER_MET_BY, i) > 0)
#else
#define IN_SCOPE(i) true
#endif

/*
 * Voters that never met a latecomer cannot tell its second empty disk from its first, so the model leaves out a loss
 * while they are enough to vouch for it. One that holds no commit may be enough alone.
 */
#if defined(CONSENT) || defined(LATECOMER)
#define NEVER_MET_BY(j, i) HAS(v[j].set[NEVER_MET], i)
#define MAY_VOUCH_ALONE(j, i) (NEVER_MET_BY(j, i) && (v[j].log & everCommitted) == 0)
#define MAY_BE_TOLD_SO(j, i) (v[j].mayBeFirstStart && j != i)
#define STILL_TAKEN_FOR_NEW(i) (HOW_MANY(MAY_VOUCH_ALONE, i) > 0 || 2 * (1 + HOW_MANY(NEVER_MET_BY, i)) > N || \
    HOW_MANY(NEVER_MET_BY, i) > 0 && HOW_MANY(MAY_BE_TOLD_SO, i) > 0)
#else
#define STILL_TAKEN_FOR_NEW(i) false
#endif

inline loseDisk(i) {
    v[i].log = 0;
    loseElection(i)
#ifdef FOUNDING
    ; v[i].disk = BLANK;
    v[i].mayBeFirstStart = 1;
    v[i].set[NEVER_MET] = 0;
    /* A founding that committed nothing, and of which no record is left, never happened. */
    m = 0;
    for (k : 0 .. N - 1) {
        m = m | v[k].log
    }
    for (k : 1 .. EPOCHS) {
        if
        :: leadersLog[k] == ONLY(k) && committed[k] == 0 && !HAS(m, k) -> leadersLog[k] = 0
        :: else
        fi
    }
    skip
#endif
}

/* Loses the last record, or every record. The node may or may not be able to tell how far its log reached. */
inline loseRecords(i, all, knowsEnd) {
    if
    :: !knowsEnd -> v[i].ceiling = UNKNOWN
    :: knowsEnd && v[i].log > v[i].ceiling -> v[i].ceiling = v[i].log
    :: else
    fi;
    v[i].disk = LOST_RECORDS;
    m = 128;
    do
    :: (v[i].log & m) == 0 -> m = m >> 1
    :: else -> break
    od;
    v[i].log = (all -> 0 : v[i].log & ~m);
    printf("%d loses records, and has log %d\n", i, v[i].log)
}
