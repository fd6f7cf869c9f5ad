/** Keeps brokers that are ahead of a recovered quorum from losing data to it. */
@NullMarked
package dev.quorate.node.replica.recovery;

import org.jspecify.annotations.NullMarked;
