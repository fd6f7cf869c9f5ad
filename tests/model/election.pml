/* Votes, victories and replication: VoteHandler, VoteRound, Fetcher and HighWatermark. */

/* Roles.observe, for what a peer's message tells. */
inline observe(me, peer) {
    if
    :: v[peer].epoch > v[me].epoch -> m = v[peer].epoch; enterEpoch(me, m)
    :: else
    fi
}

/*
 * A pre-vote is not played out. All that safety takes from it is that a majority has at some time reached the
 * candidate's epoch. A hand-over, which has no pre-vote, satisfies that too.
 */
#define HAS_REACHED(j, e) (v[j].epoch >= e && REMEMBERS_VOTE(j) || v[j].formerEpoch >= e)
#ifdef BUG_NO_PRE_VOTE
#define WINS_PRE_VOTE(i) true
#else
#define WINS_PRE_VOTE(i) (2 * HOW_MANY(HAS_REACHED, v[i].epoch) >= N)
#endif

#ifdef BUG_STANDS_IN_REPAIR
#define DISK_ALLOWS_STANDING(i) (v[i].disk != BLANK)
#else
#define DISK_ALLOWS_STANDING(i) (v[i].disk == INTACT)
#endif

#define MAY_STAND(i) (elections < ELECTIONS && v[i].epoch < EPOCHS && DISK_ALLOWS_STANDING(i) && WINS_PRE_VOTE(i))

inline stand(i, ahead) {
    elections++;
    m = v[i].epoch + ahead;
    enterEpoch(i, m);
    v[i].role = CANDIDATE;
    ADD(i, VOTE, i);
    ADD(i, BACKERS, i);
#if N % 2 == 0
    ADD(i, GRANTED, i);
    ADD(i, RECHECKED, i);
#endif
    printf("%d stands in epoch %d\n", i, v[i].epoch)
}

#ifdef BUG_VOTES_FOR_SHORTER_LOG
#define HOLDS(i, log_) true
#else
#define HOLDS(i, log_) (v[i].log >= log_)
#endif

/* DiskStatus.furthestAcknowledged: whether j knows that candidate i holds all that j can have acknowledged. */
#if defined(BUG_TRUSTS_DAMAGED_LOG)
#define TRUSTED(j, i) (REMEMBERS_VOTE(j) && HOLDS(i, v[j].log))
#elif defined(BUG_TRUSTS_AFTER_LOST_VOTE)
#define TRUSTED(j, i) (HOLDS(i, v[j].log) && HOLDS(i, v[j].ceiling))
#else
#define TRUSTED(j, i) (REMEMBERS_VOTE(j) && HOLDS(i, v[j].log) && HOLDS(i, v[j].ceiling))
#endif

#ifdef BUG_VOTES_TWICE
#define FREE_TO_VOTE(j, i) true
#else
#define FREE_TO_VOTE(j, i) (!v[j].knowsLeader && (v[j].set[VOTE] & ~ONLY(i)) == 0)
#endif

inline askForVote(i, j) {
    observe(j, i);
    if
    :: v[j].epoch == v[i].epoch && v[j].disk != BLANK && FREE_TO_VOTE(j, i) && (TRUSTED(j, i) || IN_REPAIR(j)) ->
        v[j].set[VOTE] = ONLY(i);
        printf("%d votes for %d in epoch %d (trusted: %d)\n", j, i, v[i].epoch, TRUSTED(j, i));
        countVote(i, j)
    :: else
    fi
}

#if N % 2 == 0
inline countVote(i, j) {
    ADD(i, GRANTED, j);
    if
    :: TRUSTED(j, i) -> ADD(i, BACKERS, j); ADD(i, RECHECKED, j)
    :: else ->
#ifndef BUG_NO_RECHECK
        v[i].set[RECHECKED] = ONLY(i);
#endif
        skip
    fi
}
#define HAS_WON(i) (MAJORITY(v[i].set[BACKERS]) || MAJORITY(v[i].set[GRANTED]) && MEETS_EVERY_MAJORITY(v[i].set[RECHECKED]))
#else
/* Among an odd number, the votes that meet every majority are a majority, so doubtful ones add nothing. */
inline countVote(i, j) {
    if
    :: TRUSTED(j, i) -> ADD(i, BACKERS, j)
    :: else
    fi
}
#define HAS_WON(i) MAJORITY(v[i].set[BACKERS])
#endif

#define UP_TO(e) (ONLY(e + 1) - 1)

inline lead(i) {
    printf("%d leads epoch %d with log %d\n", i, v[i].epoch, v[i].log);
    oneLeaderInAnEpoch = leadersLog[v[i].epoch] == 0;
    assert(oneLeaderInAnEpoch);
    dropRole(i);
    v[i].role = LEADER;
    v[i].knowsLeader = 1;
    v[i].set[VOTE] = 0;
    v[i].log = v[i].log | ONLY(v[i].epoch);
    ADD(i, BACKERS, i);
    leadersLog[v[i].epoch] = v[i].log;
    checkCommits()
}

/* A leader holds every record that commits in an earlier epoch, even if that happens after its election. */
inline checkCommits() {
    m = 0;
    for (k : 0 .. EPOCHS) {
        leadersHoldEveryCommit = leadersLog[k] == 0 || (m & ~leadersLog[k]) == 0;
        assert(leadersHoldEveryCommit);
        m = m | committed[k]
    }
    skip
}

/* A node that has forgotten its epoch may be following a deposed leader, so it fetches without its id. */
#ifdef BUG_ACKNOWLEDGES_AFTER_LOST_VOTE
#define ACKNOWLEDGES(i) true
#else
#define ACKNOWLEDGES(i) REMEMBERS_VOTE(i)
#endif

/* What leader l commits once a majority holds it. */
#ifdef BUG_COMMITS_OLDER_EPOCH
#define TO_COMMIT(l) (v[l].log & ~ONLY(v[l].epoch))
#else
#define TO_COMMIT(l) v[l].log
#endif

#ifdef BUG_FOLLOWS_OLDER_EPOCH
#define MAY_FOLLOW(i, l) (v[i].role != LEADER)
#else
#define MAY_FOLLOW(i, l) (v[i].epoch <= v[l].epoch)
#endif

/*
 * One fetch drops what diverges, or else brings one record. The acknowledgement arrives at once and is never taken
 * back, which commits all that a slower one could.
 */
inline fetch(i, l) {
    observe(i, l);
    dropRole(i);
    v[i].knowsLeader = 1;
    v[i].set[VOTE] = 0;
    n = v[i].log ^ v[l].log;
    n = n & -n;
    if
    :: n != 0 && v[i].log >= n -> v[i].log = v[i].log & (n - 1)
    :: else -> v[i].log = v[i].log | n
    fi;
    printf("%d fetches from %d and has log %d\n", i, l, v[i].log);
    if
    :: ACKNOWLEDGES(i) && (TO_COMMIT(l) & ~v[i].log) == 0 && committed[v[l].epoch] == 0 -> ADD(l, BACKERS, i)
    :: else
    fi;
    if
    :: MAJORITY(v[l].set[BACKERS]) ->
        printf("%d commits %d\n", l, TO_COMMIT(l));
        committed[v[l].epoch] = TO_COMMIT(l);
        everCommitted = everCommitted | TO_COMMIT(l);
        v[l].set[BACKERS] = 0;
        checkCommits()
    :: else
    fi
}
