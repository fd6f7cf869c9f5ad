package dev.quorate.system.differential;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.LiveNode;
import dev.quorate.server.Assembly;
import dev.quorate.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Our controller, unchanged but for its clock. */
public final class RemoteQuorate implements Clock {
    public static void main(String[] arguments) throws IOException {
        NodeSettings settings = NodeSettings.load(Path.of(arguments[0]), Map.of());
        LiveNode.start(
                settings,
                Disk.real(),
                new RemoteQuorate(),
                platform -> Assembly.open(settings, platform),
                Assembly::roles);
        // A write is published before it is acknowledged, so there is never anything to wait for.
        Remote.serve(offset -> {});
    }

    @Override
    public long monotonicNanos() {
        return SYSTEM.monotonicNanos() + Remote.jumpedNanos();
    }

    @Override
    public long wallMs() {
        return SYSTEM.wallMs();
    }
}
