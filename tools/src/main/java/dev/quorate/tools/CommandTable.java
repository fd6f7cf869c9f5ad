package dev.quorate.tools;

import dev.quorate.tools.cli.Subcommand;
import java.util.ArrayList;
import java.util.List;

/** Every command. They are named by text so that a run loads only the one that it needs. */
final class CommandTable {
    /** @param className relative to this package */
    record Entry(String name, String className, String summary) {
        Subcommand load() {
            try {
                return Class.forName(CommandTable.class.getPackageName() + "." + className)
                        .asSubclass(Subcommand.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("The command " + name + " cannot be loaded", e);
            }
        }
    }

    static final List<Entry> ENTRIES = entries();

    private CommandTable() {}

    private static List<Entry> entries() {
        List<Entry> all = new ArrayList<>();
        // Running a node
        all.add(new Entry("demo", "demo.DemoCommand", "Run a throw-away cluster and watch it fail over."));
        all.add(new Entry("server", "server.ServerCommand", "Run a controller, a broker or an observer."));

        // Its directory
        all.add(new Entry("storage", "storage.StorageCommand", "Format and inspect a node's directories."));

        all.add(new Entry("backup", "recover.BackupCommand", "Write the cluster's metadata into one file."));
        all.add(new Entry("restore", "recover.RestoreCommand", "Found a new quorum from a backup."));
        all.add(new Entry("zookeeper", "zookeeper.ZooKeeperCommand", "Import a ZooKeeper-mode cluster."));
        // The quorum
        all.add(new Entry("metadata-quorum", "quorum.MetadataQuorumCommand", "Describe, check and change the quorum."));

        // The metadata
        all.add(new Entry("topics", "admin.topic.TopicsCommand", "List, describe, create and delete topics."));
        all.add(new Entry("configs", "admin.config.ConfigsCommand", "Describe and change configs, quotas and logins."));
        all.add(new Entry("acls", "admin.acl.AclsCommand", "List, add and remove ACLs."));
        all.add(new Entry("features", "admin.feature.FeaturesCommand", "Describe, upgrade and downgrade features."));
        all.add(new Entry("cluster", "admin.cluster.ClusterCommand", "List nodes, and forget those that are gone."));
        all.add(new Entry("shell", "shell.ShellCommand", "Browse the metadata under ZooKeeper's paths."));

        // Its past
        all.add(new Entry("history", "audit.HistoryCommand", "List who changed what, and when."));
        all.add(new Entry("diff", "audit.DiffCommand", "Compare the metadata at two points."));
        all.add(new Entry("watch", "audit.WatchCommand", "Print changes as they commit."));

        // The launcher
        all.add(new Entry("prepare", "prepare.PrepareCommand", "Make the class archive that speeds up every start."));
        all.add(new Entry("completion", "CompletionCommand", "Print a completion script for bash or zsh."));
        return List.copyOf(all);
    }
}
