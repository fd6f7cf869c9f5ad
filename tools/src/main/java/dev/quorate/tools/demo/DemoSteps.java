package dev.quorate.tools.demo;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import dev.quorate.tools.client.SearchResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;

/** What the demo does to a running cluster, and prints about it. */
final class DemoSteps implements AutoCloseable {
    private static final String TOPIC = "orders";
    private static final String RETENTION = "retention.ms";
    private static final long PATIENCE_MS = 60_000;
    private static final long START_POLL_MS = 25;
    private static final long FAILOVER_POLL_MS = 1;

    private final LocalCluster cluster;
    private final Terminal terminal;
    private final Runnable requireRunning;
    private final ClusterClient client;

    /** {@code requireRunning} throws if a node has died, so that no step waits in vain. */
    DemoSteps(LocalCluster cluster, Terminal terminal, Runnable requireRunning) {
        this.cluster = cluster;
        this.terminal = terminal;
        this.requireRunning = requireRunning;
        client = cluster.connect();
    }

    int awaitLeader() {
        await("A leader's election", START_POLL_MS, () -> client.findLeader(0) instanceof SearchResult.Found);
        return quorum().leaderId();
    }

    /** A voter that starts after the first election cannot vote until it has caught up. */
    private void awaitFollowers() {
        await(
                "The followers' catching up",
                START_POLL_MS,
                () -> quorum().currentVoters().stream()
                        .allMatch(voter -> voter.logEndOffset() > 0 && Tags.IN_REPAIR.find(voter) == null));
    }

    void awaitBrokers() {
        for (int broker : LocalCluster.BROKERS) {
            Predicate<MetadataResponseData> listsAll = reply -> reply.brokers().size() == LocalCluster.BROKERS.size();
            await(
                    "The brokers' registration",
                    START_POLL_MS,
                    () -> answers(broker, Apis.METADATA, new MetadataRequestData(), listsAll));
        }
    }

    /** Writes through one broker, which forwards to the active controller. */
    void write(int broker) {
        CreateTopicsRequestData topics = new CreateTopicsRequestData().setTimeoutMs(client.timeoutMs());
        topics.topics()
                .add(new CreatableTopic().setName(TOPIC).setNumPartitions(3).setReplicationFactor((short) 3));
        var created = ask(broker, Apis.CREATE_TOPICS, topics).topics().find(TOPIC);
        Refusals.check("create the topic", created.errorCode(), created.errorMessage());

        var altered = ask(broker, Apis.INCREMENTAL_ALTER_CONFIGS, setRetention(Duration.ofDays(1)))
                .responses()
                .get(0);
        Refusals.check("set the config", altered.errorCode(), altered.errorMessage());

        AclCreation acl = new AclCreation()
                .setResourceType(ResourceType.TOPIC.code())
                .setResourceName(TOPIC)
                .setResourcePatternType(PatternType.LITERAL.code())
                .setPrincipal("User:alice")
                .setHost("*")
                .setOperation(AclOperation.READ.code())
                .setPermissionType(AclPermissionType.ALLOW.code());
        var added = ask(broker, Apis.CREATE_ACLS, new CreateAclsRequestData().setCreations(List.of(acl)))
                .results()
                .get(0);
        Refusals.check("create the ACL", added.errorCode(), added.errorMessage());
    }

