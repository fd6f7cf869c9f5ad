package dev.quorate.node.protocol.raft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData;
import org.apache.kafka.common.message.EndQuorumEpochResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.types.Schema;
import org.junit.jupiter.api.Test;

/** Each exchange survives real bytes at the newest version, and can be encoded at every version. */
class WireFormsTest {
    private static final String CLUSTER = "cluster";
    private static final Endpoint ENDPOINT = new Endpoint("CONTROLLER", "::1", 65_000);
    private static final List<Endpoint> ENDPOINTS = List.of(ENDPOINT);
    private static final ReplicaKey SENDER = new ReplicaKey(1, new UUID(1, 2));
    private static final ReplicaKey RECEIVER = new ReplicaKey(2, new UUID(3, 4));
    private static final LogPosition POSITION = new LogPosition(40, 6);
    private static final Leadership LEADER = new Leadership(7, 3, ENDPOINT);
    private static final ByteBuffer BYTES = ByteBuffer.wrap(new byte[] {1, 2, 3});

    @Test
    void fetch() {
        var request = new RaftRequest.Fetch(7, SENDER, POSITION, 38, 100, 4096);
        for (Fetched fetched :
                List.of(new Fetched.Records(BYTES), new Fetched.Diverging(POSITION), new Fetched.Snapshot(POSITION))) {
            assertSurvives(new FetchForm(), request, new RaftResponse.Fetch(RaftError.NONE, LEADER, 39, 5, fetched));
        }
    }

    @Test
    void fetchSnapshot() {
        assertSurvives(
                new FetchSnapshotForm(),
                new RaftRequest.FetchSnapshot(7, SENDER, POSITION, 100, 4096),
                new RaftResponse.FetchSnapshot(RaftError.NONE, LEADER, POSITION, 900, 100, BYTES));
    }

    @Test
    void elections() {
        var fenced = new RaftResponse.Epoch(RaftError.FENCED_LEADER_EPOCH, LEADER);
        assertSurvives(
                new VoteForm(),
                new RaftRequest.Vote(7, SENDER, RECEIVER, POSITION, false),
                new RaftResponse.Vote(RaftError.NONE, LEADER, true));
        assertSurvives(new BeginEpochForm(), new RaftRequest.BeginEpoch(7, 1, ENDPOINTS, RECEIVER), fenced);
        assertSurvives(
                new EndEpochForm(), new RaftRequest.EndEpoch(7, 1, ENDPOINTS, List.of(RECEIVER, SENDER)), fenced);
    }

    @Test
    void theResponsesToBeginAndEndOfAnEpochHaveOneLayout() {
        assertThat(layouts(EndQuorumEpochResponseData.SCHEMAS))
                .isEqualTo(layouts(BeginQuorumEpochResponseData.SCHEMAS));
    }

    private static List<String> layouts(Schema[] versions) {
        return Stream.of(versions)
                .map(schema -> schema.toString().replaceAll("@\\w+", ""))
                .toList();
    }

    @Test
    void voterChanges() {
        var refused = new RaftResponse.Verdict(RaftError.DUPLICATE_VOTER, "why");
        for (boolean dryRun : List.of(false, true)) {
            assertSurvives(
                    new AddVoterForm(dryRun),
                    new RaftRequest.AddVoter(SENDER, ENDPOINTS, 500, dryRun, dryRun),
                    refused);
            assertSurvives(new RemoveVoterForm(dryRun), new RaftRequest.RemoveVoter(SENDER, dryRun), refused);
        }
        assertSurvives(
                new UpdateVoterForm(),
                new RaftRequest.UpdateVoter(7, new Voter(SENDER, ENDPOINTS, VersionRange.SUPPORTED)),
                new RaftResponse.Epoch(RaftError.NONE, LEADER));
    }

    @Test
    void describeQuorum() {
        var voters = List.of(new RaftResponse.ReplicaState(SENDER, 40, 1, 2, true));
        var observers = List.of(new RaftResponse.ReplicaState(RECEIVER, 30, 3, 4, false));
        assertSurvives(
                new DescribeQuorumForm(),
                new RaftRequest.DescribeQuorum(),
                new RaftResponse.DescribeQuorum(
                        RaftError.NONE, new Leadership(7, 3, null), 39, voters, observers, VoterSet.EMPTY));
    }

    @Test
    void aPreVoteIsNeverSentAsARealVote() {
        var preVote = new RaftRequest.Vote(7, SENDER, RECEIVER, POSITION, true);

        assertThat(new VoteForm().writeRequest(preVote, CLUSTER, (short) 1)).isNull();
        assertThat(new VoteForm()
                        .writeRequest(preVote, CLUSTER, (short) 2)
                        .topics()
                        .get(0)
                        .partitions()
                        .get(0)
                        .preVote())
                .isTrue();
    }

    private static <M extends RaftRequest, A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage>
            void assertSurvives(WireForm<M, A, Q, R> form, M request, A response) {
        Api<Q, R> api = form.api();
        M received = null;
        A answered = null;
        for (short version = api.minVersion(); version <= api.maxVersion(); version++) {
            Q data = form.writeRequest(request, CLUSTER, version);
            if (data != null) {
                received = form.readRequest(
                        Frames.readRequest(api, version, Frames.request(api, version, 1, "", data)), version);
                ByteBuffer reply = Frames.response(api, version, 1, form.writeResponse(response, ENDPOINT, version));
                answered = form.readResponse(Frames.readResponse(api, version, reply), ENDPOINT.listener());
            }
        }
        assertThat(received).isEqualTo(request);
        assertThat(answered).isEqualTo(response);
    }
}
