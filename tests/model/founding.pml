/* How blank voters come to vote: Founding and FirstStartCheck. */
#ifndef FOUNDING
#define hear(i, j) skip
#define countAsBlank(i, j) skip
#else

bit founded;
byte founders;

#ifdef BUG_ONE_VOUCHER_SUFFICES
#define ENOUGH_VOUCHERS(i) true
#else
#define ENOUGH_VOUCHERS(i) MAJORITY(v[i].set[VOUCHERS] | ONLY(i))
#endif

/* MessageScreen: what a voter takes from a peer's sender info, on a request or an answer. */
inline hear(me, peer) {
    if
    :: v[me].mayBeFirstStart ->
        if
        :: HAS(v[peer].set[VOUCHED], me) && SAYS_EMPTY(peer) ->
            v[me].set[NEVER_MET] = v[peer].set[NEVER_MET] & ~ONLY(me);
            becomeIntact(me);
            printf("%d is vouched for by the founder %d\n", me, peer)
        :: HAS(v[peer].set[VOUCHED], me) && !SAYS_EMPTY(peer) ->
            ADD(me, VOUCHERS, peer);
            if
            :: ENOUGH_VOUCHERS(me) ->
                v[me].set[NEVER_MET] = v[peer].set[NEVER_MET] & ~ONLY(me);
                becomeIntact(me);
                printf("%d is vouched for as a latecomer\n", me)
            :: else
            fi
        :: else
        fi
    :: else
    fi;
    if
    :: v[me].disk == BLANK && !SAYS_EMPTY(peer) -> v[me].disk = LOST_VOTE; v[me].set[CONFIRMED] = 0; dropEpochQuery(me)
    :: else
    fi;
    if
    :: HAS(v[me].set[NEVER_MET], peer) ->
        REMOVE(me, NEVER_MET, peer);
        if
        :: v[me].disk == INTACT && !REMEMBERS_VOTE(peer) -> ADD(me, VOUCHED, peer)
        :: else
        fi
    :: else
    fi;
#ifndef BUG_VOUCHES_FOR_EVERY_PROCESS
    /* Word for a process that has become intact has no effect any more. */
    for (k : 0 .. N - 1) {
        v[k].set[VOUCHED] = v[k].set[VOUCHED] & ~(!v[me].mayBeFirstStart << me)
    }
#endif
    skip
}

inline countAsBlank(i, j) {
    if
    :: v[i].disk == BLANK && SAYS_EMPTY(j) && !HAS(v[i].set[WITNESSES], j) && !HAS(v[i].set[CONFIRMED], j) &&
        (v[i].set[ANSWERED] != 0 || founders < FOUNDERS) ->
        founders = founders + (v[i].set[ANSWERED] == 0);
        ADD(i, ANSWERED, j);
        ADD(i, WITNESSES, j);
        v[i].set[CONFIRMED] = 0;
        printf("%d is told by %d that it has no log\n", i, j)
    :: v[i].disk == BLANK && SAYS_EMPTY(j) && HAS(v[i].set[WITNESSES], j) && v[i].set[ANSWERED] == OTHERS(i) ->
        ADD(i, CONFIRMED, j);
        printf("%d is told again by %d\n", i, j)
    :: else
    fi
}

#ifdef BUG_BLANK_MAJORITY_FOUNDS
#define ALL_ARE_BLANK(i) MAJORITY(v[i].set[ANSWERED] | ONLY(i))
#elif defined(BUG_ASKS_ONCE)
#define ALL_ARE_BLANK(i) (v[i].set[ANSWERED] == OTHERS(i))
#else
#define ALL_ARE_BLANK(i) (v[i].set[CONFIRMED] == OTHERS(i))
#endif

/* The operator consents only to a cluster that is really new. */
#ifdef CONSENT
#define MAY_FOUND(i) (v[i].disk == BLANK && (ALL_ARE_BLANK(i) || !founded))
#else
#define MAY_FOUND(i) (v[i].disk == BLANK && ALL_ARE_BLANK(i))
#endif

inline found(i) {
    founded = 1;
    v[i].set[VOUCHED] = v[i].set[WITNESSES];
    v[i].set[NEVER_MET] = OTHERS(i) & ~v[i].set[ANSWERED];
    becomeIntact(i);
#ifndef BUG_FOUNDER_VOTES_AGAIN
    if
    :: v[i].epoch > 0 -> v[i].set[VOTE] = ONLY(i)
    :: else
    fi;
#endif
    printf("%d founds\n", i)
}
#endif