    /** Prints what a broker's cache holds, once the last write has reached it. */
    void showCache(int broker) {
        DescribeAclsRequestData anyAcl = new DescribeAclsRequestData()
                .setResourceTypeFilter(ResourceType.ANY.code())
                .setResourceNameFilter(null)
                .setPatternTypeFilter(PatternType.ANY.code())
                .setPrincipalFilter(null)
                .setHostFilter(null)
                .setOperation(AclOperation.ANY.code())
                .setPermissionType(AclPermissionType.ANY.code());
        await(
                "The ACL's arrival",
                START_POLL_MS,
                () -> answers(
                        broker,
                        Apis.DESCRIBE_ACLS,
                        anyAcl,
                        reply -> !reply.resources().isEmpty()));

        for (var topic : ask(broker, Apis.METADATA, new MetadataRequestData().setTopics(null))
                .topics()) {
            for (var partition : topic.partitions()) {
                terminal.println("  topic   " + topic.name() + "-" + partition.partitionIndex() + ": leader "
                        + partition.leaderId() + ", replicas " + partition.replicaNodes() + ", in sync "
                        + partition.isrNodes());
            }
        }
        DescribeConfigsResource resource = new DescribeConfigsResource()
                .setResourceType(ConfigResource.Type.TOPIC.id())
                .setResourceName(TOPIC)
                .setConfigurationKeys(List.of(RETENTION));
        var configs =
                ask(broker, Apis.DESCRIBE_CONFIGS, new DescribeConfigsRequestData().setResources(List.of(resource)));
        for (var config : configs.results().get(0).configs()) {
            terminal.println("  config  " + TOPIC + ": " + config.name() + "=" + config.value());
        }
        for (var guarded : ask(broker, Apis.DESCRIBE_ACLS, anyAcl).resources()) {
            for (var acl : guarded.acls()) {
                terminal.println(
                        "  ACL     " + guarded.resourceName() + ": " + AclPermissionType.fromCode(acl.permissionType())
                                + " " + acl.principal() + " to " + AclOperation.fromCode(acl.operation()));
            }
        }
    }

    /** Returns the time from just before {@code killLeader} until a survivor has committed a write. */
    Duration timeFailover(int leader, Runnable killLeader) {
        List<Integer> survivors =
                LocalCluster.CONTROLLERS.stream().filter(id -> id != leader).toList();
        awaitFollowers();
        IncrementalAlterConfigsRequestData write = setRetention(Duration.ofDays(2));
        BooleanSupplier committed = () -> survivors.stream()
                .anyMatch(id -> answers(
                        id,
                        Apis.INCREMENTAL_ALTER_CONFIGS,
                        write,
                        reply -> reply.responses().get(0).errorCode() == 0));
        // Standbys refuse this first try, which opens the connections so that only the failover is timed.
        survivors.forEach(id -> ask(id, Apis.INCREMENTAL_ALTER_CONFIGS, write));
        long start = System.nanoTime();
        killLeader.run();
        await("The failover", FAILOVER_POLL_MS, committed);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    @Override
    public void close() {
        client.close();
    }

    private DescribeQuorumResponseData.PartitionData quorum() {
        return ClusterClient.logOf(client.describeQuorum());
    }

    private static IncrementalAlterConfigsRequestData setRetention(Duration retention) {
        AlterConfigsResource resource = new AlterConfigsResource()
                .setResourceType(ConfigResource.Type.TOPIC.id())
                .setResourceName(TOPIC);
        resource.configs().add(new AlterableConfig().setName(RETENTION).setValue(Long.toString(retention.toMillis())));
        IncrementalAlterConfigsRequestData request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        return request;
    }

    private <Q extends ApiMessage, R extends ApiMessage> R ask(int node, Api<Q, R> api, Q request) {
        return client.callAt(cluster.address(node), api, version -> request);
    }

    private <Q extends ApiMessage, R extends ApiMessage> boolean answers(
            int node, Api<Q, R> api, Q request, Predicate<R> expected) {
        return client.tryAt(cluster.address(node), api, version -> request, PATIENCE_MS)
                        instanceof Outcome.Answered<R> answered
                && expected.test(answered.response());
    }

    private void await(String event, long pollMs, BooleanSupplier happened) {
        terminal.flush();
        long deadline = Clock.SYSTEM.monotonicMs() + PATIENCE_MS;
        while (!happened.getAsBoolean()) {
            requireRunning.run();
            if (Clock.SYSTEM.monotonicMs() > deadline) {
                throw new CommandException(
                        event + " did not happen within a minute. Check that the machine is not overloaded.");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pollMs));
        }
    }
}
