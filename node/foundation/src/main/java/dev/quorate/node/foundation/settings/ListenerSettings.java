package dev.quorate.node.foundation.settings;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/**
 * The ports that a node serves, and how it reaches controllers.
 *
 * @param all in the order of {@code listeners}; empty for an observer that names none
 * @param controllerListenerName the first of {@code controller.listener.names}, which connections to controllers use
 * @param controllerProtocol the security protocol of those connections
 */
public record ListenerSettings(List<Listener> all, String controllerListenerName, SecurityProtocol controllerProtocol) {
    /** The controller's listeners, the one that voters use first. */
    public List<Listener> forController() {
        var found = new ArrayList<Listener>();
        for (Listener listener : all) {
            if (listener.isController()) {
                found.add(listener.name().equals(controllerListenerName) ? 0 : found.size(), listener);
            }
        }
        return found;
    }

    /** The listeners of a broker or an observer. */
    public List<Listener> forClients() {
        var found = new ArrayList<>(all);
        found.removeIf(Listener::isController);
        return found;
    }
}
