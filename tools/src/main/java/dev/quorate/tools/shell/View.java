package dev.quorate.tools.shell;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.LogGapException;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.Moment;
import dev.quorate.tools.source.Timeline;
import java.util.List;

/** The tree that a session looks at, and its working directory. On a live cluster it follows the log. */
final class View {
    private final MetadataSource source;
    private final Terminal terminal;
    private final boolean follows;
    private Timeline timeline;
    private Place root;
    private String directory = "/";

    View(MetadataSource source, Moment moment, Terminal terminal) {
        this.source = source;
        this.terminal = terminal;
        this.follows = source.isLive() && moment.equals(Moment.END);
        this.timeline = source.timelineAt(moment, terminal);
        this.root = layOut(source, timeline);
    }

    private static Place layOut(MetadataSource source, Timeline timeline) {
        Committed state = timeline.state();
        int leader = timeline.leader().orElse(source.leaderIn(state.epoch()).orElse(-1));
        return Place.root(Znodes.root(source.clusterId(), state, leader));
    }

    /** Takes in all that has been acknowledged, or throws: a stale answer would pass for a fresh one. */
    void refresh() {
        if (!follows) {
            return;
        }
        try {
            timeline.advanceTo(Moment.END, terminal);
        } catch (LogGapException e) {
            timeline = source.timelineAt(Moment.END, terminal);
        }
        root = layOut(source, timeline);
    }

    String directory() {
        return directory;
    }

    void enter(Place place) {
        directory = place.path();
    }

    List<Place> resolve(String path) {
        return root.resolve(path.startsWith("/") ? path : directory + "/" + path);
    }

    String describe() {
        Committed state = timeline.state();
        String when = state.endOffset() == 0 ? "before its first record" : "at " + Moment.place(state);
        return "Cluster " + source.clusterId() + ", " + (follows ? "live" : when) + ".";
    }
}
