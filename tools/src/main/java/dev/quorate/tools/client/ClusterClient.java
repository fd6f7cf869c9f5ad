package dev.quorate.tools.client;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.tools.cli.CommandException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Blocking calls for tools, on one thread. A request goes to the active controller or, when the tool was given
 * brokers, to one that answers. Failures are {@link CommandException}s.
 */
public final class ClusterClient implements AutoCloseable {
    /** How long a report waits for an election: short enough for the whole command to end in two seconds. */
    public static final long BRIEF_WAIT_MS = 1_000;

    private static final long ELECTION_PATIENCE_MS = 10_000;
    private static final int DEFAULT_TIMEOUT_MS = 60_000;
    private static final long RETRY_NANOS = 50_000_000;

    private final Bootstrap bootstrap;
    private final Peers peers;
    private final int timeoutMs;
    private @Nullable HostPort target;

    /** Takes a Kafka client's settings, as in {@code --command-config}. */
    public ClusterClient(Bootstrap bootstrap, Map<String, String> settings) {
        this.bootstrap = bootstrap;
        timeoutMs = new RawSettings(settings).intValue("default.api.timeout.ms", DEFAULT_TIMEOUT_MS, 1);
        peers = new Peers(settings);
    }

    public Bootstrap bootstrap() {
        return bootstrap;
    }

    /** For requests that carry a time limit of their own. */
    public int timeoutMs() {
        return timeoutMs;
    }

    /** Sends once. A write is never repeated after a lost reply, because it may have taken effect. */
    public <Q extends ApiMessage, R extends ApiMessage> R call(Api<Q, R> api, Q request) {
        return callAt(target(), api, version -> request);
    }

    /** As {@link #call(Api, ApiMessage)}, but finds the leader again while the reply says that it has moved. */
    public <Q extends ApiMessage, R extends ApiMessage> R call(Api<Q, R> api, Q request, Predicate<R> leaderMoved) {
        long deadline = Clock.SYSTEM.monotonicMs() + timeoutMs;
        R response = call(api, request);
        while (leaderMoved.test(response) && Clock.SYSTEM.monotonicMs() < deadline) {
            target = null;
            LockSupport.parkNanos(RETRY_NANOS);
            response = call(api, request);
        }
        return response;
    }

    /** Asks one node. */
    public <Q extends ApiMessage, R extends ApiMessage> R callAt(
            HostPort address, Api<Q, R> api, Connection.Versioned<Q> request) {
        Outcome<R> outcome = tryAt(address, api, request, timeoutMs + BRIEF_WAIT_MS);
        if (outcome instanceof Outcome.Answered<R> answered) {
            return answered.response();
        }
        Outcome.Failed<R> failed = (Outcome.Failed<R>) outcome;
        throw new CommandException(api.name() + " at " + address + " failed (" + failed.detail() + "). "
                + switch (failed.cause()) {
                    case RESET, TIMED_OUT -> "It may have taken effect: check before you try again.";
                    case UNSUPPORTED_VERSION -> "That node does not offer it; ask another kind of node.";
                    case AUTHENTICATION_FAILED -> "Check the security settings in --command-config.";
                    case REFUSED, UNREACHABLE -> "Check that the node is running.";
                });
    }

    /** Asks one node, and leaves a failure to the caller. */
    public <Q extends ApiMessage, R extends ApiMessage> Outcome<R> tryAt(
            HostPort address, Api<Q, R> api, Connection.Versioned<Q> request, long limitMs) {
        return peers.send(address, api, request, limitMs).join();
    }

    /** Where {@link #call} sends. */
    public HostPort target() {
        if (target == null) {
            target = bootstrap.isControllers() ? awaitLeader().address() : findBroker();
        }
        return target;
    }

    /** The APIs and features of the target. */
    public ApiVersionsResponseData apiVersions() {
        return apiVersionsAt(target());
    }

    public ApiVersionsResponseData apiVersionsAt(HostPort address) {
        return callAt(address, Apis.API_VERSIONS, version -> LeaderSearch.greeting());
    }

    /** The cluster's id, and its nodes of the kind that the tool was given. */
    public DescribeClusterResponseData describeCluster() {
        var request = new DescribeClusterRequestData()
                .setEndpointType(bootstrap.kind().endpointType());
        DescribeClusterResponseData cluster = call(Apis.DESCRIBE_CLUSTER, request);
        if (cluster.errorCode() == Errors.MISMATCHED_ENDPOINT_TYPE.code()) {
            throw new CommandException(
                    bootstrap.isControllers()
                            ? target + " is a broker. Name it with --bootstrap-server."
                            : target + " is a controller. Name it with --bootstrap-controller.");
        }
        Refusals.check("describe the cluster", cluster.errorCode(), cluster.errorMessage());
        return cluster;
    }

