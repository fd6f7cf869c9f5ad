package dev.quorate.tools.shell;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.LogGapException;
import dev.quorate.tools.source.LogPoint;
import dev.quorate.tools.source.MetadataSource;
import dev.quorate.tools.source.Timeline;
import java.util.List;

/** The tree that a session looks at, and its working directory. On a live cluster it follows the log. */
final class Session {
    private final MetadataSource source;
    private final Terminal terminal;
    private final boolean follows;
    private Timeline timeline;
    private TreePath root;
    private String directory = "/";

    Session(MetadataSource source, LogPoint point, Terminal terminal) {
        this.source = source;
        this.terminal = terminal;
        this.follows = source.isLive() && point.equals(LogPoint.END);
        this.timeline = source.timelineAt(point, terminal);
        this.root = layOut(source, timeline);
    }

    private static TreePath layOut(MetadataSource source, Timeline timeline) {
        Committed state = timeline.state();
        int leader = timeline.leader().orElse(source.leaderIn(state.epoch()).orElse(-1));
        return TreePath.root(MetadataTree.root(source.clusterId(), state, leader));
    }

    /** Takes in all that has been acknowledged, or throws: a stale answer would pass for a fresh one. */
    void refresh() {
        if (!follows) {
            return;
        }
        try {
            timeline.advanceTo(LogPoint.END, terminal);
        } catch (LogGapException e) {
            timeline = source.timelineAt(LogPoint.END, terminal);
        }
        root = layOut(source, timeline);
    }

    String directory() {
        return directory;
    }

    void enter(TreePath place) {
        directory = place.path();
    }

    List<TreePath> resolve(String path) {
        return root.resolve(path.startsWith("/") ? path : directory + "/" + path);
    }

    String describe() {
        Committed state = timeline.state();
        String when = state.endOffset() == 0 ? "before its first record" : "at " + LogPoint.describe(state);
        return "Cluster " + source.clusterId() + ", " + (follows ? "live" : when) + ".";
    }
}
