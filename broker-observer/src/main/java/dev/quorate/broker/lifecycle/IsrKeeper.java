package dev.quorate.broker.lifecycle;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Brings live replicas into the ISRs that this broker leads. With no messages every live replica is in sync, and only
 * the leader can say so: otherwise each restart would shrink ISRs for good and no reassignment would finish.
 */
public final class IsrKeeper implements Replica.Listener {
    static final long RETRY_MS = 1_000;
    static final int PARTITIONS_PER_REQUEST = 5_000;

    private static final long MAX_COMPARED_BYTES = 2 << 20;
    private static final long TIMEOUT_MS = 30_000;

    private final Registration registration;
    private final LeaderChannel channel;
    private final Loop timers;
    private final Executor background;

    /** One round runs at a time, and its holder owns {@link #examined}. */
    private final AtomicBoolean inRound = new AtomicBoolean();

    private volatile MetadataImage latest = MetadataImage.EMPTY;
    private MetadataImage examined = MetadataImage.EMPTY;

    public IsrKeeper(Registration registration, LeaderChannel channel, Loop timers, Executor background) {
        this.registration = registration;
        this.channel = channel;
        this.timers = timers;
        this.background = background;
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        MetadataImage previous = latest;
        latest = committed.image();
        if (differ(previous, committed.image())) {
            startRound();
        }
    }

    @Override
    public void onUnloaded(Committed remains) {
        onCommitted(remains, true);
    }

    @SuppressWarnings("ReferenceEquality") // Images share what has not changed.
    private static boolean differ(MetadataImage one, MetadataImage other) {
        return one.topics() != other.topics() || one.brokers() != other.brokers();
    }

    private void startRound() {
        if (inRound.compareAndSet(false, true)) {
            background.execute(this::examine);
        }
    }

    private void examine() {
        MetadataImage image = latest;
        MetadataImage before = examined;
        ImageChanges changes = ImageChanges.between(before, image);
        examined = image;
        RegisterBrokerRecord own = image.brokers().get(registration.brokerId());
        if (own == null || !registration.isLiveIn(image.brokers())) {
            endRound();
            return;
        }
        var wanted = new ArrayList<IsrChange>();
        // Comparing with an image that shares little would list every topic, where a scan lists none.
        boolean compares = changes.brokers().isEmpty() && image.bytesNotIn(before) <= MAX_COMPARED_BYTES;
        if (compares) {
            for (Change<Topic> topic : changes.topics()) {
                if (topic.after() != null) {
                    ImageChanges.forEachPartition(topic, changed -> consider(image, changed.after(), wanted));
                }
            }
            report(own.brokerEpoch(), wanted, 0, this::endRound);
        } else {
            scan(own.brokerEpoch(), PartitionScan.onBrokers(own.brokerId()), image);
        }
    }

    /** Goes on until it has a request's worth, so that a broker's return to a million ISRs is never in memory whole. */
    private void scan(long brokerEpoch, PartitionScan scan, MetadataImage image) {
        var wanted = new ArrayList<IsrChange>();
        boolean finished = false;
        while (!finished && wanted.size() < PARTITIONS_PER_REQUEST) {
            finished = scan.step(image.topics(), (topic, partition) -> {
                if (topic.leader(partition) == registration.brokerId()) {
                    consider(image, topic.partition(partition), wanted);
                }
            });
        }
        if (finished) {
            report(brokerEpoch, wanted, 0, this::endRound);
        } else {
            // The rest is read from newer images, so there is no one image for the next round to compare with.
            examined = MetadataImage.EMPTY;
            report(brokerEpoch, wanted, 0, () -> background.execute(() -> scan(brokerEpoch, scan, latest)));
        }
    }

    private void consider(MetadataImage image, @Nullable PartitionRecord partition, List<IsrChange> wanted) {
        if (partition == null || partition.leader() != registration.brokerId()) {
            return;
        }
        var members = new ArrayList<IsrChange.Member>();
        for (int replica : partition.replicas()) {
            RegisterBrokerRecord broker = image.brokers().get(replica);
            if (broker != null && broker.isActive()) {
                members.add(new IsrChange.Member(replica, broker.brokerEpoch()));
            }
        }
        if (members.size() > partition.isr().length || partition.leaderRecoveryState() == PartitionRecord.RECOVERING) {
            wanted.add(new IsrChange(
                    partition.topicId(),
                    partition.partitionId(),
                    partition.leaderEpoch(),
                    partition.partitionEpoch(),
                    members));
        }
    }

    /** A partition that the controller refuses has changed meanwhile, and that change starts another round. */
    private void report(long brokerEpoch, List<IsrChange> wanted, int from, Runnable next) {
        if (from == wanted.size()) {
            next.run();
            return;
        }
        int to = Math.min(wanted.size(), from + PARTITIONS_PER_REQUEST);
        var request = IsrChange.request(registration.brokerId(), brokerEpoch, wanted.subList(from, to), TIMEOUT_MS);
        channel.send(TrafficClass.CONTROL, request, outcome -> {
            if (outcome instanceof Outcome.Answered<AlterPartitionResponseData> answered
                    && answered.response().errorCode() == Errors.NONE.code()
                    && !namesIneligibleReplica(answered.response())) {
                report(brokerEpoch, wanted, to, next);
            } else {
                examined = MetadataImage.EMPTY;
                timers.schedule(RETRY_MS, this::endRound);
            }
        });
    }

    /** The controller may be evicting a broker. If its successor finds that broker alive, no record will ever say so. */
    private static boolean namesIneligibleReplica(AlterPartitionResponseData response) {
        return response.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .anyMatch(partition -> partition.errorCode() == Errors.INELIGIBLE_REPLICA.code());
    }

    private void endRound() {
        MetadataImage done = examined;
        inRound.set(false);
        if (differ(done, latest)) {
            startRound();
        }
    }
}
