package dev.quorate.controller;

import dev.quorate.controller.decision.Command;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import org.apache.kafka.common.protocol.ApiMessage;

/** An image that commands change at once, with a wall clock that tests move. */
public final class SecurityFixture {
    public MetadataImage image;
    public long wallMs = 1_000_000;
    public int recordsWritten;

    public SecurityFixture(MetadataVersion version) {
        image = MetadataImage.EMPTY.apply(new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, version.level()));
    }

    public Head head() {
        return new Head(image, recordsWritten, 0, wallMs, 0);
    }

    public <Q extends ApiMessage, R extends ApiMessage> R write(Command<Q, R> command, TestCall<Q, R> call) {
        return call.answeredBy(request -> {
            Decision<R> decision = command.decide(head(), request);
            image = image.apply(decision.records());
            recordsWritten += decision.records().size();
            return decision.reply();
        });
    }

    public <Q extends ApiMessage, R extends ApiMessage> R read(Query<Q, R> query, TestCall<Q, R> call) {
        return call.answeredBy(request -> query.answer(image, request));
    }
}
