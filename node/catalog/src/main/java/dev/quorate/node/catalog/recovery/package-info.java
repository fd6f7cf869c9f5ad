/** What a recovered quorum remembers of the logs that it replaced. */
@NullMarked
package dev.quorate.node.catalog.recovery;

import org.jspecify.annotations.NullMarked;
