package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.CheckupReply;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.SearchResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.DescribeQuorumResponseData;

/** Asks controllers for their accounts of themselves, all at once. */
final class NodeHealthRequests {
    /** A controller may spend two seconds on trying the other voters. */
    private static final long LIMIT_MS = 4_000;

    private static final int UNKNOWN_ID = -1;

    private NodeHealthRequests() {}

    /** Asks the voters, and whatever else the tool was given, which may belong to a rival quorum. */
    static List<CheckupReply> ofVoters(ClusterClient client, QuorumView quorum) {
        if (!client.bootstrap().isControllers()) {
            return throughBroker(client, quorum);
        }
        Map<HostPort, Integer> expected = new LinkedHashMap<>();
        String listener = listenerInUse(client, quorum);
        for (Replica voter : quorum.voters()) {
            voter.endpoints().stream()
                    .filter(endpoint -> endpoint.listener().equals(listener))
                    .findFirst()
                    .or(() -> voter.endpoints().stream().findFirst())
                    .ifPresent(endpoint -> expected.put(endpoint.address(), voter.id()));
        }
        client.bootstrap().addresses().forEach(address -> expected.putIfAbsent(address, UNKNOWN_ID));
        return ask(client, expected);
    }

    static List<CheckupReply> ofThoseThatAnswered(ClusterClient client, SearchResult.NoLeader search) {
        Map<HostPort, Integer> expected = new LinkedHashMap<>();
        search.answers().forEach((address, answer) -> {
            if (answer.hasAnswered() && client.bootstrap().isControllers()) {
                expected.put(address, search.nodeIds().getOrDefault(address, UNKNOWN_ID));
            }
        });
        return ask(client, expected);
    }

    private static List<CheckupReply> throughBroker(ClusterClient client, QuorumView quorum) {
        List<CheckupReply> accounts = new ArrayList<>();
        client.tryDescribeQuorum(LIMIT_MS, Tags.NODE_HEALTH)
                .ifPresent(response ->
                        accounts.add(CheckupReply.of(quorum.leader().id(), "the leader's address", response)));
        for (Replica voter : quorum.voters()) {
            accounts.add(CheckupReply.missing(
                    voter.id(), "", "a broker reaches only the leader; use --bootstrap-controller"));
        }
        return accounts;
    }

    /** The tool's security settings fit only the listener whose port it was given. */
    private static String listenerInUse(ClusterClient client, QuorumView quorum) {
        return quorum.voters().stream()
                .flatMap(voter -> voter.endpoints().stream())
                .filter(endpoint -> client.bootstrap().addresses().stream()
                        .anyMatch(given -> given.port() == endpoint.address().port()))
                .map(NamedAddress::listener)
                .findFirst()
                .orElse("");
    }

    private static List<CheckupReply> ask(ClusterClient client, Map<HostPort, Integer> expected) {
        List<CheckupReply> accounts = new ArrayList<>();
        client.describeQuorumAt(expected.keySet(), LIMIT_MS, Tags.NODE_HEALTH).forEach((address, outcome) -> {
            int id = expected.getOrDefault(address, UNKNOWN_ID);
            if (outcome instanceof Outcome.Answered<DescribeQuorumResponseData> answered) {
                accounts.add(CheckupReply.of(id, address.toString(), answered.response()));
            } else if (outcome instanceof Outcome.Failed<DescribeQuorumResponseData> failed) {
                accounts.add(CheckupReply.missing(
                        id, address.toString(), address + " does not answer here (" + failed.detail() + ")"));
            }
        });
        return accounts;
    }
}
