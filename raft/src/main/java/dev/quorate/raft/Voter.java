package dev.quorate.raft;

import java.util.List;

/** One entry of a voter set. */
public record Voter(ReplicaKey key, List<Endpoint> endpoints, VersionRange kraftVersions) {
    public Voter {
        endpoints = List.copyOf(endpoints);
    }

    /** An entry of {@code controller.quorum.voters}. */
    public static Voter fixed(int id, Endpoint endpoint) {
        return new Voter(ReplicaKey.of(id), List.of(endpoint), VersionRange.STATIC_ONLY);
    }

    public int id() {
        return key.id();
    }
}
