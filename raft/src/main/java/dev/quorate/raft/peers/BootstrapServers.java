package dev.quorate.raft.peers;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.state.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The nodes behind {@code controller.quorum.bootstrap.servers}. One name may stand for many, as a headless service's
 * does. If only the first that accepts were asked, a blank node would never hear of the one that has the log. The names
 * are looked up by the driver, and again every second for as long as somebody asks for the list.
 */
final class BootstrapServers {
    private static final int REFRESH_MS = 1000;
    private static final int RETRY_MS = 200;

    private static final class Name {
        /** Empty until the name resolves. */
        List<String> addresses = List.of();

        final Set<String> answering = new HashSet<>();
        long lookUpAt;

        /**
         * Where every node has an address of each family and listens on one, the other would stay unanswered for ever.
         */
        List<String> addressesInUse() {
            List<String> v4 = ofFamily(addresses, /* ipv6= */ false);
            List<String> v6 = ofFamily(addresses, /* ipv6= */ true);
            if (v4.size() != v6.size() || answering.isEmpty()) {
                return addresses;
            }
            return v4.containsAll(answering) ? v4 : v6.containsAll(answering) ? v6 : addresses;
        }

        private static List<String> ofFamily(List<String> addresses, boolean ipv6) {
            List<String> chosen = new ArrayList<>();
            for (String address : addresses) {
                if (address.contains(":") == ipv6) {
                    chosen.add(address);
                }
            }
            return chosen;
        }
    }

    private final Clock clock;
    private final Outbox outbox;
    private final Map<Endpoint, Name> names = new LinkedHashMap<>();
    private boolean wanted;

    BootstrapServers(Clock clock, Outbox outbox, RaftConfig config) {
        this.clock = clock;
        this.outbox = outbox;
        for (Endpoint server : config.bootstrapServers()) {
            if (!config.endpoints().contains(server)) {
                names.put(server, new Name());
            }
        }
    }

    /** Adds an endpoint for each node behind a name that is no voter's. A name that has not resolved stands for itself. */
    void addTo(List<Endpoint> endpoints) {
        wanted = true;
        for (Map.Entry<Endpoint, Name> entry : names.entrySet()) {
            Endpoint server = entry.getKey();
            Name name = entry.getValue();
            if (endpoints.contains(server)) {
                continue;
            }
            if (name.addresses.isEmpty() || Endpoint.areOneNode(name.addresses)) {
                endpoints.add(server);
            } else {
                for (String address : name.addressesInUse()) {
                    endpoints.add(server.pinnedTo(address));
                }
            }
        }
    }

    /** Whether an answer from this endpoint may leave other nodes of the same name unasked. */
    boolean mayHideOthers(Endpoint endpoint) {
        Name name = names.get(endpoint);
        return name != null && !Endpoint.areOneNode(name.addresses);
    }

    void onAnswer(Endpoint endpoint) {
        String address = endpoint.pin();
        Name name = address == null ? null : names.get(endpoint.unpinned());
        if (name != null && name.addresses.contains(address)) {
            name.answering.add(address);
        }
    }

    /** Tells {@code lost} of each endpoint that the name has stopped standing for. */
    void onResolved(Endpoint server, List<String> addresses, Consumer<Endpoint> lost) {
        Name name = names.get(server);
        if (name == null) {
            return;
        }
        for (String former : name.addresses) {
            if (!addresses.contains(former)) {
                name.answering.remove(former);
                lost.accept(server.pinnedTo(former));
            }
        }
        // Name servers shuffle their answers.
        name.addresses = addresses.stream().distinct().sorted().toList();
        name.lookUpAt = clock.now() + (addresses.isEmpty() ? RETRY_MS : REFRESH_MS);
    }

    /** Needs no deadline of its own: whoever still waits for these nodes polls, and asks for the list again. */
    void poll() {
        if (!wanted) {
            return;
        }
        wanted = false;
        for (Map.Entry<Endpoint, Name> entry : names.entrySet()) {
            if (entry.getValue().lookUpAt <= clock.now()) {
                entry.getValue().lookUpAt = Clock.NEVER;
                outbox.resolve(entry.getKey());
            }
        }
    }
}
