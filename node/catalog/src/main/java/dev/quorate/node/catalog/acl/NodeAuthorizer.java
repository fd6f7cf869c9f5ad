package dev.quorate.node.catalog.acl;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.protocol.Authorization;

/** A node's authorization, with its life cycle. */
public interface NodeAuthorizer extends Authorization, AutoCloseable {
    /** Takes each committed image, from the first that is known to be current. */
    default void onImage(MetadataImage image) {}

    @Override
    default void close() {}
}
