package dev.quorate.server;

import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.storage.Disk;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.StorageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The directories that a node's settings name, checked against those settings and each other.
 *
 * @param meta of the first that is formatted
 */
public record NodeDirectories(List<Path> found, @Nullable MetaProperties meta, List<String> problems) {
    public static NodeDirectories inspect(Disk disk, NodeSettings settings) {
        List<Path> found = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        MetaProperties first = null;
        for (Path directory : settings.directories().all()) {
            try {
                if (!disk.exists(directory)) {
                    problems.add(directory + " does not exist");
                    continue;
                }
                found.add(directory);
                MetaProperties meta = MetaProperties.read(disk, directory);
                if (meta == null) {
                    problems.add(directory + " is not formatted.");
                    continue;
                }
                first = first == null ? meta : first;
                meta.requireCluster(first.clusterId(), directory);
                meta.requireNode(settings.nodeId(), directory);
            } catch (StorageException e) {
                problems.add(String.valueOf(e.getMessage()));
            }
        }
        try {
            NodeRuntime.requireLogInPlace(disk, settings);
        } catch (StorageException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        return new NodeDirectories(found, first, problems);
    }
}
