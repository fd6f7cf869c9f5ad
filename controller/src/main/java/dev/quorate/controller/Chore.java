package dev.quorate.controller;

import dev.quorate.node.replica.Decision;
import dev.quorate.node.replica.Head;

/** Work that the active controller does unasked. */
@FunctionalInterface
public interface Chore {
    /** Nobody reads the reply. */
    Decision<Boolean> run(Head head);
}
