package dev.quorate.broker.lifecycle;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.leader.Lane;
import dev.quorate.node.leader.LeaderChannel;
import dev.quorate.node.loop.Loop;
import dev.quorate.node.replica.Committed;
import dev.quorate.node.replica.Replica;
import dev.quorate.node.rpc.Outcome;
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
        ImageChanges changes = ImageChanges.between(examined, image);
        examined = image;
        RegisterBrokerRecord own = image.brokers().get(registration.brokerId());
        if (own == null || !registration.isLiveIn(image.brokers())) {
            endRound();
            return;
        }
        var wanted = new ArrayList<IsrChange>();
        if (changes.brokers().isEmpty()) {
            for (Change<Topic> topic : changes.topics()) {
                if (topic.after() != null) {
                    ImageChanges.forEachPartition(topic, changed -> consider(image, changed.after(), wanted));
                }
            }
        } else {
            image.topics().forEachOnBroker(own.brokerId(), (topic, partition) -> {
                if (topic.leader(partition) == own.brokerId()) {
                    consider(image, topic.partition(partition), wanted);
                }
            });
        }
        report(own.brokerEpoch(), wanted, 0);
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
    private void report(long brokerEpoch, List<IsrChange> wanted, int from) {
        if (from == wanted.size()) {
            endRound();
            return;
        }
        int to = Math.min(wanted.size(), from + PARTITIONS_PER_REQUEST);
        var request = IsrChange.request(registration.brokerId(), brokerEpoch, wanted.subList(from, to), TIMEOUT_MS);
        channel.send(Lane.CONTROL, request, outcome -> {
            if (outcome instanceof Outcome.Answered<AlterPartitionResponseData> answered
                    && answered.response().errorCode() == Errors.NONE.code()) {
                report(brokerEpoch, wanted, to);
            } else {
                examined = MetadataImage.EMPTY;
                timers.schedule(RETRY_MS, this::endRound);
            }
        });
    }

    private void endRound() {
        MetadataImage done = examined;
        inRound.set(false);
        if (differ(done, latest)) {
            startRound();
        }
    }
}
