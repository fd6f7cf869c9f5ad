package dev.quorate.monitor.health;

import dev.quorate.monitor.health.Finding.Severity;
import dev.quorate.monitor.health.Finding.Subject;
import dev.quorate.node.role.checkup.Ailment;
import dev.quorate.node.role.checkup.Checkup;
import dev.quorate.node.role.checkup.SharedSettings;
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

/** The controllers' own accounts side by side, and what is wrong by them. It needs no leader. */
public final class Accounts {
    private static final Set<Ailment.Kind> WARNINGS =
            Set.of(Ailment.Kind.HEAP_NEARLY_FULL, Ailment.Kind.BROKER_MUST_RESTART);

    private final List<Account> all;
    private final Set<Integer> voterIds;
    private final Map<Integer, Account> voters = new TreeMap<>();
    private final Map<Integer, Checkup> checkups = new TreeMap<>();

    /** @param all where two have one id, the first that answered is the voter's */
    public Accounts(Set<Integer> voterIds, List<Account> all) {
        this.all = all;
        this.voterIds = voterIds;
        for (Account account : all) {
            if (voterIds.contains(account.nodeId())) {
                voters.merge(
                        account.nodeId(),
                        account,
                        (old, next) -> !old.hasAnswered() && next.hasAnswered() ? next : old);
            }
        }
        voters.forEach((id, account) -> {
            if (account.checkup() != null) {
                checkups.put(id, account.checkup());
            }
        });
    }

    public Account.Software software(int voterId) {
        Account account = voters.get(voterId);
        return account == null ? Account.Software.UNKNOWN : account.software();
    }

    public Optional<Checkup> checkup(int voterId) {
        return Optional.ofNullable(checkups.get(voterId));
    }

    /**
     * The gravest come first.
     *
     * @param knownUp voters that are known to run, besides those that answered
     */
    public List<Finding> findings(Set<Integer> knownUp) {
        Set<Integer> running = new TreeSet<>(knownUp);
        voters.values().stream().filter(Account::hasAnswered).forEach(account -> running.add(account.nodeId()));
        List<Finding> findings = new ArrayList<>();
        compareHistories(findings);
        findMove(findings);
        compareVoterLists(findings);
        checkups.forEach((id, checkup) -> checkup.ailments()
                .forEach(ailment -> findings.add(new Finding(
                        WARNINGS.contains(ailment.kind()) ? Finding.Severity.WARNING : Finding.Severity.FAULT,
                        Subject.NODE,
                        "Controller " + id + " " + ailment.fullText()))));
        findBrokenLinks(running, findings);
        compareSettings(findings);
        findGaps(running, findings);
        return findings;
    }

    boolean anyReports(Ailment.Kind kind) {
        return checkups.values().stream()
                .flatMap(checkup -> checkup.ailments().stream())
                .anyMatch(ailment -> ailment.kind() == kind);
    }

    Set<Integer> unfit() {
        Set<Integer> unfit = new TreeSet<>();
        checkups.forEach((id, checkup) -> {
            if (checkup.ailments().stream().anyMatch(ailment -> ailment.kind().disables())) {
                unfit.add(id);
            }
        });
        return unfit;
    }

    /** Whether one of these voters could win an election among them, as far as is known. */
    boolean canElectAmong(Set<Integer> present) {
        for (int candidate : present) {
            Checkup own = checkups.get(candidate);
            Set<Integer> electorate = new TreeSet<>(
                    own == null || own.links().isEmpty()
                            ? voterIds
                            : own.links().keySet());
            electorate.add(candidate);
            long votes = electorate.stream()
                    // A candidate dials the voters, and afterwards they dial it to fetch.
                    .filter(id -> present.contains(id) && !isBroken(candidate, id) && !isBroken(id, candidate))
                    .count();
            if (votes >= Replication.majorityOf(electorate.size())) {
                return true;
            }
        }
        return false;
    }

