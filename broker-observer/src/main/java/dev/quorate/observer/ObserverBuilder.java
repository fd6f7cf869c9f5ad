package dev.quorate.observer;

import dev.quorate.image.record.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/** The options of a {@link ClusterObserver} or a {@link RegisteredBroker}. */
public final class ObserverBuilder {
    private static final int MAX_PORT = 65_535;

    private final String controllers;
    private final Map<String, String> settings = new HashMap<>();
    private @Nullable String clusterId;
    private @Nullable Path directory;
    private Duration openTimeout = Duration.ofSeconds(30);

    ObserverBuilder(String controllers) {
        this.controllers = Objects.requireNonNull(controllers);
    }

    /** Insists on this cluster. Without it the controllers are asked, which needs the ALTER permission on the cluster. */
    public ObserverBuilder clusterId(String id) {
        clusterId = id;
        return this;
    }

    /**
     * Keeps the copy of the log here, so that the next run fetches only what is new. The directory is made if need be,
     * and serves one observer at a time. The default is a temporary one, deleted on closing.
     */
    public ObserverBuilder directory(Path path) {
        directory = path;
        return this;
    }

    /** Limits how long opening may take. The default is 30 seconds. */
    public ObserverBuilder openTimeout(Duration limit) {
        openTimeout = limit;
        return this;
    }

    /**
     * Adds a setting. Security takes a Kafka client's keys: {@code security.protocol}, {@code ssl.*} and {@code sasl.*}.
     * The rest are a broker's, such as {@code super.users}, {@code broker.rack} and {@code request.timeout.ms}.
     */
    public ObserverBuilder set(String key, String value) {
        settings.put(Objects.requireNonNull(key), Objects.requireNonNull(value));
        return this;
    }

    /**
     * Opens an observer that only reads, and returns once it has caught up. It is safe on any cluster.
     *
     * @throws ObserverException if a setting is wrong, the directory cannot be used, or the time runs out
     */
    public ClusterObserver open() {
        return ObserverStartup.open(plan(0), Optional.empty());
    }

    /**
     * Registers this process as a broker, and returns once the controller has unfenced it. The controller will then
     * give it partitions, so a cluster that has Apache Kafka brokers is refused.
     *
     * @param brokerId one that no other broker or controller has
     * @param addresses where the application already serves its own clients
     * @throws ObserverException as {@link #open}, or if the registration is refused
     */
    public RegisteredBroker register(int brokerId, List<Address> addresses) {
        if (addresses.isEmpty()) {
            throw new ObserverException("A broker needs an address. Give at least one.");
        }
        List<Endpoint> endpoints =
                addresses.stream().map(ObserverBuilder::endpointOf).toList();
        return new RegisteredBroker(ObserverStartup.open(plan(brokerId), Optional.of(endpoints)));
    }

    private static Endpoint endpointOf(Address address) {
        if (!SecurityProtocol.names().contains(address.securityProtocol())
                || address.port() < 1
                || address.port() > MAX_PORT) {
            throw new ObserverException(
                    address + " needs a port from 1 to " + MAX_PORT + " and one of " + SecurityProtocol.names() + ".");
        }
        return new Endpoint(
                address.listener(),
                address.host(),
                address.port(),
                SecurityProtocol.forName(address.securityProtocol()).id);
    }

    private ObserverOptions plan(int nodeId) {
        return new ObserverOptions(controllers, nodeId, clusterId, directory, openTimeout, Map.copyOf(settings));
    }
}
