package dev.quorate.tools.zookeeper;

import dev.quorate.node.foundation.settings.ConfigProviders;
import dev.quorate.node.foundation.settings.SettingsFile;
import dev.quorate.tools.cli.Progress;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.zookeeper.ClusterReader;
import dev.quorate.zookeeper.ReadListener;
import dev.quorate.zookeeper.RecordCollector;
import dev.quorate.zookeeper.ZnodeReader;
import dev.quorate.zookeeper.ZooKeeperCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** A mixin: where the old cluster's ZooKeeper is, and what its brokers' settings say. */
final class ZooKeeperOptions {
    @Option(
            names = "--connect",
            required = true,
            paramLabel = "HOSTS/CHROOT",
            description = "The brokers' zookeeper.connect.")
    private String connect = "";

    @Option(
            names = {"--broker-config", "--zk-tls-config-file"},
            paramLabel = "FILE",
            description =
                    "An old broker's settings, for zookeeper.ssl.*, authorizer.zookeeper.* and password.encoder.secret. Repeat it if"
                            + " the brokers' secrets differ. ZooKeeper is reached as the first file says.")
    private List<Path> files = new ArrayList<>();

    List<Map<String, String>> brokerSettings() {
        return files.stream().map(ZooKeeperOptions::resolved).toList();
    }

    ZnodeReader connect(Terminal terminal) throws IOException, InterruptedException {
        Map<String, String> settings = files.isEmpty() ? Map.of() : resolved(files.get(0));
        return ZnodeReader.connect(connect, settings, new ProgressBars(terminal));
    }

    ZooKeeperCluster read(RecordCollector collector, Terminal terminal) throws IOException, InterruptedException {
        try (ZnodeReader zooKeeper = connect(terminal)) {
            return ClusterReader.read(zooKeeper, brokerSettings(), collector);
        }
    }

    /** Secrets are often written as references to a config provider. */
    private static Map<String, String> resolved(Path file) {
        return ConfigProviders.resolve(SettingsFile.read(file));
    }

    /** Shows a bar for each batch of reads. */
    private static final class ProgressBars implements ReadListener {
        private final Terminal terminal;
        private volatile Progress bar;

        ProgressBars(Terminal terminal) {
            this.terminal = terminal;
            bar = terminal.progress("", 0);
        }

        @Override
        public void onBegin(String label, int znodes) {
            bar = terminal.progress(label, znodes);
        }

        @Override
        public void onRead() {
            bar.advance(1);
        }

        @Override
        public void onEnd() {
            bar.close();
        }
    }
}
