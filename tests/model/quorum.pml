/*
 * Election, founding and repair in a static quorum. See docs/internals/model.md.
 *
 *   N          voters, from 2 to 5
 *   EPOCHS     the highest epoch, at most 6
 *   ELECTIONS  how often in all a voter may stand
 *   FAULTS     how often in all a disk may lose something
 *   FOUNDING   play the rules for blank voters, and lose only whole disks. Without it, a new disk is in LOST_VOTE at once.
 *   FOUNDERS   how often in all a blank voter may begin to ask its peers whether they are blank
 *   NEW        start from blank disks. Without it, voter 0 has just won epoch 1 and one older record is committed.
 *   CONSENT    an operator may end the first founder's wait
 *   LATECOMER  the last voter was absent at the founding, and has yet to start
 *   BUG_...    break one rule
 *
 * A request and its answer are one step. What rests on answers (to lead, to found, to end a repair) is a later step,
 * which stands for answers that are late.
 */
#include "state.pml"
#include "symmetry.pml"
#include "election.pml"
#include "repair.pml"
#include "founding.pml"

#define STEP(guard, action) d_step { guard -> action; sortVoters() }

proctype voter(byte i) {
end:
    do
    :: STEP(MAY_STAND(i), stand(i, 1))
    :: STEP(v[i].role == CANDIDATE && HAS_WON(i), lead(i))
    :: STEP(MAY_END_REPAIR(i), endRepair(i))
#ifdef FOUNDING
    :: STEP(MAY_FOUND(i), found(i))
    /* The first epoch is random, so two founders may or may not pick the same. */
    :: STEP(MAY_STAND(i) && v[i].epoch == 0, stand(i, 2))
#endif
#ifdef BUG_NO_PRE_VOTE
    /* Nothing then keeps a voter that is cut off from standing twice. */
    :: STEP(MAY_STAND(i) && v[i].epoch + 2 <= EPOCHS, stand(i, 2))
#endif
    :: STEP(MAY_LOSE_DISK(i), restart(i); loseDisk(i))
#ifndef FOUNDING
    :: STEP(faults < FAULTS && v[i].log != 0, restart(i); loseElection(i))
    :: STEP(faults < FAULTS && v[i].log != 0 && REMEMBERS_VOTE(i), restart(i); loseRecords(i, false, true))
    :: STEP(faults < FAULTS && v[i].log != 0 && REMEMBERS_VOTE(i), restart(i); loseRecords(i, true, false))
#endif
    od
}

/* Most messages change nothing. Leaving those out only saves time. */
#ifdef FOUNDING
#define HEEDS_SENDER(i) (v[i].mayBeFirstStart || v[i].set[NEVER_MET] != 0)
#else
#define HEEDS_SENDER(i) false
#endif
#define SENDER_MATTERS (HEEDS_SENDER(i) || HEEDS_SENDER(j))
#define VOTE_MATTERS  (SENDER_MATTERS || N % 2 == 0 || v[j].epoch <= v[i].epoch && !HAS(v[i].set[BACKERS], j))
#define FETCH_MATTERS (SENDER_MATTERS || v[i].log != v[j].log || !v[i].knowsLeader || IN_REPAIR(i) || committed[v[j].epoch] == 0)
#define PROBE_MATTERS (SENDER_MATTERS || v[j].epoch > v[i].epoch || v[i].caughtUp)

/* Requests from i to j. */
proctype link(byte i; byte j) {
end:
    do
    :: STEP(v[i].role == CANDIDATE && VOTE_MATTERS, hear(j, i); askForVote(i, j); hear(i, j))
    :: STEP(v[j].role == LEADER && MAY_FOLLOW(i, j) && FETCH_MATTERS,
            hear(j, i); hear(i, j); fetch(i, j); noteProgress(i, j))
    :: STEP(PROBE_MATTERS, hear(j, i); hear(i, j); observe(i, j); countInEpochQuery(i, j); countAsBlank(i, j))
#ifdef FOUNDING
    /* The answer is lost. */
    :: STEP(HEEDS_SENDER(j), hear(j, i))
    :: STEP(v[i].role == CANDIDATE && HEEDS_SENDER(i), hear(j, i); askForVote(i, j))
#endif
    od
}

init {
    byte i, j;
    atomic {
        for (i : 0 .. N - 1) {
#ifdef NEW
            v[i].disk = BLANK;
            v[i].mayBeFirstStart = 1;
#else
            v[i].epoch = 1;
            v[i].knowsLeader = 1;
            v[i].log = 1;
#endif
            run voter(i);
            for (j : 0 .. N - 1) {
                if
                :: i != j -> run link(i, j)
                :: else
                fi
            }
        }
#ifndef NEW
#ifdef LATECOMER
        for (i : 0 .. N - 2) {
            ADD(i, NEVER_MET, N - 1)
        }
        v[N - 1].epoch = 0;
        v[N - 1].knowsLeader = 0;
        v[N - 1].log = 0;
        v[N - 1].disk = BLANK;
        v[N - 1].mayBeFirstStart = 1;
#endif
        committed[0] = 1;
        everCommitted = 1;
        d_step { lead(0) }
#endif
    }
}
