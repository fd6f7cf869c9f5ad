package dev.quorate.tools.recover.seed;

import dev.quorate.storage.Disk;
import dev.quorate.tools.recover.copy.Copy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * Replaces the metadata in a formatted directory, and keeps the old as a metadata directory inside it. The new content
 * is whole before anything moves, and {@code meta.properties} leaves first and arrives last: no node can start on a
 * half-made directory, and {@link #finish} can always carry on from where a crash left it.
 */
final class DirectorySwap {

    private static final String WORK_FOLDER = "quorate-recovery";
    private static final String META = "meta.properties";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

    private final Disk disk = Disk.real();
    private final Path root;
    private final Path fresh;
    private final Path old;

    DirectorySwap(Path root) {
        this.root = root;
        fresh = root.resolve(WORK_FOLDER).resolve("new");
        old = root.resolve(WORK_FOLDER).resolve("old");
    }

    /** Returns an unformatted directory to format with the new content. */
    Path begin() throws IOException {
        if (disk.exists(old.resolve(META))) {
            tidy();
        }
        delete(fresh);
        return fresh;
    }

    boolean wasInterrupted() {
        return disk.exists(fresh.resolve(META)) && disk.exists(old.resolve(META));
    }

    /** Returns where the old content now is. */
    Path finish() throws IOException {
        disk.createDirectories(old);
        move(META, root, old);
        move("bootstrap.checkpoint", root, old);
        if (disk.exists(fresh.resolve(Copy.LOG_FOLDER))) {
            move(Copy.LOG_FOLDER, root, old);
            move(Copy.LOG_FOLDER, fresh, root);
        }
        move(META, fresh, root);
        return tidy();
    }

    /** Gives the old content its lasting name, which a crash at the very end may have left undone. */
    private Path tidy() throws IOException {
        Path kept = root.resolve("before-recovery." + TIME.format(Instant.now()));
        Files.move(old, kept, StandardCopyOption.ATOMIC_MOVE);
        delete(root.resolve(WORK_FOLDER));
        disk.syncDirectory(root);
        return kept;
    }

    private void move(String name, Path from, Path to) throws IOException {
        if (disk.exists(from.resolve(name))) {
            Files.move(from.resolve(name), to.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            disk.syncDirectory(to);
            disk.syncDirectory(from);
        }
    }

    private void delete(Path tree) throws IOException {
        if (Files.isDirectory(tree, LinkOption.NOFOLLOW_LINKS)) {
            for (String name : disk.list(tree)) {
                delete(tree.resolve(name));
            }
        }
        Files.deleteIfExists(tree);
    }
}
