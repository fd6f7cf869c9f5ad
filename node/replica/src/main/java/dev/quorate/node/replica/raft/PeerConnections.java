package dev.quorate.node.replica.raft;

import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.raft.AddVoterForm;
import dev.quorate.node.protocol.raft.BeginEpochForm;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import dev.quorate.node.protocol.raft.EndEpochForm;
import dev.quorate.node.protocol.raft.FetchForm;
import dev.quorate.node.protocol.raft.FetchSnapshotForm;
import dev.quorate.node.protocol.raft.RaftWire;
import dev.quorate.node.protocol.raft.RemoveVoterForm;
import dev.quorate.node.protocol.raft.UpdateVoterForm;
import dev.quorate.node.protocol.raft.VoteForm;
import dev.quorate.node.protocol.raft.WireForm;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.VersionRange;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** Sends Raft's requests, over one connection for each peer and lane, and feeds back what comes of them. */
final class PeerConnections {
    private static final FetchForm FETCH = new FetchForm();

    private final Network network;
    private final String clusterId;
    private final String listener;
    private final Consumer<RaftInput> input;
    private final PeerWarnings warnings = new PeerWarnings();
    private final SenderInfoTags senderInfoTags = new SenderInfoTags();
    private final Map<Outbound.Lane, Map<Endpoint, Link>> lanes = new EnumMap<>(Outbound.Lane.class);

    /** One connection, and the request that it carries or has carried last. */
    private final class Link {
        final Connection connection;
        Outbound latest;

        Link(Outbound first) {
            Endpoint peer = first.endpoint();
            String pin = peer.pin();
            latest = first;
            connection = pin == null
                    ? network.connect(peer.host(), peer.port())
                    : network.connect(peer.host(), pin, peer.port());
            connection.whileReceiving(() -> input.accept((raft, nowMs) -> raft.onProgress(latest, nowMs)));
        }
    }

    PeerConnections(Network network, String clusterId, String listener, Consumer<RaftInput> input) {
        this.network = network;
        this.clusterId = clusterId;
        this.listener = listener;
        this.input = input;
    }

    void send(Outbound outbound) {
        RaftRequest request = outbound.request();
        if (request instanceof RaftRequest.Fetch fetch) {
            send(FETCH, fetch, outbound);
        } else if (request instanceof RaftRequest.BeginEpoch begin) {
            send(new BeginEpochForm(), begin, outbound);
        } else if (request instanceof RaftRequest.Vote vote) {
            send(new VoteForm(), vote, outbound);
        } else if (request instanceof RaftRequest.EndEpoch end) {
            send(new EndEpochForm(), end, outbound);
        } else if (request instanceof RaftRequest.FetchSnapshot fetch) {
            send(new FetchSnapshotForm(), fetch, outbound);
        } else if (request instanceof RaftRequest.DescribeQuorum describe) {
            send(new DescribeQuorumForm(), describe, outbound);
        } else if (request instanceof RaftRequest.AddVoter add) {
            send(new AddVoterForm(add.dryRun()), add, outbound);
        } else if (request instanceof RaftRequest.RemoveVoter remove) {
            send(new RemoveVoterForm(remove.dryRun()), remove, outbound);
        } else if (request instanceof RaftRequest.UpdateVoter update) {
            send(new UpdateVoterForm(), update, outbound);
        } else {
            askVersions(outbound);
        }
    }

    private <M extends RaftRequest, Q extends ApiMessage, R extends ApiMessage> void send(
            WireForm<M, ?, Q, R> form, M request, Outbound outbound) {
        Connection.Versioned<Q> body = version -> {
            Q data = form.writeRequest(request, clusterId, version);
            if (data != null && form.api().isFlexible(version)) {
                senderInfoTags.put(data, outbound.senderInfo());
            }
            return data;
        };
        exchange(outbound, form.api(), body, data -> {
            short error = form.topLevelError(data);
            RaftResponse response = error == 0 ? form.readResponse(data, listener) : null;
            if (response == null) {
                warn(outbound, Errors.forCode(error), data);
                return RaftResponse.refusing(
                        request, error == 0 ? RaftError.OTHER : RaftWire.error(error), Leadership.UNKNOWN);
            }
            if (!warnings.isEmpty()) {
                warnings.clear(name(outbound));
            }
            return response;
        });
    }

