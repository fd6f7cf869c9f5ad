package dev.quorate.zookeeper;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds where the brokers' authorizer keeps its ACLs, which need not be where the brokers keep the rest. */
public final class AclStore {
    public static final String URL = "authorizer.zookeeper.url";

    private static final String OVERRIDE_PREFIX = "authorizer.";
    private static final Set<String> KAFKAS_AUTHORIZERS =
            Set.of("kafka.security.authorizer.AclAuthorizer", "kafka.security.auth.SimpleAclAuthorizer");

    private AclStore() {}

    /** @param main the session with the ZooKeeper of {@code --connect} */
    static void read(ZnodeReader main, List<Map<String, String>> brokers, RecordCollector collector)
            throws IOException, InterruptedException {
        noteOtherAuthorizers(brokers, collector);
        Set<String> places = new TreeSet<>();
        brokers.forEach(settings -> places.add(placeOf(settings)));
        if (places.size() > 1) {
            collector.addObstacle(
                    URL,
                    "differs among the --broker-config files, so the brokers enforce different ACLs. Give every file"
                            + " the value whose ACLs are to hold");
        }
        String place = brokers.isEmpty() ? "" : placeOf(brokers.get(0));
        if (place.isEmpty()) {
            new AclZnodes(collector).read(main);
            return;
        }
        try (ZnodeReader own = main.connectTo(place, withOverrides(brokers.get(0)))) {
            List<Long> before = own.lastChanges(AclZnodes.CHANGE_MARKERS);
            // An authorizer makes this znode when it starts, so without it an empty list would be a wrong address.
            if (own.get(AclZnodes.LITERAL) == null) {
                collector.addObstacle(URL, "names " + place + ", where no authorizer has kept ACLs. Check its chroot");
                return;
            }
            new AclZnodes(collector).read(own);
            collector.addNote(
                    "The ACLs are those at " + place + ", which " + URL + " names. Any at --connect are left out.");
            if (!before.equals(own.lastChanges(AclZnodes.CHANGE_MARKERS))) {
                collector.addObstacle(URL, "names a ZooKeeper whose ACLs changed while they were read. Try again");
            }
        } catch (ZooKeeperException e) {
            collector.addObstacle(URL, "names a ZooKeeper whose ACLs cannot be read (" + e.getMessage() + ")");
        }
    }

    /** Empty for the brokers' own ZooKeeper. */
    private static String placeOf(Map<String, String> broker) {
        String url = broker.getOrDefault(URL, "").strip();
        return url.equals(broker.getOrDefault("zookeeper.connect", "").strip()) ? "" : url;
    }

    /** Each {@code zookeeper.*} setting has a twin that holds for the authorizer alone. */
    private static Map<String, String> withOverrides(Map<String, String> broker) {
        Map<String, String> settings = new HashMap<>(broker);
        broker.forEach((key, value) -> {
            if (key.startsWith(OVERRIDE_PREFIX + "zookeeper.")) {
                settings.put(key.substring(OVERRIDE_PREFIX.length()), value);
            }
        });
        return settings;
    }

    private static void noteOtherAuthorizers(List<Map<String, String>> brokers, RecordCollector collector) {
        brokers.stream()
                .map(settings ->
                        settings.getOrDefault("authorizer.class.name", "").strip())
                .filter(name -> !name.isEmpty() && !KAFKAS_AUTHORIZERS.contains(name))
                .distinct()
                .forEach(
                        name -> collector.addNote(
                                "The brokers' authorizer is " + name + ". Only the ACLs in ZooKeeper are"
                                        + " carried, and no rules that it keeps elsewhere. Give the controllers its KRaft version."));
    }
}
