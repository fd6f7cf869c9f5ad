package dev.quorate.observer;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Platform;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Asks the controllers which cluster they are, since every fetch must name it. */
final class ClusterIdLookup {
    private static final byte CONTROLLERS = 2;
    private static final long ATTEMPT_MS = 2_000;
    private static final long PAUSE_MS = 50;

    private ClusterIdLookup() {}

    /** @param deadlineMs by the platform's monotonic clock */
    static String ask(Platform platform, List<HostPort> controllers, long deadlineMs) {
        for (int attempt = 0; ; attempt++) {
            HostPort controller = controllers.get(attempt % controllers.size());
            Outcome<DescribeClusterResponseData> outcome = describe(platform, controller);
            if (outcome instanceof Outcome.Answered<DescribeClusterResponseData> answered) {
                DescribeClusterResponseData response = answered.response();
                Errors error = Errors.forCode(response.errorCode());
                if (error == Errors.NONE) {
                    return response.clusterId();
                }
                if (error == Errors.MISMATCHED_ENDPOINT_TYPE) {
                    throw new ObserverException(controller + " is a broker. Give the addresses of controllers.");
                }
                if (error == Errors.CLUSTER_AUTHORIZATION_FAILED
                        || platform.clock().monotonicMs() >= deadlineMs) {
                    throw new ObserverException(
                            controller + " would not name its cluster (" + error + "). State it with clusterId().");
                }
            } else if (outcome instanceof Outcome.Failed<DescribeClusterResponseData> failed
                    && (failed.cause() == Outcome.Cause.AUTHENTICATION_FAILED
                            || platform.clock().monotonicMs() >= deadlineMs)) {
                throw new ObserverException("No controller answered; " + controller + ": " + failed.detail()
                        + " Check the addresses and the security settings.");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MS));
        }
    }

    private static Outcome<DescribeClusterResponseData> describe(Platform platform, HostPort controller) {
        var outcome = new CompletableFuture<Outcome<DescribeClusterResponseData>>();
        Connection connection = platform.network().connect(controller.host(), controller.port());
        try {
            connection.send(
                    Apis.DESCRIBE_CLUSTER,
                    version -> version == 0 ? null : new DescribeClusterRequestData().setEndpointType(CONTROLLERS),
                    ATTEMPT_MS,
                    outcome::complete);
            Outcome<DescribeClusterResponseData> result = Waits.await(outcome);
            if (result instanceof Outcome.Failed<DescribeClusterResponseData>) {
                // The name may stand for several controllers, of which another works.
                connection.reject();
            }
            return result;
        } finally {
            connection.close();
        }
    }
}
