package dev.quorate.raft;

import java.util.List;

/**
 * What a controller remembers of its fellow voters, beside the log.
 *
 * @param agreedLists the static voter lists that may be in force, the newest last; see {@link VoterLists}
 * @param neverMet voters that were absent at the founding and have not been heard of since; see {@link Founding}
 */
public record KnownVoters(List<List<Integer>> agreedLists, List<Integer> neverMet) {
    public static final KnownVoters NONE = new KnownVoters(List.of(), List.of());
}
