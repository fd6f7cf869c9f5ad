package dev.quorate.tools.quorum;

import dev.quorate.node.foundation.settings.HostPort;

/** Where one of a controller's listeners is reached. */
record NamedAddress(String listener, HostPort address) {
    @Override
    public String toString() {
        return listener + "://" + address;
    }
}
