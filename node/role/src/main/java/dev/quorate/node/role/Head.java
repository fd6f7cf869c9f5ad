package dev.quorate.node.role;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import java.util.List;

/**
 * The state that the active controller decides on: everything that it has appended, committed or not.
 *
 * @param nextOffset where the decision's first record goes. It rises with every record, and falls short only while
 *     a change of voters is in flight.
 */
public record Head(MetadataImage image, long nextOffset, int kraftVersion, long wallMs, long monotonicMs) {
    /** The state for the part of a decision that follows these records. */
    public Head after(List<? extends MetadataRecord> records) {
        return records.isEmpty()
                ? this
                : new Head(image.apply(records), nextOffset + records.size(), kraftVersion, wallMs, monotonicMs);
    }
}
