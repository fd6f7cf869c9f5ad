package dev.quorate.node.protocol.leader;

import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * On whose behalf a request goes to the active controller.
 *
 * @param share its path in the traffic class's {@link dev.quorate.node.foundation.loop.FairQueue}
 * @param hasLeft once true, a request that still waits here is not sent
 */
public record Sender(List<Object> share, BooleanSupplier hasLeft) {
    /** Its requests go in the order given. */
    static final Sender THIS_NODE = new Sender(List.of(Sender.class), () -> false);
}
