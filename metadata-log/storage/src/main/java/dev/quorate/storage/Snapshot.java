package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.LogPosition;
import java.util.List;

/**
 * A complete snapshot file.
 *
 * @param timestampMs of the last log record that it covers
 * @param membership its KRaftVersion and Voters records; none in a static quorum
 */
public record Snapshot(LogPosition id, long sizeInBytes, long timestampMs, List<ControlRecord> membership) {}
