package dev.quorate.broker.lifecycle;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderChannel;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import java.util.function.Consumer;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A Quorate broker's way out of a cluster that has a real one. Stock controllers let the two kinds mix. */
record SelfUnregistration(int brokerId, int realBrokerId) {
    String beforeRegistering() {
        return cause() + ", or unregister it if it is gone for good.";
    }

    /** Being fenced is not enough, since fenced brokers are still given replicas. Reports the line to stop with. */
    void unregister(LeaderChannel channel, Consumer<String> whenDone) {
        if (realBrokerId == brokerId) {
            // The registration is the other broker's now.
            whenDone.accept(cause() + ", with another node.id.");
            return;
        }
        var request = new LeaderRequest<>(
                Apis.UNREGISTER_BROKER,
                version -> new UnregisterBrokerRequestData().setBrokerId(brokerId),
                UnregisterBrokerResponseData::errorCode,
                Lifecycle.REQUEST_TIMEOUT_MS);
        channel.send(TrafficClass.LIFECYCLE, request, outcome -> {
            boolean unregistered = outcome instanceof Outcome.Answered<UnregisterBrokerResponseData> answered
                    && answered.response().errorCode() == Errors.NONE.code();
            String rest = unregistered ? "." : ", and run 'quorate cluster unregister --id " + brokerId + "'.";
            whenDone.accept(cause() + rest);
        });
    }

    private String cause() {
        return "Broker " + realBrokerId + " is an Apache Kafka broker, and a Quorate broker, which stores no messages,"
                + " must not share partitions with it. Set process.roles=observer to serve metadata beside it";
    }
}
