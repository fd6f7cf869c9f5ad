package dev.quorate.controller;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.replica.Head;
import java.util.List;

/** Appends a record when nothing else has been, so that readers can tell a quiet log from a stuck one. */
final class IdleMarker implements Chore {
    private long lastSeenOffset = -1;

    @Override
    public List<? extends MetadataRecord> run(Head head) {
        boolean idle = head.nextOffset() == lastSeenOffset;
        lastSeenOffset = head.nextOffset();
        return idle ? List.of(new NoOpRecord()) : List.of();
    }
}
