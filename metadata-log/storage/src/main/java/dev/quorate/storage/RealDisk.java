package dev.quorate.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** {@link Disk} on the operating system's files. */
final class RealDisk implements Disk {
    private static final FileAttribute<?> OWNER_FILE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final FileAttribute<?> OWNER_DIRECTORY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    /** POSIX drops a process's lock when it closes any handle on the file, so a second taker must not open one. */
    private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

    /** Handles on files that turned out to be locked here under another name. The collector would close them. */
    private static final Set<FileChannel> NEVER_CLOSED = ConcurrentHashMap.newKeySet();

    /** With less than this free, the file system's own needs can make any write fail. */
    private static final int NO_ROOM_BYTES = 1024 * 1024;

    @Override
    public DiskFile open(Path file, Access access) {
        return new RealFile(file, channel(file, access));
    }

    private static FileChannel channel(Path file, Access access) {
        Set<OpenOption> options = switch (access) {
            case READ -> Set.of(READ);
            case WRITE -> Set.of(READ, WRITE, CREATE);
            case OVERWRITE -> Set.of(READ, WRITE, CREATE, TRUNCATE_EXISTING);
        };
        try {
            return FileChannel.open(file, options, OWNER_FILE);
        } catch (IOException e) {
            throw access == Access.READ ? failure(file, "open", e) : failureToGrow(file, "open", e);
        }
    }

    @Override
    public boolean exists(Path path) {
        try {
            path.getFileSystem().provider().checkAccess(path);
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            if (path.getParent() != null && Files.isRegularFile(path.getParent())) {
                return false;
            }
            throw failure(path, "look for", e);
        }
    }

    @Override
    public List<String> list(Path directory) {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                names.add(entry.getFileName().toString());
            }
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw failure(directory, "list", Objects.requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw failure(directory, "list", e);
        }
        Collections.sort(names);
        return names;
    }

    @Override
    public void createDirectory(Path directory) {
        try {
            Files.createDirectory(directory, OWNER_DIRECTORY);
        } catch (IOException e) {
            throw failureToGrow(directory, "create", e);
        }
    }

    @Override
    public void rename(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failureToGrow(from, "rename", e);
        }
    }

    @Override
    public void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw failure(file, "delete", e);
        }
    }

    @Override
    public void syncDirectory(Path directory) {
        try (FileChannel channel = FileChannel.open(directory, READ)) {
            channel.force(true);
        } catch (IOException e) {
            throw failedSync(directory, e);
        }
    }

    @Override
    public @Nullable Lock tryLock(Path file) {
        Path key = file.toAbsolutePath().normalize();
        if (!LOCKED_HERE.add(key)) {
            return null;
        }
        Lock lock = null;
        try {
            lock = lockAmongProcesses(key);
            return lock;
        } finally {
            if (lock == null) {
                LOCKED_HERE.remove(key);
            }
        }
    }

    private static @Nullable Lock lockAmongProcesses(Path path) {
        FileChannel channel = channel(path, Access.WRITE);
        RealFile file = new RealFile(path, channel);
        try {
            if (channel.tryLock() != null) {
                return () -> {
                    file.close();
                    LOCKED_HERE.remove(path);
                };
            }
            file.close();
            return null;
        } catch (OverlappingFileLockException heldHereUnderAnotherName) {
            NEVER_CLOSED.add(channel);
            return null;
        } catch (IOException e) {
            file.close();
            throw failure(path, "lock", e);
        }
    }

    /** The JDK passes on the C library's text, in the user's language, and not its error number. */
    private static StorageException failureToGrow(Path path, String action, IOException e) {
        String reason = reason(e);
        Path directory = path.toAbsolutePath().resolveSibling(".");
        boolean full = reason.contains("No space left")
                || reason.contains("quota exceeded")
                || (!(e instanceof AccessDeniedException)
                        && Files.isWritable(directory)
                        && directory.toFile().getUsableSpace() < NO_ROOM_BYTES);
        return full ? StorageException.full(path) : failure(path, action, e);
    }

    private static StorageException failure(Path path, String action, IOException e) {
        String remedy = e instanceof AccessDeniedException
                ? "run as the directory's owner, or change its owner"
                : "check the path and the disk under it";
        return new StorageException(
                StorageException.Kind.FAILED, path, "cannot " + action + " it (" + reason(e) + ")", remedy);
    }

    /** Never worth a retry, even on a full disk: the kernel may have dropped the pages that it could not write. */
    private static StorageException failedSync(Path path, IOException e) {
        return new StorageException(
                StorageException.Kind.FAILED,
                path,
                "a sync failed (" + reason(e) + ")",
                "check the disk, then restart");
    }

    private static String reason(IOException e) {
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (e instanceof NoSuchFileException) {
            return "no such file";
        }
        String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
        return reason == null ? e.getClass().getSimpleName() : reason;
    }

    private record RealFile(Path path, FileChannel channel) implements DiskFile {
        /** The JDK copies heap buffers through native ones that it keeps per thread; this bounds them. */
        private static final int LARGEST_CALL = 256 * 1024;

        @Override
        public long size() {
            try {
                return channel.size();
            } catch (IOException e) {
                throw failure(path, "measure", e);
            }
        }

        @Override
        public void read(ByteBuffer into, long position) {
            int limit = into.limit();
            long origin = position - into.position();
            try {
                while (into.position() < limit && channel.read(nextCall(into, limit), origin + into.position()) >= 0) {
                    into.limit(limit);
                }
            } catch (IOException e) {
                throw failure(path, "read", e);
            } finally {
                into.limit(limit);
            }
        }

        @Override
        public void write(ByteBuffer bytes, long position) {
            int limit = bytes.limit();
            long origin = position - bytes.position();
            try {
                while (bytes.position() < limit) {
                    channel.write(nextCall(bytes, limit), origin + bytes.position());
                }
            } catch (IOException e) {
                throw failureToGrow(path, "write", e);
            } finally {
                bytes.limit(limit);
            }
        }

        private static ByteBuffer nextCall(ByteBuffer buffer, int limit) {
            return buffer.limit(buffer.position() + Math.min(LARGEST_CALL, limit - buffer.position()));
        }

        @Override
        public void sync() {
            try {
                channel.force(false);
            } catch (IOException e) {
                throw failedSync(path, e);
            }
        }

        @Override
        public void truncate(long size) {
            try {
                channel.truncate(size);
            } catch (IOException e) {
                throw failure(path, "truncate", e);
            }
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw failure(path, "close", e);
            }
        }
    }
}
