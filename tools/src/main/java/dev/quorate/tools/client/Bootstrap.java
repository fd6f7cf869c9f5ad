package dev.quorate.tools.client;

import dev.quorate.node.foundation.settings.HostPort;
import java.util.List;

/** The addresses that a tool starts from. */
public record Bootstrap(Kind kind, List<HostPort> addresses) {
    /** What listens at them. */
    public enum Kind {
        BROKERS("--bootstrap-server", (byte) 1),
        CONTROLLERS("--bootstrap-controller", (byte) 2);

        private final String flag;
        private final byte endpointType;

        Kind(String flag, byte endpointType) {
            this.flag = flag;
            this.endpointType = endpointType;
        }

        public String flag() {
            return flag;
        }

        /** As DescribeCluster numbers it. */
        public byte endpointType() {
            return endpointType;
        }
    }

    public boolean isControllers() {
        return kind == Kind.CONTROLLERS;
    }
}
