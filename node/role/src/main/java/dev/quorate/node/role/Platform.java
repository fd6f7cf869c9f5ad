package dev.quorate.node.role;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Network;
import dev.quorate.storage.Disk;
import java.util.random.RandomGenerator;

/**
 * Everything that a node takes from the machine. The simulator supplies its own.
 *
 * @param raftLoop also the loop on which controller listeners and outbound connections report
 * @param diskWorker syncs the log
 * @param markWorker syncs the durable mark, so that no write waits for that
 * @param background writes snapshots and scrubs
 * @param queries builds large answers from a committed image
 * @param random safe for any thread, and fit for ids
 */
public record Platform(
        Clock clock,
        Loop raftLoop,
        Loop stateLoop,
        Loop diskWorker,
        Loop markWorker,
        Loop background,
        Loop queries,
        Disk disk,
        Network network,
        RandomGenerator random) {}
