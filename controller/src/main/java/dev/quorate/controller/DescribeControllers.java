package dev.quorate.controller;

import dev.quorate.image.record.RegisterControllerRecord;
import dev.quorate.node.protocol.Call;
import dev.quorate.node.protocol.Handler;
import dev.quorate.node.protocol.auth.AuthorizedOperations;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.protocol.Errors;

/**
 * DescribeCluster on a controller listener, which is how clients find the active controller. It lists voters that have
 * not registered as well, so that it is of use before the first election and under old metadata versions.
 */
final class DescribeControllers implements Handler<DescribeClusterRequestData, DescribeClusterResponseData> {
    private static final byte BROKERS = 1;
    private static final byte CONTROLLERS = 2;

    private final Node node;

    DescribeControllers(Node node) {
        this.node = node;
    }

    @Override
    public void handle(Call<DescribeClusterRequestData, DescribeClusterResponseData> call) {
        byte type = call.data().endpointType();
        if (type != CONTROLLERS) {
            Errors error = type == BROKERS ? Errors.MISMATCHED_ENDPOINT_TYPE : Errors.UNSUPPORTED_ENDPOINT_TYPE;
            // Version 0 is older than both errors.
            call.refuse(
                    call.version() == 0 ? Errors.INVALID_REQUEST : error,
                    "This is a controller's listener. Use --bootstrap-controller, or give a broker's address.");
            return;
        }
        RaftStatus status = node.quorum().status();
        Map<Integer, DescribeClusterBroker> controllers =
                reachableOn(call.caller().listenerName(), status);
        int leaderId = status.leadership().leaderId();
        var response = new DescribeClusterResponseData()
                .setEndpointType(CONTROLLERS)
                .setClusterId(node.clusterId())
                .setControllerId(controllers.containsKey(leaderId) ? leaderId : ReplicaKey.NO_ID);
        controllers.values().forEach(response.brokers()::add);
        if (call.data().includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(AuthorizedOperations.onCluster(call.permissions()));
        }
        call.reply(response);
    }

    private Map<Integer, DescribeClusterBroker> reachableOn(String listener, RaftStatus status) {
        Map<Integer, DescribeClusterBroker> found = new TreeMap<>();
        for (Voter voter : status.membership().voters().voters()) {
            for (var endpoint : voter.endpoints()) {
                if (endpoint.listener().equals(listener)) {
                    found.put(voter.id(), entry(voter.id(), endpoint.host(), endpoint.port()));
                }
            }
        }
        Committed committed = node.replica().committed();
        if (committed != null) {
            for (RegisterControllerRecord controller :
                    committed.image().controllers().all()) {
                var endpoint = controller.endpoint(listener);
                if (endpoint != null) {
                    found.put(
                            controller.controllerId(),
                            entry(controller.controllerId(), endpoint.host(), endpoint.port()));
                }
            }
        }
        return found;
    }

    private static DescribeClusterBroker entry(int id, String host, int port) {
        return new DescribeClusterBroker().setBrokerId(id).setHost(host).setPort(port);
    }
}
