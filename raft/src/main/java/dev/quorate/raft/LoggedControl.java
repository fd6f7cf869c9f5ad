package dev.quorate.raft;

/**
 * A control record and its place.
 *
 * @param offset for a record out of a snapshot, the snapshot's end offset minus one (so -1 for the zero checkpoint)
 */
public record LoggedControl(long offset, ControlRecord record) {}
