package dev.quorate.monitor.health;

import dev.quorate.monitor.health.Finding.Severity;
import dev.quorate.monitor.health.Finding.Subject;
import dev.quorate.node.role.health.HealthProblem;
import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.node.role.health.SharedSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The controllers' own replies side by side, and what is wrong by them. It needs no leader. */
public final class CheckupComparison {
    private static final Set<HealthProblem.Kind> WARNINGS =
            Set.of(HealthProblem.Kind.HEAP_NEARLY_FULL, HealthProblem.Kind.BROKER_MUST_RESTART);

    private final List<CheckupReply> all;
    private final Set<Integer> voterIds;
    private final Map<Integer, CheckupReply> voters = new TreeMap<>();
    private final Map<Integer, NodeHealth> healthByNode = new TreeMap<>();

    /** @param all where two have one id, the first that answered is the voter's */
    public CheckupComparison(Set<Integer> voterIds, List<CheckupReply> all) {
        this.all = all;
        this.voterIds = voterIds;
        for (CheckupReply reply : all) {
            if (voterIds.contains(reply.nodeId())) {
                voters.merge(
                        reply.nodeId(), reply, (old, next) -> !old.hasAnswered() && next.hasAnswered() ? next : old);
            }
        }
        voters.forEach((id, reply) -> {
            if (reply.nodeHealth() != null) {
                healthByNode.put(id, reply.nodeHealth());
            }
        });
    }

    public CheckupReply.Software software(int voterId) {
        CheckupReply reply = voters.get(voterId);
        return reply == null ? CheckupReply.Software.UNKNOWN : reply.software();
    }

    public Optional<NodeHealth> nodeHealth(int voterId) {
        return Optional.ofNullable(healthByNode.get(voterId));
    }

    /**
     * The gravest come first.
     *
     * @param knownUp voters that are known to run, besides those that answered
     */
    public List<Finding> findings(Set<Integer> knownUp) {
        Set<Integer> running = new TreeSet<>(knownUp);
        voters.values().stream().filter(CheckupReply::hasAnswered).forEach(reply -> running.add(reply.nodeId()));
        List<Finding> findings = new ArrayList<>();
        compareHistories(findings);
        findMove(findings);
        compareVoterLists(findings);
        healthByNode.forEach((id, nodeHealth) -> nodeHealth
                .problems()
                .forEach(problem -> findings.add(new Finding(
                        WARNINGS.contains(problem.kind()) ? Finding.Severity.WARNING : Finding.Severity.FAULT,
                        Subject.NODE,
                        "Controller " + id + " " + problem.fullText()))));
        findBrokenLinks(running, findings);
        compareSettings(findings);
        findGaps(running, findings);
        return findings;
    }

    boolean anyReports(HealthProblem.Kind kind) {
        return healthByNode.values().stream()
                .flatMap(nodeHealth -> nodeHealth.problems().stream())
                .anyMatch(problem -> problem.kind() == kind);
    }

    Set<Integer> unfit() {
        Set<Integer> unfit = new TreeSet<>();
        healthByNode.forEach((id, nodeHealth) -> {
            if (nodeHealth.problems().stream()
                    .anyMatch(problem -> problem.kind().disables())) {
                unfit.add(id);
            }
        });
        return unfit;
    }

    /** Whether one of these voters could win an election among them, as far as is known. */
    boolean canElectAmong(Set<Integer> present) {
        for (int candidate : present) {
            NodeHealth own = healthByNode.get(candidate);
            Set<Integer> electorate = new TreeSet<>(
                    own == null || own.links().isEmpty()
                            ? voterIds
                            : own.links().keySet());
            electorate.add(candidate);
            long votes = electorate.stream()
                    // A candidate dials the voters, and afterwards they dial it to fetch.
                    .filter(id -> present.contains(id) && !isBroken(candidate, id) && !isBroken(id, candidate))
                    .count();
            if (votes >= ReplicationProgress.majorityOf(electorate.size())) {
                return true;
            }
        }
        return false;
    }

    private boolean isBroken(int from, int to) {
        NodeHealth nodeHealth = healthByNode.get(from);
        return nodeHealth != null
                && !nodeHealth.links().getOrDefault(to, NodeHealth.REACHED).equals(NodeHealth.REACHED);
    }

    private void compareHistories(List<Finding> findings) {
        var clusters = placesBy(NodeHealth::clusterId);
        var histories = placesBy(NodeHealth::historyId);
        if (clusters.size() > 1) {
            findings.add(Finding.fault(
                    Subject.HISTORY,
                    "The controllers belong to different clusters: " + tell(clusters)
                            + ". Correct the addresses, or format the stray node with the right cluster id."));
        } else if (histories.size() > 1) {
            findings.add(Finding.fault(
                    Subject.HISTORY,
                    "The controllers hold rival histories of this cluster, and refuse each other: " + tell(histories)
                            + ". Empty no directory before you know which has the cluster's data; 'quorate shell"
                            + " --directory' shows each. See docs/how-to/recovery.md."));
        }
    }

    private Map<String, Collection<String>> placesBy(Function<NodeHealth, @Nullable String> property) {
        Map<String, Collection<String>> places = new LinkedHashMap<>();
        for (CheckupReply reply : all) {
            String value = reply.nodeHealth() == null ? null : property.apply(reply.nodeHealth());
            if (value != null) {
                places.computeIfAbsent(value, key -> new TreeSet<>()).add(reply.nodeId() + " at " + reply.address());
            }
        }
        return places;
    }

