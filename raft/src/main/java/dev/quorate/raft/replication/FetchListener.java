package dev.quorate.raft.replication;

/** What a {@link Fetcher}'s answers mean for elections. */
public interface FetchListener {
    /** The leader has answered this fetcher, though it may have stepped down since. */
    void onLeaderAnswered(Fetcher fetcher);

    /** Nothing listens at the leader's address, or another node does. */
    void onLeaderGone();

    /** A node that does not say who it is has denied leading. */
    void onLeadershipDenied();

    /** The leader has stepped down, and so many voters should stand before this one. */
    void onEpochEnded(int successorsAhead);

    /** Following this leader would lose committed records. */
    void halt(String message);
}