    /** Looks for the leader, and makes it the target. With none, it gives up after about {@code patienceMs}. */
    public SearchResult findLeader(long patienceMs) {
        try {
            SearchResult search = new LeaderSearch(peers, bootstrap).run(patienceMs);
            target = search instanceof SearchResult.Found found ? found.address() : null;
            return search;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("Interrupted while looking for the leader.", e);
        }
    }

    /** Waits out an election, but not for nodes that are not there. */
    public SearchResult.Found awaitLeader() {
        SearchResult search = findLeader(BRIEF_WAIT_MS);
        if (search instanceof SearchResult.NoLeader first
                && first.answers().values().stream().anyMatch(NodeAnswer::hasAnswered)) {
            search = findLeader(Math.min(timeoutMs, ELECTION_PATIENCE_MS));
        }
        if (search instanceof SearchResult.NoLeader noLeader) {
            throw new CommandException("No leader was found. " + NoLeaderDiagnosis.of(noLeader));
        }
        return (SearchResult.Found) search;
    }

    /** The one partition that a description of the quorum has: the metadata log. */
    public static DescribeQuorumResponseData.PartitionData logOf(DescribeQuorumResponseData response) {
        return response.topics().get(0).partitions().get(0);
    }

    /** The leader's description of the quorum as it is now. */
    public DescribeQuorumResponseData describeQuorum() {
        return tryDescribeQuorum(timeoutMs).orElseGet(() -> awaitLeader().response());
    }

    /**
     * Empty unless the node that answered last time still leads, or still reaches the leader.
     *
     * @param extras what to ask of a Quorate leader besides
     */
    public Optional<DescribeQuorumResponseData> tryDescribeQuorum(long limitMs, Tags... extras) {
        if (target != null
                && tryAt(target, Apis.DESCRIBE_QUORUM, version -> LeaderSearch.question(extras), limitMs)
                        instanceof Outcome.Answered<DescribeQuorumResponseData> answered
                && LeaderSearch.isFromLeader(answered.response())) {
            return Optional.of(answered.response());
        }
        return Optional.empty();
    }

    /** Asks all these nodes at once to describe the quorum, whether or not they lead. The outcomes keep their order. */
    public Map<HostPort, Outcome<DescribeQuorumResponseData>> describeQuorumAt(
            Set<HostPort> addresses, long limitMs, Tags... extras) {
        Map<HostPort, CompletableFuture<Outcome<DescribeQuorumResponseData>>> pending = new LinkedHashMap<>();
        for (HostPort address : addresses) {
            pending.put(
                    address,
                    peers.send(address, Apis.DESCRIBE_QUORUM, version -> LeaderSearch.question(extras), limitMs));
        }
        Map<HostPort, Outcome<DescribeQuorumResponseData>> outcomes = new LinkedHashMap<>();
        pending.forEach((address, outcome) -> outcomes.put(address, outcome.join()));
        return outcomes;
    }

    @Override
    public void close() {
        peers.close();
    }

    /** The first to answer. It needs no quorum, so a broker's cache can be read during an outage. */
    private HostPort findBroker() {
        Map<HostPort, NodeAnswer> failures = new ConcurrentHashMap<>();
        CompletableFuture<Optional<HostPort>> first = new CompletableFuture<>();
        Function<HostPort, CompletableFuture<?>> greet = address -> {
            var reply =
                    peers.send(address, Apis.API_VERSIONS, version -> LeaderSearch.greeting(), ELECTION_PATIENCE_MS);
            return reply.thenAccept(outcome -> {
                if (outcome instanceof Outcome.Failed<?> failed) {
                    failures.put(address, new NodeAnswer.Unreachable(failed.cause(), failed.detail()));
                } else {
                    first.complete(Optional.of(address));
                }
            });
        };
        CompletableFuture.allOf(
                        forAll(bootstrap.addresses(), greet),
                        forAll(
                                bootstrap.addresses(),
                                name -> peers.nodesBehind(name).thenCompose(nodes -> forAll(nodes, greet))))
                .thenRun(() -> first.complete(Optional.empty()));
        return first.join()
                .orElseThrow(() -> new CommandException(
                        NoLeaderDiagnosis.of(new SearchResult.NoLeader(failures, Map.of(), Set.of()))));
    }

    private static CompletableFuture<?> forAll(
            List<HostPort> addresses, Function<HostPort, CompletableFuture<?>> step) {
        return CompletableFuture.allOf(addresses.stream().distinct().map(step).toArray(CompletableFuture<?>[]::new));
    }
}
