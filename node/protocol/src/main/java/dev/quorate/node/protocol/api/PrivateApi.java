package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.protocol.ApiMessage;

/** An API of Quorate's own, with a key from 10,000 up. It borrows the messages of one of Kafka's, at version 0. */
public final class PrivateApi<Q extends ApiMessage, R extends ApiMessage> extends Api<Q, R> {
    final Api<Q, R> lender;

    public PrivateApi(int key, String name, Api<Q, R> lender, Access access, Trait... traits) {
        super(key, name, lender.name(), new Versions(0, 0, lender.versions().firstFlexible()), access, traits);
        this.lender = lender;
    }

    @Override
    protected R refuse(Q request, Refusal refusal) {
        return lender.refuse(request, refusal);
    }

    @Override
    protected long countItems(Q request) {
        return lender.countItems(request);
    }
}