    private boolean isBroken(int from, int to) {
        Checkup checkup = checkups.get(from);
        return checkup != null
                && !checkup.links().getOrDefault(to, Checkup.REACHED).equals(Checkup.REACHED);
    }

    private void compareHistories(List<Finding> findings) {
        var clusters = placesBy(Checkup::clusterId);
        var histories = placesBy(Checkup::historyId);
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

    private Map<String, Collection<String>> placesBy(Function<Checkup, @Nullable String> property) {
        Map<String, Collection<String>> places = new LinkedHashMap<>();
        for (Account account : all) {
            String value = account.checkup() == null ? null : property.apply(account.checkup());
            if (value != null) {
                places.computeIfAbsent(value, key -> new TreeSet<>())
                        .add(account.nodeId() + " at " + account.address());
            }
        }
        return places;
    }

    /** A leader records a new address, so one or two that move are no trouble while a majority has stayed. */
    private void findMove(List<Finding> findings) {
        List<Integer> moved = checkups.values().stream()
                .filter(Checkup::hasMoved)
                .map(Checkup::nodeId)
                .toList();
        boolean anyFindsAMajority = checkups.values().stream()
                .anyMatch(checkup -> checkup.links().isEmpty()
                        || 1
                                        + checkup.links().values().stream()
                                                .filter(Checkup.REACHED::equals)
                                                .count()
                                >= Replication.majorityOf(checkup.links().size() + 1));
        if (!moved.isEmpty() && !anyFindsAMajority) {
            findings.add(Finding.fault(
                    Subject.ADDRESSES,
                    "The voters " + moved + " are not at the addresses that the log has for them, and find no"
                            + " majority at the others'. If the voters have all moved, follow \"Move the voters\" in"
                            + " docs/how-to/recovery.md."));
        }
    }

    private void compareVoterLists(List<Finding> findings) {
        var lists = votersBy(checkup ->
                checkup.staticVoters().isEmpty() ? null : checkup.staticVoters().toString());
        if (lists.size() > 1) {
            findings.add(Finding.fault(
                    Subject.VOTER_LIST,
                    "controller.quorum.voters differs, so the controllers disagree on what a majority is: "
                            + tell(lists) + ". Give every controller the same list."));
        }
    }

    private void findBrokenLinks(Set<Integer> running, List<Finding> findings) {
        checkups.forEach((from, checkup) -> checkup.links().forEach((to, obstacle) -> {
            if (running.contains(to) && !obstacle.equals(Checkup.REACHED)) {
                findings.add(Finding.fault(
                        Subject.LINK,
                        "Controller " + from + " cannot reach controller " + to + ", which is running (" + obstacle
                                + "). Check that address, the firewall and the security settings."));
            }
        }));
    }

    private void compareSettings(List<Finding> findings) {
        Set<String> keys = new TreeSet<>();
        checkups.values().forEach(checkup -> keys.addAll(checkup.settings().keySet()));
        for (String key : keys) {
            var values = votersBy(checkup -> checkup.settings().get(key));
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
            Account account = voters.get(id);
            if (running.contains(id) && !checkups.containsKey(id)) {
                String gap = account == null ? "its address is unknown" : account.gap();
                byGap.computeIfAbsent(gap, key -> new ArrayList<>()).add(id);
            }
        }
        byGap.forEach((gap, ids) -> findings.add(Finding.notChecked(
                Subject.NODE, "The disk, history, settings and links of " + named(ids) + ": " + gap + ".")));
        List<Integer> unprobed = new ArrayList<>();
        List<Integer> withheld = new ArrayList<>();
        checkups.forEach((id, checkup) -> {
            if (checkup.links().isEmpty()) {
                unprobed.add(id);
            }
            if (checkup.settings().isEmpty()) {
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

    private Map<String, Collection<String>> votersBy(Function<Checkup, @Nullable String> property) {
        Map<String, Collection<String>> ids = new LinkedHashMap<>();
        checkups.forEach((id, checkup) -> {
            String value = property.apply(checkup);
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
