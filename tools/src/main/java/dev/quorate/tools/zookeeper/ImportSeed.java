package dev.quorate.tools.zookeeper;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.raft.RaftConfigs;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.recover.seed.SeedSnapshot;
import dev.quorate.tools.storage.QuorumOptions;
import dev.quorate.zookeeper.Digest;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.List;

/** Makes the seed of the new quorum. Controllers that import the same state for the same voters get the same one. */
final class ImportSeed {
    private static final int FIRST_EPOCH = 1;

    private ImportSeed() {}

    static VoterSet voters(NodeSettings settings, QuorumOptions quorum, MetadataVersion version) {
        VoterSet initial = quorum.initialVoters(settings, Uuids.random(new SecureRandom()));
        if (!quorum.isDynamic()) {
            return RaftConfigs.of(settings, ReplicaKey.of(settings.nodeId())).staticVoters();
        }
        if (initial.isEmpty()) {
            throw new CommandException("A controller that joins later gets the state from the leader. Prepare it with"
                    + " 'quorate storage format --no-initial-controllers' instead.");
        }
        if (!version.isAtLeast(MetadataVersion.V3_9_IV0)) {
            throw new CommandException("A dynamic quorum needs --release-version 3.9 or later.");
        }
        return initial;
    }

    /** The history id is a digest of it all, so controllers whose imports differ refuse each other. */
    static SeedSnapshot seed(ZooKeeperCluster cluster, List<MetadataRecord> records, VoterSet voters) {
        Digest digest = new Digest().add(cluster.id());
        voters.voters().stream()
                .sorted(Comparator.comparingInt(Voter::id))
                .forEach(voter -> digest.add(voter.id() + ":" + voter.key().directory()));
        MetadataVersion version = cluster.image().metadataVersion();
        records.forEach(record -> digest.add(RecordCodec.toBytes(record, version)));
        int kraftVersion = voters.voters().get(0).key().hasDirectory() ? 1 : 0;
        var state =
                new Committed(cluster.image(), records.size(), FIRST_EPOCH, System.currentTimeMillis(), kraftVersion);
        return new SeedSnapshot(cluster.id(), state, digest.toId(), voters);
    }
}
