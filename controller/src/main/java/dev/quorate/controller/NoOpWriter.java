package dev.quorate.controller;

import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.List;

/** Appends a record when nothing else has been, so that readers can tell a quiet log from a stuck one. */
final class NoOpWriter implements ControllerTask {
    private long lastSeenOffset = -1;

    @Override
    public Decision<Boolean> run(Head head) {
        boolean idle = head.nextOffset() == lastSeenOffset;
        lastSeenOffset = head.nextOffset();
        return Decision.inSteps(idle ? List.of(new NoOpRecord()) : List.of(), true);
    }
}
