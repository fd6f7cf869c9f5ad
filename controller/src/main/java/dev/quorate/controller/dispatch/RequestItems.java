package dev.quorate.controller.dispatch;

import dev.quorate.controller.decision.RecordLimit;
import java.util.Collection;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Bounds how many things a client's write may name. A decision is one turn of the state loop, which brokers wait for,
 * and an item takes time there even if it changes nothing.
 */
final class RequestItems {
    /** Twice the records that Kafka writes for one request. */
    static final int MAX = 2 * RecordLimit.MAX_RECORDS;

    /** Tools name every partition in an election, of which few may need one. */
    static final int MAX_IN_ELECTION = 100_000;

    /** A list of replicas counts once more for this many of them. */
    private static final int REPLICAS_PER_ITEM = 16;

    private RequestItems() {}

    static void check(ApiMessage request) {
        long items = count(request);
        int max = request instanceof ElectLeadersRequestData ? MAX_IN_ELECTION : MAX;
        if (items > max) {
            throw new PolicyViolationException("The request names " + items + " items, and the limit is " + max
                    + ". Nothing was changed. Split the request.");
        }
    }

    private static long count(ApiMessage request) {
        if (request instanceof CreateTopicsRequestData create) {
            return sum(
                    create.topics(),
                    topic -> topic.configs().size() + sum(topic.assignments(), each -> ofReplicas(each.brokerIds())));
        } else if (request instanceof CreatePartitionsRequestData grow) {
            return sum(grow.topics(), topic -> sum(topic.assignments(), each -> ofReplicas(each.brokerIds())));
        } else if (request instanceof DeleteTopicsRequestData delete) {
            return delete.topics().size() + (long) delete.topicNames().size();
        } else if (request instanceof AlterPartitionReassignmentsRequestData move) {
            return sum(move.topics(), topic -> sum(topic.partitions(), each -> ofReplicas(each.replicas())));
        } else if (request instanceof ElectLeadersRequestData elect) {
            return sum(elect.topicPartitions(), topic -> topic.partitions().size());
        } else if (request instanceof IncrementalAlterConfigsRequestData alter) {
            return sum(alter.resources(), resource -> resource.configs().size());
        } else if (request instanceof AlterConfigsRequestData replace) {
            return sum(replace.resources(), resource -> resource.configs().size());
        } else if (request instanceof AlterClientQuotasRequestData quotas) {
            return sum(
                    quotas.entries(),
                    entry -> Math.max(entry.ops().size(), entry.entity().size() / 2));
        } else if (request instanceof CreateAclsRequestData acls) {
            return acls.creations().size();
        } else if (request instanceof DeleteAclsRequestData acls) {
            return acls.filters().size();
        } else if (request instanceof AlterUserScramCredentialsRequestData scram) {
            return scram.deletions().size() + (long) scram.upsertions().size();
        } else if (request instanceof CreateDelegationTokenRequestData token) {
            return token.renewers().size();
        } else if (request instanceof UpdateFeaturesRequestData features) {
            return features.featureUpdates().size();
        }
        return 1;
    }

    private static int ofReplicas(@Nullable Collection<Integer> replicas) {
        return 1 + (replicas == null ? 0 : replicas.size() / REPLICAS_PER_ITEM);
    }

    /** An entry counts as its parts, or as one if it has none. Each part took a byte of a frame, so an int holds them. */
    private static <T> int sum(@Nullable Collection<T> entries, ToIntFunction<T> parts) {
        int sum = 0;
        if (entries != null) {
            for (T entry : entries) {
                sum += Math.max(1, parts.applyAsInt(entry));
            }
        }
        return sum;
    }
}
