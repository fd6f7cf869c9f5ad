package dev.quorate.controller.partition;

import dev.quorate.image.Brokers;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.List;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;

/** Checks a list of replicas that a user has chosen. */
public final class ManualAssignment {
    private ManualAssignment() {}

    public static int[] checked(Brokers brokers, List<Integer> brokerIds) {
        if (brokerIds.isEmpty()) {
            throw new InvalidReplicaAssignmentException("A replica list is empty. Name at least one broker.");
        }
        int[] replicas = BrokerIds.of(brokerIds);
        for (int i = 0; i < replicas.length; i++) {
            RegisterBrokerRecord broker = brokers.get(replicas[i]);
            if (broker == null) {
                throw refusal(replicas[i], "is not registered. Start it first, or name another.");
            }
            if (LogDirs.areAllCordoned(broker)) {
                throw refusal(replicas[i], "has all its log directories cordoned. Uncordon one, or name another.");
            }
            if (BrokerIds.indexOf(replicas, replicas[i]) != i) {
                throw refusal(replicas[i], "appears twice in one partition's replicas. Name each broker once.");
            }
        }
        return replicas;
    }

    private static InvalidReplicaAssignmentException refusal(int broker, String problem) {
        return new InvalidReplicaAssignmentException("Broker " + broker + " " + problem);
    }
}
