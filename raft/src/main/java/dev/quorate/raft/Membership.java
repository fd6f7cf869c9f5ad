package dev.quorate.raft;

/** Who votes at some point of the log. At {@code kraft.version} 0 the voters come from the settings. */
public record Membership(int kraftVersion, VoterSet voters) {
    public boolean isDynamic() {
        return kraftVersion > 0;
    }
}
