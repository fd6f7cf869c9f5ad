package dev.quorate.controller.decision;

import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;

/** Work that the active controller does unasked. */
@FunctionalInterface
public interface ControllerTask {
    /** Nobody reads the reply. */
    Decision<Boolean> run(Head head);
}
