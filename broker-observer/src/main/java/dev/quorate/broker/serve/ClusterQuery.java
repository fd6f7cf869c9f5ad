package dev.quorate.broker.serve;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.catalog.Query;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.auth.AuthorizedOperations;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.protocol.Errors;

/** Answers DescribeCluster for brokers. */
final class ClusterQuery implements Query<DescribeClusterRequestData, DescribeClusterResponseData> {
    private static final byte BROKERS = 1;
    private static final byte CONTROLLERS = 2;

    private final ServingNode self;
    private final ListenerViews views;

    ClusterQuery(ServingNode self, ListenerViews views) {
        this.self = self;
        this.views = views;
    }

    @Override
    public DescribeClusterResponseData answer(MetadataImage image, Request<DescribeClusterRequestData> request) {
        DescribeClusterRequestData asked = request.data();
        if (asked.endpointType() == CONTROLLERS) {
            throw Errors.MISMATCHED_ENDPOINT_TYPE.exception(
                    "This address is a broker's, not a controller's. Use --bootstrap-server with it.");
        }
        if (asked.endpointType() != BROKERS) {
            throw Errors.UNSUPPORTED_ENDPOINT_TYPE.exception(
                    "There is no endpoint type " + asked.endpointType() + ". Ask for 1 (brokers).");
        }
        ListenerView brokers = views.of(image, request.caller());
        var response =
                new DescribeClusterResponseData().setClusterId(self.clusterId()).setControllerId(brokers.adminBroker());
        for (ListenerView.Reachable broker : asked.includeFencedBrokers() ? brokers.all() : brokers.live()) {
            response.brokers()
                    .add(new DescribeClusterBroker()
                            .setBrokerId(broker.id())
                            .setHost(broker.host())
                            .setPort(broker.port())
                            .setRack(broker.rack())
                            .setIsFenced(broker.fenced()));
        }
        if (asked.includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(AuthorizedOperations.onCluster(request.permissions()));
        }
        return response;
    }
}