    /** A leader records a new address, so one or two that move are no trouble while a majority has stayed. */
    private void findMove(List<Finding> findings) {
        List<Integer> moved = healthByNode.values().stream()
                .filter(NodeHealth::hasMoved)
                .map(NodeHealth::nodeId)
                .toList();
        boolean anyFindsAMajority = healthByNode.values().stream()
                .anyMatch(nodeHealth -> nodeHealth.links().isEmpty()
                        || 1
                                        + nodeHealth.links().values().stream()
                                                .filter(NodeHealth.REACHED::equals)
                                                .count()
                                >= ReplicationProgress.majorityOf(
                                        nodeHealth.links().size() + 1));
        if (!moved.isEmpty() && !anyFindsAMajority) {
            findings.add(Finding.fault(
                    Subject.ADDRESSES,
                    "The voters " + moved + " are not at the addresses that the log has for them, and find no"
                            + " majority at the others'. If the voters have all moved, follow \"Move the voters\" in"
                            + " docs/how-to/recovery.md."));
        }
    }

    private void compareVoterLists(List<Finding> findings) {
        var lists = votersBy(nodeHealth -> nodeHealth.staticVoters().isEmpty()
                ? null
                : nodeHealth.staticVoters().toString());
        if (lists.size() > 1) {
            findings.add(Finding.fault(
                    Subject.VOTER_LIST,
                    "controller.quorum.voters differs, so the controllers disagree on what a majority is: "
                            + tell(lists) + ". Give every controller the same list."));
        }
    }

    private void findBrokenLinks(Set<Integer> running, List<Finding> findings) {
        healthByNode.forEach((from, nodeHealth) -> nodeHealth.links().forEach((to, obstacle) -> {
            if (running.contains(to) && !obstacle.equals(NodeHealth.REACHED)) {
                findings.add(Finding.fault(
                        Subject.LINK,
                        "Controller " + from + " cannot reach controller " + to + ", which is running (" + obstacle
                                + "). Check that address, the firewall and the security settings."));
            }
        }));
    }

    private void compareSettings(List<Finding> findings) {
        Set<String> keys = new TreeSet<>();
        healthByNode
                .values()
                .forEach(nodeHealth -> keys.addAll(nodeHealth.settings().keySet()));
        for (String key : keys) {
            var values = votersBy(nodeHealth -> nodeHealth.settings().get(key));
            if (values.size() > 1) {
                findings.add(new Finding(
                        SharedSettings.mustAgree(key) ? Severity.FAULT : Severity.WARNING,
                        Subject.SETTING,
                        key + " differs, so it changes with the leader: " + tell(values)
                                + ". Give every controller the same value."));
            }
        }
    }

    private void findGaps(Set<Integer> running, List<Finding> findings) {
        Map<String, List<Integer>> byGap = new LinkedHashMap<>();
        for (int id : voterIds) {
            CheckupReply reply = voters.get(id);
            if (running.contains(id) && !healthByNode.containsKey(id)) {
                String gap = reply == null ? "its address is unknown" : reply.gap();
                byGap.computeIfAbsent(gap, key -> new ArrayList<>()).add(id);
            }
        }
        byGap.forEach((gap, ids) -> findings.add(Finding.notChecked(
                Subject.NODE, "The disk, history, settings and links of " + named(ids) + ": " + gap + ".")));
        List<Integer> unprobed = new ArrayList<>();
        List<Integer> withheld = new ArrayList<>();
        healthByNode.forEach((id, nodeHealth) -> {
            if (nodeHealth.links().isEmpty()) {
                unprobed.add(id);
            }
            if (nodeHealth.settings().isEmpty()) {
                withheld.add(id);
            }
        });
        if (voterIds.size() > 1 && !unprobed.isEmpty()) {
            findings.add(Finding.notChecked(
                    Subject.LINK, "The links of " + named(unprobed) + ": it has tried no other voter."));
        }
        if (voterIds.size() > 1 && !withheld.isEmpty()) {
            findings.add(Finding.notChecked(
                    Subject.SETTING,
                    "The settings of " + named(withheld) + ": that needs DESCRIBE_CONFIGS on the cluster."));
        }
    }

    private Map<String, Collection<String>> votersBy(Function<NodeHealth, @Nullable String> property) {
        Map<String, Collection<String>> ids = new LinkedHashMap<>();
        healthByNode.forEach((id, nodeHealth) -> {
            String value = property.apply(nodeHealth);
            if (value != null) {
                ids.computeIfAbsent(value, key -> new ArrayList<>()).add(id.toString());
            }
        });
        return ids;
    }

    private static String tell(Map<String, Collection<String>> holders) {
        return holders.entrySet().stream()
                .map(entry -> (entry.getKey().isEmpty() ? "empty" : entry.getKey()) + " on " + named(entry.getValue()))
                .collect(Collectors.joining("; "));
    }

    private static String named(Collection<?> ids) {
        return (ids.size() == 1 ? "controller " : "controllers ")
                + ids.stream().map(Objects::toString).collect(Collectors.joining(", "));
    }
}
