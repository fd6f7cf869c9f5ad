package dev.quorate.image.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where one listener of a node is reached. The protocol is Kafka's numeric id. */
public record Endpoint(String listener, String host, int port, short securityProtocol) {
    static @Nullable Endpoint find(List<Endpoint> all, String listener) {
        for (Endpoint each : all) {
            if (each.listener.equals(listener)) {
                return each;
            }
        }
        return null;
    }
}
