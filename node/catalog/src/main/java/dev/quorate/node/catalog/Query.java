package dev.quorate.node.catalog;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.protocol.api.Request;

/** A read. It may run on any thread, and refuses the whole request by throwing one of Kafka's API exceptions. */
@FunctionalInterface
public interface Query<Q, R> {
    R answer(MetadataImage image, Request<Q> request);
}
