/* What each voter holds, and the facts that only the checker knows. */

#define INTACT       0
#define BLANK        1   /* an empty directory, and no history seen yet */
#define LOST_RECORDS 2   /* may lack records that it acknowledged */
#define LOST_VOTE    3   /* may also have forgotten an epoch or a vote */

#define FOLLOWER  0   /* or unattached */
#define CANDIDATE 1
#define LEADER    2

#define UNKNOWN 255

/* The sets of voters that a voter keeps, as bit masks. */
#define VOTE      0   /* whom it voted for in its epoch */
#define BACKERS   1   /* a candidate's trusted votes, or the acknowledgements of a leader's record */
#define ANSWERED  2   /* who answered its query for epochs, or told it as a founder that they have no log */
#define WITNESSES 3   /* of those: who never forgot an epoch, or whose answering process still runs */
#if N % 2 == 0
#define GRANTED   4   /* trusted and doubtful votes, which differ in effect only among an even number */
#define RECHECKED 5   /* trusted votes given since the last doubtful one */
#define BASIC_SETS 6
#else
#define BASIC_SETS 4
#endif
#ifdef FOUNDING
#define VOUCHED   (BASIC_SETS + 0)   /* whose present process it vouches for */
#define VOUCHERS  (BASIC_SETS + 1)
#define NEVER_MET (BASIC_SETS + 2)
#define CONFIRMED (BASIC_SETS + 3)   /* who has told it again that they have no log, after all had once */
#define SETS      (BASIC_SETS + 4)
#else
#define SETS      BASIC_SETS
#endif

/*
 * Each leader writes one record, so a log is the set of the epochs that it has a record of. As numbers, two such masks
 * compare as Raft compares the ends of logs.
 */
typedef Voter {
    unsigned epoch : 3;
    unsigned role : 2;
    unsigned disk : 2;
    unsigned knowsLeader : 1;
    unsigned caughtUp : 1;        /* in repair, and holds the whole log of its epoch's leader */
    unsigned mayBeFirstStart : 1; /* started blank, and has promised nothing */
    unsigned formerEpoch : 3;     /* the checker's: the highest epoch that it has forgotten */
    byte log;
    byte ceiling;                 /* while LOST_RECORDS: its log before the damage, or UNKNOWN */
    byte set[SETS]
}

Voter v[N];
byte committed[EPOCHS + 1];     /* by the leader of each epoch */
byte leadersLog[EPOCHS + 1];    /* of each epoch that has had a leader */
byte everCommitted;
byte elections;
byte faults;

hidden byte k, m, n;
/* The two properties, named so that a failed assertion says which. */
hidden byte oneLeaderInAnEpoch, leadersHoldEveryCommit;

#define ONLY(i)       (1 << (i))
#define EVERYONE      (ONLY(N) - 1)
#define OTHERS(i)     (EVERYONE & ~ONLY(i))
#define HAS(mask, i)  (((mask) >> (i)) & 1)
#define COUNT(mask)   (HAS(mask, 0) + HAS(mask, 1) + HAS(mask, 2) + HAS(mask, 3) + HAS(mask, 4))
#define IF_VOTER(test, j, x) (j < N && test(j % N, x))
#define HOW_MANY(test, x) \
    (IF_VOTER(test, 0, x) + IF_VOTER(test, 1, x) + IF_VOTER(test, 2, x) + IF_VOTER(test, 3, x) + IF_VOTER(test, 4, x))
#define MAJORITY(mask)             (2 * COUNT(mask) > N)
#define MEETS_EVERY_MAJORITY(mask) (2 * COUNT(mask) >= N)

#define ADD(i, which, j)    v[i].set[which] = v[i].set[which] | ONLY(j)
#define REMOVE(i, which, j) v[i].set[which] = v[i].set[which] & ~ONLY(j)

#define IN_REPAIR(i)      (v[i].disk >= LOST_RECORDS)
#define REMEMBERS_VOTE(i) (v[i].disk == INTACT || v[i].disk == LOST_RECORDS)
#define SAYS_EMPTY(i)     (!IN_REPAIR(i) && v[i].log == 0)

inline dropRole(it) {
    v[it].role = FOLLOWER;
    v[it].set[BACKERS] = 0
#if N % 2 == 0
    ; v[it].set[GRANTED] = 0;
    v[it].set[RECHECKED] = 0
#endif
}

inline dropEpochQuery(it) {
    v[it].caughtUp = 0;
    v[it].set[ANSWERED] = 0;
    v[it].set[WITNESSES] = 0
}

inline enterEpoch(who, e) {
    v[who].epoch = e;
    v[who].knowsLeader = 0;
    v[who].set[VOTE] = 0;
    dropRole(who);
    if
    :: v[who].disk != BLANK -> dropEpochQuery(who)
    :: else
    fi
}
