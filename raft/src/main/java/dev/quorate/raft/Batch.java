package dev.quorate.raft;

import java.util.List;

/** What Raft needs to know of a record batch. Its other content is opaque. */
public interface Batch {
    long baseOffset();

    /** Exclusive. */
    long endOffset();

    int epoch();

    /** In order, one for each offset from the base offset on. Empty for a data batch. */
    List<ControlRecord> controlRecords();
}
