package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.writes;

import dev.quorate.harness.Requests;
import java.util.List;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;

/** Linearizable reads with next to nothing to say, beside the write that they must not cost more than. */
final class ReadOperations {
    private static final int TIMES = 10;
    private static final String IN_A_ROW = TIMES + " in a row, ";

    static final Operation WRITE = writes(IN_A_ROW + "a write", TIMES, 1, (client, part) -> client.stage.nextWrite());

    private ReadOperations() {}

    static List<Operation> all() {
        return List.of(
                WRITE,
                inARow(read(
                        "DescribeConfigs of one key",
                        client -> Requests.describeTopicConfig(List.of(ApiScenario.SMALL_TOPIC), "retention.ms"),
                        DescribeConfigsResponseData.class,
                        reply -> reply.results().get(0).configs().size() == 1)),
                inARow(AclOperations.describeGrants("DescribeAcls", Tls.CLIENT)),
                inARow(read(
                        "ListPartitionReassignments",
                        client -> new ListPartitionReassignmentsRequestData(),
                        ListPartitionReassignmentsResponseData.class,
                        reply -> reply.topics().isEmpty())));
    }

    static boolean isHeldToWrite(Operation operation) {
        return !operation.isWrite() && operation.name().startsWith(IN_A_ROW);
    }

    /** An operation also pays for what its predecessor left the followers to do, so each follows its own kind. */
    private static Operation inARow(Operation read) {
        return new Operation(IN_A_ROW + read.name(), TIMES, 0, read.requests(), read.check());
    }
}
