/** Carries a ZooKeeper-mode cluster's metadata into Quorate. Nothing here writes to ZooKeeper. */
@NullMarked
package dev.quorate.tools.zookeeper;

import org.jspecify.annotations.NullMarked;
