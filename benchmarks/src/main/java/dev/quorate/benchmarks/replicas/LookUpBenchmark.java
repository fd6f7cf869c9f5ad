package dev.quorate.benchmarks.replicas;

import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.Kind;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.observer.BrokerInfo;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.ClusterView;
import dev.quorate.observer.ConfigScope;
import dev.quorate.observer.Operation;
import dev.quorate.observer.PartitionInfo;
import dev.quorate.observer.ResourceKind;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The library's look-ups, in a view that it has read from a real controller: a million partitions in 10,000 topics,
 * each topic with a config and an ACL. Every call picks its topic and partition at random.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class LookUpBenchmark {
    private static final int TOPICS = 10_000;
    private static final int TOPICS_PER_REQUEST = 50;
    private static final String READER = "User:reader";

    private final SplittableRandom random = new SplittableRandom(1);
    private final InetAddress client = InetAddress.getLoopbackAddress();
    private final String[] names =
            IntStream.range(0, TOPICS).mapToObj(i -> ReplicaScenario.PREFIX + i).toArray(String[]::new);

    @SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
    private ClusterView view;

    @Setup
    public void observe() {
        try (var stage = new Stage(Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .set(AuthorizerSettings.CLASS_NAME, AuthorizerSettings.STANDARD)
                .set("super.users", "User:ANONYMOUS"))) {
            stage.createTopics(
                    ReplicaScenario.PREFIX,
                    TOPICS,
                    TOPICS_PER_REQUEST,
                    ReplicaScenario.PARTITIONS_PER_TOPIC,
                    request -> request.topics()
                            .forEach(topic -> topic.configs()
                                    .add(new CreatableTopicConfig()
                                            .setName(Marker.KEY)
                                            .setValue("1000"))));
            var grants = new CreateAclsRequestData()
                    .setCreations(
                            Arrays.stream(names).map(LookUpBenchmark::grant).toList());
            stage.cluster.client().call(grants, CreateAclsResponseData.class);
            try (var observer = ClusterObserver.open(stage.cluster.bootstrapControllers())) {
                view = observer.sync();
            }
        }
        Stage.require(aclDecision(), "The view lacks the ACLs");
    }

    private static CreateAclsRequestData.AclCreation grant(String topic) {
        return new CreateAclsRequestData.AclCreation()
                .setResourceType(ResourceType.TOPIC.code())
                .setResourceName(topic)
                .setResourcePatternType(PatternType.LITERAL.code())
                .setPrincipal(READER)
                .setHost("*")
                .setOperation(AclOperation.READ.code())
                .setPermissionType(AclPermissionType.ALLOW.code());
    }

    @Benchmark
    public int topicAndLeader() {
        return view.topic(anyTopic()).orElseThrow().leader(anyPartition());
    }

    @Benchmark
    public PartitionInfo partition() {
        return view.partition(anyTopic(), anyPartition()).orElseThrow();
    }

    @Benchmark
    public BrokerInfo broker() {
        return view.broker(StandInBrokers.FIRST_ID + random.nextInt(Stage.BROKERS))
                .orElseThrow();
    }

    @Benchmark
    public String config() {
        return view.config(ConfigScope.TOPIC, anyTopic(), Marker.KEY).orElseThrow();
    }

    @Benchmark
    public boolean aclDecision() {
        return view.isAllowed(READER, client, Operation.READ, ResourceKind.TOPIC, anyTopic());
    }

    private String anyTopic() {
        return names[random.nextInt(TOPICS)];
    }

    private int anyPartition() {
        return random.nextInt(ReplicaScenario.PARTITIONS_PER_TOPIC);
    }
}
