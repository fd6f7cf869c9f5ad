package dev.quorate.tools.client;

import dev.quorate.node.foundation.settings.HostPort;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.DescribeQuorumResponseData;

/** The result of looking for the leader. */
public sealed interface SearchResult {
    /**
     * The leader answered.
     *
     * @param address the leader's, or that of the broker that passed the question on
     */
    record Found(HostPort address, DescribeQuorumResponseData response) implements SearchResult {}

    /**
     * No leader answered in time.
     *
     * @param nodeIds who is said to be at each address, as far as anyone told
     * @param voters the ids of the voters, if anyone told
     */
    record NoLeader(Map<HostPort, NodeAnswer> answers, Map<HostPort, Integer> nodeIds, Set<Integer> voters)
            implements SearchResult {}
}
