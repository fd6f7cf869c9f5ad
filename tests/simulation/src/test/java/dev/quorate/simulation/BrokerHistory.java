package dev.quorate.simulation;

import java.util.HashSet;
import java.util.Set;

/** What really happened to one broker. Nothing here comes from a controller's view of it. */
final class BrokerHistory {
    static final long SESSION_MICROS = 9000 * World.MS;

    /** The interval, and time for the round trip. */
    private static final long HEARTBEAT_MICROS = 2100 * World.MS;

    /** What a process sent before it died can arrive this much later. */
    private static final long LAST_WORDS_MICROS = 11 * World.MS;

    /** Since the episode began, the voters whose connection to its listener was ended, with no way to make another. */
    final Set<Integer> votersThatLostIt = new HashSet<>();

    /** Whether its process has died since the episode began. */
    boolean died;

    /** How often its present process has been fenced. */
    int fencingsAlive;

    /** While it is fenced ahead of time, when its session would have ended. */
    long sessionEndMicros;

    /** The controllers cannot be expected to be watching it before this. */
    long watchedFromMicros;

    private final World world;
    private long lastHeartbeatMicros;
    private long lastRequestMicros;
    private long diedAtMicros;
    private long longestSilenceMicros;
    private boolean sessionLapsed;

    BrokerHistory(World world) {
        this.world = world;
    }

    void beginEpisode() {
        votersThatLostIt.clear();
        died = false;
        longestSilenceMicros = 0;
        sessionLapsed = false;
    }

    /** A fetch or a heartbeat has reached the leader. */
    void onRequest(boolean isHeartbeat) {
        longestSilenceMicros = longestSilenceMicros();
        lastRequestMicros = world.micros();
        if (isHeartbeat) {
            sessionLapsed = hasSessionLapsed();
            lastHeartbeatMicros = world.micros();
        }
    }

    /** In this episode. */
    long longestSilenceMicros() {
        return Math.max(longestSilenceMicros, world.micros() - lastRequestMicros);
    }

    /** In this episode. */
    boolean hasSessionLapsed() {
        return sessionLapsed || world.micros() - lastHeartbeatMicros >= SESSION_MICROS;
    }

    void onDeath() {
        died = true;
        fencingsAlive = 0;
        diedAtMicros = world.micros();
    }

    /** Whether its present process keeps up its heartbeats. */
    boolean isHeard() {
        return lastHeartbeatMicros > Math.max(diedAtMicros + LAST_WORDS_MICROS, world.micros() - HEARTBEAT_MICROS);
    }

    void onFenced() {
        fencingsAlive += died ? 0 : 1;
        sessionEndMicros = hasSessionLapsed() ? 0 : lastHeartbeatMicros + SESSION_MICROS;
    }
}
