package dev.quorate.controller;

import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;

/** Work that the active controller does unasked. */
@FunctionalInterface
public interface Chore {
    /** Nobody reads the reply. */
    Decision<Boolean> run(Head head);
}
