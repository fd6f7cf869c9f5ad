package dev.quorate.tools.admin;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.ClusterOptions;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.QuorumSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One command's session with a cluster, whether it was given brokers or controllers. */
public final class Admin implements AutoCloseable {
    private final ClusterClient client;
    private final Terminal terminal;
    private @Nullable MetadataImage image;

    public Admin(ClusterOptions cluster, Terminal terminal) {
        this.client = cluster.connect();
        this.terminal = terminal;
    }

    public ClusterClient client() {
        return client;
    }

    public Terminal terminal() {
        return terminal;
    }

    public boolean isAtControllers() {
        return client.bootstrap().isControllers();
    }

    /** Read from the controllers' log, once, for what controllers have no API to list. */
    public MetadataImage image() {
        if (image == null) {
            // The source is not closed, because that would close the client.
            image = new QuorumSource(client).stateAt(LogPoint.END, terminal).image();
        }
        return image;
    }

    /** Makes the next {@link #image} read the log again. */
    public void forgetImage() {
        image = null;
    }

    /** Follows the active controller for as long as the reply's first error says that it has moved. */
    public <Q extends ApiMessage, R extends ApiMessage> R write(Api<Q, R> api, Q request, ToIntFunction<R> firstError) {
        return client.call(api, request, response -> firstError.applyAsInt(response) == Errors.NOT_CONTROLLER.code());
    }

    /** As {@link #write}, for an API that answers each item of the request. Returns those answers, unchecked. */
    public <Q extends ApiMessage, R extends ApiMessage, T> List<T> writeItems(
            Api<Q, R> api, Q request, Function<R, Collection<T>> results, ToIntFunction<T> error) {
        R response = write(
                api,
                request,
                reply -> error.applyAsInt(results.apply(reply).iterator().next()));
        return List.copyOf(results.apply(response));
    }

    /** The nodes of the kind that the command was given, by id. */
    public Map<Integer, HostPort> nodes() {
        var nodes = new TreeMap<Integer, HostPort>();
        client.describeCluster()
                .brokers()
                .forEach(node -> nodes.put(node.brokerId(), new HostPort(node.host(), node.port())));
        return nodes;
    }

    /** For what only that node can answer. */
    public HostPort address(int nodeId) {
        Map<Integer, HostPort> nodes = nodes();
        HostPort address = nodes.get(nodeId);
        if (address == null) {
            throw new CommandException(
                    "Only node " + nodeId + " itself can answer this, and it is not among " + nodes.keySet()
                            + ". Reach brokers with --bootstrap-server, controllers with --bootstrap-controller.");
        }
        return address;
    }

    @Override
    public void close() {
        client.close();
    }
}
