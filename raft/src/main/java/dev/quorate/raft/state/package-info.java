/** What a replica knows by itself: the time, who it is, its log, and which sets of voters are majorities. */
@NullMarked
package dev.quorate.raft.state;

import org.jspecify.annotations.NullMarked;
