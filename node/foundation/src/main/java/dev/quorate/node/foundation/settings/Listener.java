package dev.quorate.node.foundation.settings;

import org.apache.kafka.common.security.auth.SecurityProtocol;

/**
 * A port that this node serves.
 *
 * @param name in upper case
 * @param bind may be a wildcard; port 0 asks for any free port
 * @param advertised never a wildcard; port 0 stands for the port that was bound
 * @param isController whether {@code controller.listener.names} lists it
 */
public record Listener(
        String name, SecurityProtocol protocol, HostPort bind, HostPort advertised, boolean isController) {}
