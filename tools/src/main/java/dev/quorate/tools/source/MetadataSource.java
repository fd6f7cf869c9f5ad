package dev.quorate.tools.source;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import java.util.Optional;
import java.util.OptionalInt;

/** Somewhere that a cluster's metadata, and as much of its past as is kept, can be read. */
public interface MetadataSource extends AutoCloseable {
    String clusterId();

    /** Starts at or before the point or, if the log does not reach back so far, as early as it can. */
    Timeline rewind(LogPoint point);

    /** Who led in that epoch, if the source knows without reading its log. */
    OptionalInt leaderIn(int epoch);

    /** Whether its log goes on growing after it has been opened. */
    default boolean isLive() {
        return false;
    }

    /** Why its log may stop short: damage, or a repair that has not ended. */
    default Optional<String> damage() {
        return Optional.empty();
    }

    /** Stands at the point. Throws a {@link CommandException} if the log does not hold it. */
    default Timeline timelineAt(LogPoint point, Terminal terminal) {
        Timeline timeline = rewind(point);
        if (!point.covers(timeline.state())) {
            throw new CommandException("The metadata here reaches back only to " + LogPoint.describe(timeline.state())
                    + ". Choose that or later, or read an older backup.");
        }
        timeline.advanceTo(point, terminal);
        return timeline;
    }

    /** On a live quorum, the state at {@link LogPoint#END} holds every write that was acknowledged before the call. */
    default Committed stateAt(LogPoint point, Terminal terminal) {
        return timelineAt(point, terminal).state();
    }

    @Override
    void close();
}
