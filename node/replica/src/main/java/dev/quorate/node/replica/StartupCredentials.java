package dev.quorate.node.replica;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RemoveUserScramCredentialRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import dev.quorate.storage.SnapshotReader;
import java.util.List;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/**
 * The SCRAM credentials on the local disk, committed or not. Controllers that log in to each other need them before any
 * of them can know what has committed.
 */
final class StartupCredentials {
    private static final int READ_BYTES = 1 << 20;

    private final AuthorizerSettings authorizer;
    private final Replay replay = new Replay(MetadataImage.EMPTY);

    private StartupCredentials(AuthorizerSettings authorizer) {
        this.authorizer = authorizer;
    }

    static MetadataImage read(MetadataLog log, List<MetadataRecord> bootstrapRecords, AuthorizerSettings authorizer) {
        var credentials = new StartupCredentials(authorizer);
        LogPosition snapshot = log.newestSnapshot();
        if (snapshot == null) {
            bootstrapRecords.forEach(credentials::take);
        } else {
            try (SnapshotReader reader = log.openSnapshot(snapshot)) {
                for (RecordBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    credentials.take(batch);
                }
            }
        }
        long offset = snapshot == null ? 0 : snapshot.endOffset();
        while (offset < log.endOffset()) {
            for (RecordBatch batch : log.batches(offset, log.endOffset(), READ_BYTES)) {
                credentials.take(batch);
                offset = batch.endOffset();
            }
        }
        return credentials.replay.visible();
    }

    private void take(RecordBatch batch) {
        if (!batch.isControl()) {
            for (RecordCursor records = batch.records(); records.next(); ) {
                take(RecordCodec.read(records.value()));
            }
        }
    }

    private void take(MetadataRecord record) {
        if ((record instanceof UserScramCredentialRecord added && isTrusted(added.name()))
                || (record instanceof RemoveUserScramCredentialRecord removed && isTrusted(removed.name()))) {
            replay.apply(record);
        }
    }

    /** Where no super users are named, any user may be a peer. */
    private boolean isTrusted(String user) {
        return authorizer.superUsers().isEmpty()
                || authorizer.superUsers().contains(KafkaPrincipal.USER_TYPE + ":" + user);
    }
}