    private void askVersions(Outbound outbound) {
        var request =
                new ApiVersionsRequestData().setClientSoftwareName("quorate").setClientSoftwareVersion("1");
        exchange(outbound, Apis.API_VERSIONS, version -> request, data -> {
            var range = data.supportedFeatures().find(Feature.KRAFT.featureName());
            return new RaftResponse.Versions(
                    RaftWire.error(data.errorCode()),
                    range == null
                            ? VersionRange.STATIC_ONLY
                            : new VersionRange(range.minVersion(), range.maxVersion()));
        });
    }

    private <Q extends ApiMessage, R extends ApiMessage> void exchange(
            Outbound outbound, Api<Q, R> api, Connection.Versioned<Q> body, Function<R, RaftResponse> read) {
        Link link = linksOf(outbound.lane()).computeIfAbsent(outbound.endpoint(), peer -> new Link(outbound));
        link.latest = outbound;
        link.connection.send(api, body, outbound.timeoutMs(), outcome -> {
            if (outcome instanceof Outcome.Answered<R> answered) {
                RaftResponse response = read.apply(answered.response());
                SenderInfo senderInfo = senderInfoTags.find(answered.response());
                input.accept((raft, nowMs) -> raft.onResponse(outbound, response, senderInfo, nowMs));
            } else if (outcome instanceof Outcome.Failed<R> failed) {
                Failure failure = failure(failed.cause());
                if (failure == Failure.UNREACHABLE) {
                    warnings.about(name(outbound), failed.detail());
                }
                input.accept((raft, nowMs) -> raft.onFailure(outbound, failure, nowMs));
            }
        });
    }

    void hangUp(Outbound outbound) {
        Link link = linksOf(outbound.lane()).remove(outbound.endpoint());
        if (link != null) {
            link.connection.reject();
        }
    }

    /** Closes the connections to addresses that a bootstrap name has lost. */
    void keepOnly(Endpoint server, List<String> addresses) {
        for (Map<Endpoint, Link> links : lanes.values()) {
            for (Endpoint peer : List.copyOf(links.keySet())) {
                if (peer.pin() != null && peer.unpinned().equals(server) && !addresses.contains(peer.pin())) {
                    Objects.requireNonNull(links.remove(peer)).connection.close();
                }
            }
        }
    }

    private Map<Endpoint, Link> linksOf(Outbound.Lane lane) {
        return lanes.computeIfAbsent(lane, unused -> new HashMap<>());
    }

    private void warn(Outbound outbound, Errors error, ApiMessage response) {
        byte[] theirs = Tags.CLUSTER_ID.find(response);
        // With sender info and no cluster id, the mismatch is one of histories, which Raft explains itself.
        if (error == Errors.INCONSISTENT_CLUSTER_ID && Tags.SENDER_INFO.find(response) == null) {
            String other = theirs == null ? "(unstated)" : new String(theirs, StandardCharsets.UTF_8);
            warnings.about(name(outbound), PeerWarnings.otherCluster(other, clusterId));
        } else if (error == Errors.CLUSTER_AUTHORIZATION_FAILED) {
            warnings.about(
                    name(outbound),
                    "it denies this node. Add this node's principal to super.users there, or allow it ClusterAction.");
        }
    }

    private static String name(Outbound outbound) {
        return "The controller at " + outbound.endpoint().address();
    }

    private static Failure failure(Outcome.Cause cause) {
        return switch (cause) {
            case REFUSED -> Failure.REFUSED;
            case RESET -> Failure.RESET;
            case TIMED_OUT -> Failure.TIMED_OUT;
            case UNSUPPORTED_VERSION -> Failure.UNSUPPORTED_VERSION;
            case UNREACHABLE, AUTHENTICATION_FAILED -> Failure.UNREACHABLE;
        };
    }
}
