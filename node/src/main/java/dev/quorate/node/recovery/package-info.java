/** What a recovered quorum remembers of the logs that it replaced, and how it keeps brokers from losing data to it. */
@NullMarked
package dev.quorate.node.recovery;

import org.jspecify.annotations.NullMarked;
