package dev.quorate.node.role;

import dev.quorate.image.MetadataImage;

/**
 * An image and the place in the log that it stands for. It never shows part of a batch or of a transaction.
 *
 * @param endOffset one past the last record in the image
 * @param epoch the Raft epoch of that record
 * @param timestampMs when the leader appended that record
 * @param kraftVersion the one feature level that lives in Raft's records instead of the image
 */
public record Committed(MetadataImage image, long endOffset, int epoch, long timestampMs, int kraftVersion) {
    public static final Committed NOTHING = new Committed(MetadataImage.EMPTY, 0, 0, -1, 0);
}
