package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.KRaftVersionRecord;
import org.apache.kafka.common.message.LeaderChangeMessage;
import org.apache.kafka.common.message.SnapshotFooterRecord;
import org.apache.kafka.common.message.SnapshotHeaderRecord;
import org.apache.kafka.common.message.VotersRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.protocol.Readable;

/** Control records to and from bytes. All are written at version 0, as Kafka writes them. */
final class ControlCodec {
    static final short LEADER_CHANGE = 2;
    static final short SNAPSHOT_HEADER = 3;
    static final short SNAPSHOT_FOOTER = 4;
    private static final short KRAFT_VERSION = 5;
    private static final short VOTERS = 6;

    private ControlCodec() {}

    static void add(BatchBuilder builder, ControlRecord record) {
        if (record instanceof ControlRecord.LeaderChange change) {
            add(
                    builder,
                    LEADER_CHANGE,
                    new LeaderChangeMessage()
                            .setLeaderId(change.leaderId())
                            .setVoters(toWire(change.voters()))
                            .setGrantingVoters(toWire(change.grantingVoters())));
        } else if (record instanceof ControlRecord.KRaftVersion level) {
            add(builder, KRAFT_VERSION, new KRaftVersionRecord().setKRaftVersion((short) level.version()));
        } else {
            add(builder, VOTERS, toWire(((ControlRecord.Voters) record).voters()));
        }
    }

    static void addSnapshotHeader(BatchBuilder builder, long timestampMs) {
        add(builder, SNAPSHOT_HEADER, new SnapshotHeaderRecord().setLastContainedLogTimestamp(timestampMs));
    }

    static void addSnapshotFooter(BatchBuilder builder) {
        add(builder, SNAPSHOT_FOOTER, new SnapshotFooterRecord());
    }

    private static void add(BatchBuilder builder, short type, ApiMessage message) {
        ByteBuffer value = MessageUtil.toByteBufferAccessor(message, (short) 0).buffer();
        builder.add(type, value.remaining()).put(value);
    }

    static boolean startsWith(RecordBatch batch, short type) {
        if (!batch.isControl()) {
            return false;
        }
        RecordCursor records = batch.records();
        return records.next() && records.controlType() == type;
    }

    /** The time of the last log record that a snapshot covers, from its first batch. */
    static long snapshotTimestampMs(RecordBatch header) {
        RecordCursor records = header.records();
        if (!records.next() || records.value().remaining() < Short.BYTES + Long.BYTES) {
            throw new CorruptDataException("the snapshot's header is cut short");
        }
        return records.value().getLong(records.value().position() + Short.BYTES);
    }

    /** Raft's records in a control batch; a snapshot's header and footer are not among them. */
    static List<ControlRecord> decode(RecordBatch batch) {
        List<ControlRecord> decoded = new ArrayList<>();
        for (RecordCursor records = batch.records(); records.next(); ) {
            short type = records.controlType();
            if (type != SNAPSHOT_HEADER && type != SNAPSHOT_FOOTER) {
                try {
                    decoded.add(decode(type, records.value()));
                } catch (RuntimeException e) {
                    // Kafka's generated readers report bad input with plain runtime exceptions.
                    throw new CorruptDataException(
                            "the control record of type " + type + " at offset " + records.offset() + " is unreadable");
                }
            }
        }
        return decoded;
    }

    private static ControlRecord decode(short type, ByteBuffer value) {
        short version = value.getShort(value.position());
        Readable input = new ByteBufferAccessor(value);
        return switch (type) {
            case LEADER_CHANGE -> {
                LeaderChangeMessage change = new LeaderChangeMessage(input, version);
                yield new ControlRecord.LeaderChange(
                        change.leaderId(), fromWire(change.voters()), fromWire(change.grantingVoters()));
            }
            case KRAFT_VERSION -> new ControlRecord.KRaftVersion(new KRaftVersionRecord(input, version).kRaftVersion());
            case VOTERS -> new ControlRecord.Voters(fromWire(new VotersRecord(input, version)));
            default -> throw new IllegalArgumentException("unknown type");
        };
    }

    private static List<LeaderChangeMessage.Voter> toWire(List<Integer> ids) {
        List<LeaderChangeMessage.Voter> voters = new ArrayList<>();
        for (int id : ids) {
            voters.add(new LeaderChangeMessage.Voter().setVoterId(id));
        }
        return voters;
    }

    private static List<Integer> fromWire(List<LeaderChangeMessage.Voter> voters) {
        List<Integer> ids = new ArrayList<>();
        for (LeaderChangeMessage.Voter voter : voters) {
            ids.add(voter.voterId());
        }
        return ids;
    }

    private static VotersRecord toWire(VoterSet voters) {
        VotersRecord record = new VotersRecord();
        for (Voter voter : voters.voters()) {
            VotersRecord.Voter entry = new VotersRecord.Voter()
                    .setVoterId(voter.id())
                    .setVoterDirectoryId(Uuids.toKafka(voter.key().directory()))
                    .setKRaftVersionFeature(new VotersRecord.KRaftVersionFeature()
                            .setMinSupportedVersion(
                                    (short) voter.kraftVersions().min())
                            .setMaxSupportedVersion(
                                    (short) voter.kraftVersions().max()));
            for (Endpoint endpoint : voter.endpoints()) {
                entry.endpoints()
                        .add(new VotersRecord.Endpoint()
                                .setName(endpoint.listener())
                                .setHost(endpoint.host())
                                .setPort(endpoint.port()));
            }
            record.voters().add(entry);
        }
        return record;
    }

    private static VoterSet fromWire(VotersRecord record) {
        List<Voter> voters = new ArrayList<>();
        for (VotersRecord.Voter entry : record.voters()) {
            List<Endpoint> endpoints = new ArrayList<>();
            for (VotersRecord.Endpoint endpoint : entry.endpoints()) {
                endpoints.add(new Endpoint(endpoint.name(), endpoint.host(), endpoint.port()));
            }
            VotersRecord.KRaftVersionFeature range = entry.kRaftVersionFeature();
            voters.add(new Voter(
                    new ReplicaKey(entry.voterId(), Uuids.fromKafka(entry.voterDirectoryId())),
                    endpoints,
                    new VersionRange(range.minSupportedVersion(), range.maxSupportedVersion())));
        }
        return new VoterSet(voters);
    }
}
