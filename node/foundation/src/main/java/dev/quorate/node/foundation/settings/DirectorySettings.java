package dev.quorate.node.foundation.settings;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a node keeps its data. Paths are absolute.
 *
 * @param metadataDir {@code metadata.log.dir}, or else the first log directory
 * @param logDirs {@code log.dirs}, or else {@code log.dir}; just {@code metadataDir} if only that is set
 * @param namedLogDirs as the settings name them, even for a pure controller, which stores nothing there
 */
public record DirectorySettings(Path metadataDir, List<Path> logDirs, List<Path> namedLogDirs) {
    /** Every directory that is formatted and locked, the metadata directory first. */
    public List<Path> all() {
        var all = new ArrayList<>(logDirs);
        all.remove(metadataDir);
        all.add(0, metadataDir);
        return all;
    }

    static DirectorySettings read(RawSettings raw, Roles roles) {
        String key = raw.list("log.dirs").isEmpty() ? "log.dir" : "log.dirs";
        var logDirs = new ArrayList<Path>();
        for (String text : raw.list(key)) {
            Path dir = path(raw, key, text);
            if (logDirs.contains(dir)) {
                throw raw.invalid(key, "Name each directory once.");
            }
            logDirs.add(dir);
        }
        Optional<String> named = raw.text("metadata.log.dir");
        if (named.isEmpty() && logDirs.isEmpty()) {
            throw new SettingsException("No data directory is set. Set metadata.log.dir or log.dirs.");
        }
        Path metadataDir = named.isPresent() ? path(raw, "metadata.log.dir", named.get()) : logDirs.get(0);
        // A pure controller never opens log directories, even if a file shared with brokers names some.
        boolean metadataOnly = logDirs.isEmpty() || roles == Roles.CONTROLLER;
        return new DirectorySettings(
                metadataDir, metadataOnly ? List.of(metadataDir) : List.copyOf(logDirs), List.copyOf(logDirs));
    }

    private static Path path(RawSettings raw, String key, String text) {
        try {
            return Path.of(text).toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw raw.invalid(key, "Use a path that this system can hold.");
        }
    }
}
