package dev.quorate.node.foundation.settings;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/** Works out a node's listeners from the four settings that describe them, and checks that these agree. */
final class ListenerReader {
    private static final String PROTOCOL_MAP = "listener.security.protocol.map";

    private final RawSettings raw;
    private final Roles roles;
    private final @Nullable HostPort voterEntry;
    private final List<String> controllerNames = new ArrayList<>();
    private final Map<String, HostPort> bound;
    private final Map<String, HostPort> advertised;

    ListenerReader(RawSettings raw, Roles roles, @Nullable HostPort voterEntry) {
        this.raw = raw;
        this.roles = roles;
        this.voterEntry = voterEntry;
        for (String name : raw.list("controller.listener.names")) {
            controllerNames.add(name.toUpperCase(Locale.ROOT));
        }
        this.bound = addresses("listeners");
        this.advertised = addresses("advertised.listeners");
    }

    ListenerSettings read() {
        if (controllerNames.isEmpty()) {
            throw new SettingsException("controller.listener.names is not set."
                    + " Set it to the name of the controllers' listener, usually CONTROLLER.");
        }
        if (bound.isEmpty() && roles == Roles.BROKER) {
            bound.put("PLAINTEXT", new HostPort("", 9092));
        }
        checkNames();
        var listeners = new ArrayList<Listener>();
        for (var entry : bound.entrySet()) {
            String name = entry.getKey();
            HostPort bind = entry.getValue();
            listeners.add(
                    new Listener(name, protocol(name), bind, advertise(name, bind), controllerNames.contains(name)));
        }
        String first = controllerNames.get(0);
        return new ListenerSettings(List.copyOf(listeners), first, protocol(first));
    }

    private void checkNames() {
        for (String name : controllerNames) {
            if (roles.isController() && !bound.containsKey(name)) {
                throw new SettingsException("controller.listener.names has " + name + ", but listeners does not. Add "
                        + name + "://HOST:PORT to listeners.");
            }
            if (!roles.isController() && bound.containsKey(name)) {
                throw new SettingsException("listeners has the controller listener " + name
                        + ", but this node is no controller. Remove it, or add controller to process.roles.");
            }
        }
        boolean servesClients = !controllerNames.containsAll(bound.keySet());
        if (roles == Roles.CONTROLLER && servesClients) {
            throw raw.invalid(
                    "listeners", "A controller serves only those in controller.listener.names: remove the others.");
        }
        if (roles.isBroker() && !servesClients) {
            throw raw.invalid("listeners", "A broker needs a listener for clients: add one such as PLAINTEXT://:9092.");
        }
        for (String name : advertised.keySet()) {
            if (!bound.containsKey(name) && !controllerNames.contains(name)) {
                throw new SettingsException("advertised.listeners has " + name
                        + ", but listeners does not. Add it there, or remove it here.");
            }
        }
    }

    private Map<String, HostPort> addresses(String key) {
        var addresses = new LinkedHashMap<String, HostPort>();
        for (String item : raw.list(key)) {
            int scheme = item.indexOf("://");
            if (scheme <= 0) {
                throw raw.invalid(key, "Write each one as NAME://HOST:PORT.");
            }
            String name = item.substring(0, scheme).toUpperCase(Locale.ROOT);
            if (addresses.put(name, HostPort.parse(item.substring(scheme + 3), key)) != null) {
                throw raw.invalid(key, "Give each listener a name of its own.");
            }
        }
        return addresses;
    }

    private HostPort advertise(String name, HostPort bind) {
        HostPort stated = advertised.get(name);
        if (stated != null && stated.isWildcard() && !stated.host().isEmpty()) {
            throw raw.invalid("advertised.listeners", "Others cannot connect to a wildcard: give this machine's name.");
        }
        HostPort address = stated == null ? bind : stated;
        if (!address.isWildcard()) {
            return address;
        }
        if (voterEntry != null && name.equals(controllerNames.get(0))) {
            return voterEntry;
        }
        try {
            return new HostPort(InetAddress.getLocalHost().getCanonicalHostName(), address.port());
        } catch (UnknownHostException e) {
            throw new SettingsException(
                    "The listener " + name + " has no host, and this machine's name does not resolve. Add " + name
                            + "://HOST:" + address.port() + " to advertised.listeners.",
                    e);
        }
    }

    private SecurityProtocol protocol(String listener) {
        for (String item : raw.list(PROTOCOL_MAP)) {
            List<String> pair = RawSettings.split(item.toUpperCase(Locale.ROOT), ":");
            SecurityProtocol protocol = pair.size() == 2 ? named(pair.get(1)) : null;
            if (protocol == null) {
                throw raw.invalid(
                        PROTOCOL_MAP, "Write NAME:PROTOCOL, with PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.");
            }
            if (pair.get(0).equals(listener)) {
                return protocol;
            }
        }
        SecurityProtocol sameName = named(listener);
        if (sameName != null) {
            return sameName;
        }
        if (controllerNames.contains(listener) && raw.text(PROTOCOL_MAP).isEmpty() && !namesSecurity()) {
            return SecurityProtocol.PLAINTEXT;
        }
        throw new SettingsException("The listener " + listener + " has no security protocol. Add " + listener
                + ":PLAINTEXT, or another protocol, to " + PROTOCOL_MAP + ".");
    }

    /** Where any listener is secured, plain text is never assumed for another. */
    private boolean namesSecurity() {
        var names = new ArrayList<>(bound.keySet());
        names.addAll(controllerNames);
        for (String name : names) {
            if (name.equals("SSL") || name.startsWith("SASL_")) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable SecurityProtocol named(String name) {
        return SecurityProtocol.names().contains(name) ? SecurityProtocol.forName(name) : null;
    }
}
