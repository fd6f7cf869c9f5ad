package dev.quorate.monitor;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Role;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports on a node of any role: by JMX always, and by HTTP if {@code quorate.http.listener} is set. */
public final class Monitor implements Role {
    private static final String LISTENER = "quorate.http.listener";

    /** Starting JMX takes a fifth of a second of CPU, which a node that is joining its quorum has better use for. */
    private static final long JMX_DELAY_MS = 2000;

    private final Node node;
    private @Nullable HttpPort port;
    private @Nullable JmxGauges beans;
    private boolean stopped;

    public Monitor(Node node) {
        this.node = node;
    }

    @Override
    public void start() {
        EventCounters events = EventCounters.follow(node);
        Optional<String> address = node.settings().raw().text(LISTENER);
        if (address.isPresent()) {
            var peers = new PeerView(node);
            var changes = new RecentChanges(node);
            changes.start();
            port = HttpPort.open(
                    HostPort.parse(address.get(), LISTENER),
                    new Pages(
                            node,
                            new PrometheusText(node, Gauges.of(node, events), peers),
                            new StatusJson(node, peers, changes)));
        }
        node.platform().background().schedule(JMX_DELAY_MS, () -> publishBeans(events));
    }

    private synchronized void publishBeans(EventCounters events) {
        if (!stopped) {
            beans = new JmxGauges(Gauges.of(node, events));
        }
    }

    /** Health checks are answered for as long as the node is winding down. */
    @Override
    public synchronized void release() {
        stopped = true;
        if (port != null) {
            port.close();
        }
        if (beans != null) {
            beans.close();
        }
    }
}
