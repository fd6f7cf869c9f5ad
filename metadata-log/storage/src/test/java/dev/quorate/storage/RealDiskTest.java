package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RealDiskTest {
    private final Disk disk = Disk.real();

    @Test
    @EnabledOnOs(OS.LINUX)
    void lockOutlastsAnAttemptOnItUnderAnotherName(@TempDir Path root) throws IOException, InterruptedException {
        Path directory = Files.createDirectory(root.resolve("data"));
        Path alias = Files.createSymbolicLink(root.resolve("alias"), directory);
        try (Disk.Lock held = disk.tryLock(directory.resolve(".lock"))) {
            assertThat(held).isNotNull();
            assertThat(disk.tryLock(alias.resolve(".lock"))).isNull();

            // A handle that nothing refers to is closed soon after a collection.
            System.gc();
            Thread.sleep(100);
            assertThat(Files.readString(Path.of("/proc/locks")))
                    .contains(":" + Files.getAttribute(directory.resolve(".lock"), "unix:ino") + " ");
        }
    }
}
