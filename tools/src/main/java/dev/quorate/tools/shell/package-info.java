/** Shows the metadata as the tree of paths that Kafka kept in ZooKeeper. */
@NullMarked
package dev.quorate.tools.shell;

import org.jspecify.annotations.NullMarked;
