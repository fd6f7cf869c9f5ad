/**
 * Reads a ZooKeeper-mode cluster's metadata into metadata records. Start at {@link
 * dev.quorate.zookeeper.ClusterReader}. Nothing here writes to ZooKeeper.
 */
@NullMarked
package dev.quorate.zookeeper;

import org.jspecify.annotations.NullMarked;
