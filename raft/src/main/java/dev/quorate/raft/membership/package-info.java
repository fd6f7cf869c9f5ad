/** Changes the voters: through the log in a dynamic quorum, and through the settings in a static one. */
@NullMarked
package dev.quorate.raft.membership;

import org.jspecify.annotations.NullMarked;
