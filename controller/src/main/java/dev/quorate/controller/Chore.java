package dev.quorate.controller;

import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.replica.Head;
import java.util.List;

/** Work that the active controller does unasked. */
@FunctionalInterface
public interface Chore {
    List<? extends MetadataRecord> run(Head head);
}
